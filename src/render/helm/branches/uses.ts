/** Reads from the templates, without running them, how each value is used. That tells the shape that it should have. */
import { cachePer, getOrMake } from '../../../base/collections.ts';
import type { Path } from '../../../model/origin.ts';
import type { Block, Body, Command, Operand, Pipeline, Place } from '../../gotemplate/syntax/tree.ts';
import type { Templates } from '../engine/templates.ts';

/** `yaml` is a map or a list, and only the place where it lands tells which. `lines` is a string of YAML. */
export type Hint = 'list' | 'map' | 'yaml' | 'number' | 'version' | 'text' | 'lines';

export class Use {
  readonly fields = new Map<string, Use>();
  readonly hints = new Set<Hint>();
  /** The strings that it is compared with. */
  readonly choices = new Set<string>();
  /** The use of what `range` finds in it. */
  items: Use | undefined;
  /** A condition or a `default` allows for its absence. */
  isOptional = false;
  /** An action that prints it as YAML, and then those that include that one. */
  printedBy: readonly Place[] = [];

  at(path: Path): Use | undefined {
    return path.reduce<Use | undefined>((use, key) => use?.fields.get(String(key)) ?? use?.items, this);
  }
}

/** What an expression may be: values, maps that `dict` made, or a string constant. */
type Meaning = readonly (Use | ReadonlyMap<string, Meaning> | string)[];
type Scope = Map<string, Meaning>;

const MAX_STEPS = 200_000;
const MAX_CALL_DEPTH = 8;
const MAX_MEANINGS = 8;

const HINTS = new Map(
  Object.entries({
    list: 'join first last rest uniq compact sortAlpha concat append prepend without',
    map: 'keys values hasKey get pick omit merge mergeOverwrite mustMerge mustMergeOverwrite',
    yaml: 'toYaml toYamlPretty toJson toPrettyJson toRawJson mustToJson',
    number: 'int int64 float64 add add1 sub mul div mod max min gt ge lt le',
    version: 'semver semverCompare',
    text: 'quote squote tpl b64enc printf print trim upper lower indent nindent replace trunc toString contains',
  }).flatMap(([hint, names]) => names.split(' ').map((name) => [name, hint as Hint] as const)),
);
const OF_FIRST = /^(?:tpl|get|hasKey)$/;
const TESTING = /^(?:default|not|empty|and|or)$/;
const HANDING_ON =
  /^(?:default|coalesce|and|or|required|ternary|concat|uniq|compact|sortAlpha|pick|omit|(?:mustD|d)eepCopy|(?:mustM|m)erge\w*)$/;
/** What `toYaml` makes is taken for a map with this one key, so that `fromYaml` can lead back to the value. */
const PRINTED = '\0';
const INDEX_NAME = /^\$(?:i|j|_|idx|\w*index)$/i;

/** The use of the top chart's `.Values`. */
export function usesIn({ files, bodies }: Templates): Use {
  const top = new Use();
  const reader = new UseReader(bodies);
  for (const { member, source } of files) {
    const values = member.scope.reduce(fieldOf, [top] as Meaning);
    reader.template(source, rootOf(values[0] as Use));
  }
  return top;
}

const roots = cachePer<Use, 'root', Meaning>();
const rootOf = (values: Use): Meaning => roots(values, 'root', () => [new Map([['Values', [values]]])]);

const usesOf = (meaning: Meaning): Use[] => meaning.filter((each) => each instanceof Use);

const fieldOf = (meaning: Meaning, key: string): Meaning =>
  meaning
    .flatMap((each) => {
      if (each instanceof Use) return getOrMake(each.fields, key, () => new Use());
      return typeof each === 'string' ? [] : (each.get(key) ?? []);
    })
    .slice(0, MAX_MEANINGS);

const itemsOf = (meaning: Meaning): Meaning => usesOf(meaning).map((use) => (use.items ??= new Use()));

function hint(meaning: Meaning, kind: Hint): void {
  for (const each of meaning) if (each instanceof Use) each.hints.add(kind);
}

/** An action that indents, or is at the margin, prints whole lines. */
const standsAlone = ({ source: { text }, start, end }: Place): boolean =>
  text.slice(start, end).includes('indent ') || (text[start - 1] === '\n' && text[start + 2] !== '-');

class UseReader {
  readonly #bodies: Templates['bodies'];
  readonly #read = new Map<Body, Set<unknown>>();
  /** Innermost first. */
  #calls: readonly Place[] = [];
  #steps = 0;

  constructor(bodies: Templates['bodies']) {
    this.#bodies = bodies;
  }

