import {
  type ArgoUnit,
  defineRule,
  type Field,
  type Generation,
  hasDoubt,
  isSamePlace,
  nearest,
  type Origin,
  onlySlipOf,
  originId,
  type Report,
  respelling,
  rootOf,
  sourcesIn,
  type TemplateFault,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

const LEFT_OVER = /\{\{\{?[^{}]*\}\}|<no value>|<nil>|map\[/;

const setFails = "the controller updates none of the set's Applications";
const pointsNowhere = 'the Application is refused, or points nowhere';
const nameTheKey =
  '{{#if meant}}the nearest key is {{meant}}; correct the template or the element{{else}}give every element the key, or read it with a default{{/if}}';

const oneScope =
  "a value of a matrix's second generator is rendered with the parameters of one generator, and {{name}} is the other's";
const readInTemplate = 'read the parameter in the template, where those of both generators are in view';

const messages = {
  syntax: {
    problem: '{{action}} is not a Go template: {{cause}}',
    effect: setFails,
    fix: 'correct it; braces for another engine go in a raw string, and a key with - or [ needs index',
  },
  function: {
    problem: '{{action}} calls a function {{name}}, which does not exist',
    effect: setFails,
    fix: '{{#if meant}}under goTemplate a parameter starts with a dot: write {{meant}}{{else}}call a function of Go or Sprig, or put the braces in a raw string{{/if}}',
  },
  unclosed: {
    problem: '{{action}} is never closed, in a string that has other tags',
    effect: setFails,
    fix: 'close it, or remove it',
  },
  execution: {
    problem: '{{action}} fails: {{cause}}',
    effect: setFails,
    fix: `{{#if name}}${nameTheKey}{{else}}{{#if ofStrings}}read labels, annotations and values with index{{else}}correct the call, or convert its argument, as with int or toString{{/if}}{{/if}}`,
  },
  outOfScope: { problem: `{{action}} fails: ${oneScope}`, effect: setFails, fix: readInTemplate },
  outOfScopeLeft: {
    problem: `{{field}} is left with {{left}}: ${oneScope}`,
    effect: pointsNowhere,
    fix: readInTemplate,
  },
  unresolved: {
    problem: '{{action}} names no parameter, so {{field}} is left with {{left}}',
    effect: pointsNowhere,
    fix: nameTheKey,
  },
  map: {
    problem: '{{action}} is a map, which is printed whole into {{field}}',
    effect: pointsNowhere,
    fix: 'name one of its keys{{#if meant}}, such as {{meant}}{{/if}}',
  },
  goSyntax: {
    problem: '{{action}} is Go template syntax, but goTemplate is off, so it stays in {{field}} as written',
    effect: pointsNowhere,
    fix: 'set goTemplate: true{{#if meant}}, or write {{meant}}{{/if}}',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'argo/appset-parameter',
  level: 'error',
  supersedes: ['argo/*', 'helm/*', 'k8s/*', 'input/build-failed'],
  messages,
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    const { generation } = unit;
    if (!generation) return;
    for (const fault of [...failures(generation), ...leftOvers(unit, generation)]) {
      const isOfTheSet = ['syntax', 'unclosed', 'function', 'goSyntax'].includes(fault.message);
      if (generation.placeholder && !isOfTheSet) continue;
      const fix = fault.fix && haveSameKeys(world, unit) ? fault.fix : undefined;
      yield { ...fault, fix, unit, related: isOfTheSet ? [] : generation.elements };
      // A unit that was generated from made-up parameters has its reports lowered to warnings. Wrong syntax is certain
      // whatever the parameters are, so it is reported once more without the unit, and keeps its level.
      const isOnlyNoted = hasDoubt(unit, 'defaults-superseded') || hasDoubt(unit.cluster, 'retired');
      if (generation.placeholder && hasDoubt(unit, 'sources-assumed') && !isOnlyNoted) yield fault;
    }
  },
});

function* failures({ faults, parameters, goTemplate }: Generation): Generator<Fault> {
  for (const { is, action, at, name, cause, isOutOfScope } of faults) {
    if (is === 'no-value' || is === 'map') continue;
    const meant = is === 'function' ? withDot(action, parameters()) : nearestKey(name, parameters());
    yield {
      message: isOutOfScope ? 'outOfScope' : goTemplate ? is : 'unclosed',
      data: { action, name, cause, meant, ofStrings: cause?.includes('map[string]string') },
      at,
      // Text for another template engine, such as Prometheus rules, fails in the same way on every line.
      cause: cause && !meant ? { key: `${documentOf(at)} ${cause}`, label: action } : undefined,
      fix: is === 'execution' ? keyFix(at, action, name, parameters()) : undefined,
    };
  }
}

function* leftOvers(unit: ArgoUnit, generation: Generation): Generator<Fault> {
  for (const [field, value] of identifyingFields(unit)) {
    const left = LEFT_OVER.exec(value.string() ?? '')?.[0];
    if (!left) continue;
    const fault = (left.startsWith('{{') ? braces : printed)(value, left, generation);
    yield { ...fault, data: { ...fault.data, field, left } };
  }
}

function braces(value: Field, action: string, { goTemplate, parameters }: Generation): Fault {
  const key = action.slice(2, -2).trim();
  const at = value.within(action);
  if (goTemplate || !/^\.|[\s|]/.test(key)) {
    return {
      message: 'unresolved',
      data: { action, meant: nearestKey(key, parameters()) },
      at,
      fix: keyFix(at, action, key, parameters()),
    };
  }
  const meant = /^\.\S+$/.test(key) ? `{{${key.slice(1).replace(/^path\.path$/, 'path')}}}` : undefined;
  return { message: 'goSyntax', data: { action, meant }, at, cause: { key: documentOf(value.origin), label: action } };
}

/** One `goTemplate` serves all the fields of a set. */
function documentOf(origin: Origin): string {
  const root = rootOf(origin);
  return originId(root.kind === 'yaml' || root.kind === 'template' ? { ...root, path: [] } : root);
}

/** What a Go template prints for a missing key or a map. */
function printed(value: Field, left: string, { parameters, faults }: Generation): Fault {
  const isMap = left === 'map[';
  const cause = causeOf(value, isMap ? 'map' : 'no-value', faults);
  const inValues = cause || isMap ? undefined : faults.find(({ isOutOfScope }) => isOutOfScope);
  if (inValues) return { message: 'outOfScopeLeft', data: { name: inValues.name }, at: inValues.at };
  const { action = 'a parameter', at = value, name } = cause ?? {};
  if (!isMap)
    return {
      message: 'unresolved',
      data: { action, meant: nearestKey(name, parameters()) },
      at,
      fix: keyFix(at, action, name, parameters()),
    };
  const inner = parameters().find((parameter) => `.${parameter}`.startsWith(`${action.slice(2, -2).trim()}.`));
  return { message: 'map', data: { action, meant: inner && `{{.${inner}}}` }, at };
}

/** The fields that Argo CD itself reads. Braces in any other field may be meant for another template engine. */
function* identifyingFields({ declaration, spec }: ArgoUnit): Generator<[string, Field]> {
  if (!declaration || !spec.present) return;
  yield ['the name', declaration.at('metadata', 'name')];
  yield ['project', spec.at('project')];
  for (const [key, field] of spec.at('destination').entries()) yield [`destination.${key}`, field];
  for (const source of sourcesIn(spec)) {
    for (const key of ['repoURL', 'path', 'chart', 'targetRevision']) yield [key, source.at(key)];
    if (source.at('helm', 'ignoreMissingValueFiles').value === true) continue;
    for (const entry of source.at('helm', 'valueFiles').items()) yield ['the name of a value file', entry];
  }
}

/** The template fault that wrote a field. The origin of a field from `templatePatch` is a line of that string. */
function causeOf({ origin }: Field, is: TemplateFault['is'], faults: readonly TemplateFault[]) {
  const wrote = ({ field, action }: TemplateFault) =>
    isSamePlace(field.origin, origin) || (origin.kind === 'within' && origin.text.includes(action));
  return faults.find((fault) => fault.is === is && wrote(fault));
}

/** The parameter that `key` misspells, else one of the same name at another depth, else its only sibling. */
function nearestKey(key: string | undefined, parameters: readonly string[]): string | undefined {
  if (!key) return undefined;
  const others = parameters.filter((parameter) => parameter !== key);
  const isNested = (other: string) => other.endsWith(`.${key}`) || key.endsWith(`.${other}`);
  const parent = key.slice(0, key.lastIndexOf('.') + 1);
  const siblings = others.filter((other) => parent && other.startsWith(parent));
  return nearest(key, others) ?? others.find(isNested) ?? (siblings.length === 1 ? siblings[0] : undefined);
}

/** If the elements of a set differ, the slip may be in one of them and not in the template. */
function haveSameKeys(world: World, unit: ArgoUnit): boolean {
  const keysOf = ({ generation }: ArgoUnit) => generation?.parameters().toSorted().join();
  const siblings = world.units('argo').filter((other) => documentOf(other.declaredAt) === documentOf(unit.declaredAt));
  return siblings.every((other) => keysOf(other) === keysOf(unit));
}

function keyFix(at: Field | Origin, action: string, key: string | undefined, parameters: readonly string[]) {
  const meant = key && onlySlipOf(key, parameters);
  return meant
    ? respelling(
        at,
        action,
        action.replace(key, () => meant),
      )
    : undefined;
}

/** The `goTemplate` form of a plain `{{key}}`. */
function withDot(action: string, parameters: readonly string[]): string | undefined {
  const key = /^\{\{\s*([\w.]+)\s*\}\}$/.exec(action)?.[1];
  return key && `{{.${parameters.includes(`${key}.path`) ? `${key}.path` : key}}}`;
}