  template(name: unknown, dot: Meaning, call?: Place): void {
    const body = typeof name === 'string' ? this.#bodies.get(name) : undefined;
    if (!body || this.#calls.length > MAX_CALL_DEPTH) return;
    const dots = getOrMake(this.#read, body, () => new Set());
    if (dots.has(dot[0])) return;
    dots.add(dot[0]);
    const outer = this.#calls;
    if (call) this.#calls = [call, ...outer];
    this.#body(body, dot, new Map([['$', dot]]));
    this.#calls = outer;
  }

  #body(body: Body, dot: Meaning, scope: Scope): void {
    for (const node of body) {
      if (node.is === 'text' || !('pipeline' in node) || !node.pipeline || ++this.#steps > MAX_STEPS) continue;
      const meaning = this.#pipeline(node.pipeline, dot, scope);
      if (node.is === 'template') this.template(node.name, meaning, node.place);
      else if (node.is !== 'action') this.#block(node, meaning, dot, scope);
      else if (!node.pipeline.variables.length) hint(meaning, 'text');
    }
  }

  #block({ is, pipeline, body, otherwise }: Block, tested: Meaning, dot: Meaning, scope: Scope): void {
    const [first, second] = pipeline.variables;
    for (const use of usesOf(tested)) use.isOptional = true;
    const inner = is === 'range' ? itemsOf(tested) : is === 'with' ? tested : dot;
    if (is === 'range' && first) {
      scope.set(first, []).set(second ?? first, inner);
      if (second && !INDEX_NAME.test(first)) hint(tested, 'map');
    }
    this.#body(body, inner, scope);
    this.#body(otherwise, dot, scope);
  }

  #pipeline({ commands, variables, assigns, place }: Pipeline, dot: Meaning, scope: Scope): Meaning {
    let piped: Meaning | undefined;
    for (const command of commands) piped = this.#command(command, piped, dot, scope, place);
    const meaning = piped ?? [];
    for (const name of variables)
      scope.set(name, [...meaning, ...((assigns && scope.get(name)) || [])].slice(0, MAX_MEANINGS));
    return meaning;
  }

  #command({ head, args }: Command, piped: Meaning | undefined, dot: Meaning, scope: Scope, place: Place): Meaning {
    const given = args.map((arg) => this.#operand(arg, dot, scope));
    if (piped) given.push(piped);
    return head.is === 'function' ? this.#call(head.name, given, place) : this.#operand(head, dot, scope);
  }

  #operand(operand: Operand, dot: Meaning, scope: Scope): Meaning {
    if (operand.is === 'constant') return typeof operand.value === 'string' ? [operand.value] : [];
    if (operand.is === 'function') return [];
    if (operand.is === 'group') return operand.keys.reduce(fieldOf, this.#pipeline(operand.pipeline, dot, scope));
    return operand.keys.reduce(fieldOf, operand.name === '.' ? dot : (scope.get(operand.name) ?? []));
  }

  #call(name: string, args: readonly Meaning[], place: Place): Meaning {
    const [first = [], second = []] = args;
    if (name === 'include') this.template(first[0], second, place);
    const subjects = (OF_FIRST.test(name) ? first : name === 'ternary' ? [...first, ...second] : args.flat()).slice(
      0,
      MAX_MEANINGS,
    );
    for (const use of usesOf(subjects)) this.#note(use, name, subjects, place);
    return resultOf(name, args, subjects);
  }

  #note(use: Use, name: string, subjects: Meaning, place: Place): void {
    const kind = name === 'tpl' && standsAlone(place) ? 'lines' : HINTS.get(name);
    if (kind) use.hints.add(kind);
    if (kind === 'lines') use.hints.add('text');
    if ((kind === 'yaml' || kind === 'lines') && !use.printedBy.length) use.printedBy = [place, ...this.#calls];
    if (TESTING.test(name)) use.isOptional = true;
    if (name === 'eq' || name === 'ne')
      for (const each of subjects) if (typeof each === 'string') use.choices.add(each);
  }
}

function resultOf(name: string, args: readonly Meaning[], subjects: Meaning): Meaning {
  const [first = []] = args;
  if (name === 'dict')
    return [
      new Map(args.flatMap(([key], at) => (at % 2 || typeof key !== 'string' ? [] : [[key, args[at + 1] ?? []]]))),
    ];
  if (HINTS.get(name) === 'yaml') return [new Map([[PRINTED, subjects]])];
  if (name === 'tpl' || name === 'fromYaml') {
    const printed = first.filter((each) => each instanceof Map);
    return name === 'tpl' ? printed : fieldOf(printed, PRINTED);
  }
  if (name === 'first' || name === 'last') return itemsOf(first);
  if (name === 'index' || name === 'get')
    return args.slice(1).reduce((of, [key]) => (typeof key === 'string' ? fieldOf(of, key) : itemsOf(of)), first);
  return HANDING_ON.test(name) ? subjects.filter((each) => typeof each !== 'string') : [];
}
