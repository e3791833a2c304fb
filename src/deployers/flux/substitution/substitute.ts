import { isFluxGroup } from '../../../kube/kinds.ts';
import { bundledKindOf, OBJECT_META } from '../../../kube/schema/bundled.ts';
import type { Field } from '../../../model/field.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Path } from '../../../model/origin.ts';
import type { Mistyped, Occurrence, Substitution, Unparsed, VariableUse } from '../../../model/units/flux.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { isMarked } from '../../../tools/flux/markers.ts';
import { rewriterOf } from '../rewrite.ts';
import { expand, type LookUp } from './expand.ts';
import { expressionsIn, givesDefault, parseTemplate } from './parse.ts';
import { type Reading, Readings } from './readings.ts';
import { NOT_YAML, placeOf } from './reprint.ts';

/** The variables of one Kustomization. */
export type VariableScope = Pick<Substitution, 'runs' | 'variables' | 'unseen' | 'injector'>;

export const NO_VARIABLES: VariableScope = { runs: false, variables: new Map(), unseen: [] };

const rewrite = rewriterOf(/\$[{$]/);

/** Substitutes if it runs, and records the variables either way. `finish` takes each object to its final form. */
export function substitute(
  built: readonly KubeObject[],
  scope: VariableScope,
  finish: (object: KubeObject) => KubeObject = (object) => object,
  readings = new Readings(),
): { objects: readonly KubeObject[]; substitution: Substitution } {
  const read = readerOf(scope, readings);
  const lists: Lists = { uses: [], unparsed: [], mistyped: [] };
  const objects = built.map((before) => {
    if (isMarked(before, 'substitute', 'disabled')) return finish(before);
    const strings: MetString[] = [];
    const content = rewrite(before, (text, field, path, isKey) => {
      const reading = read(text, before, path, isKey);
      const type = typeOf(reading.value);
      const becomes = type && (type === 'invalid' || mustBeString(before, path)) ? type : undefined;
      strings.push({ field, path, reading, becomes });
      // Rules go on with the string that was meant, so that a wrong type is reported once.
      return becomes ? reading.meant() : reading.value;
    });
    const object = finish(content === before ? before : before.replaced(content));
    for (const string of strings) record(string, object, scope, lists);
    return object;
  });
  // With the same array, what was worked out from an earlier snapshot's objects still serves.
  const isUnchanged = objects.every((object, index) => object === built[index]);
  return { objects: isUnchanged ? built : objects, substitution: substitutionOf(lists, scope) };
}

export const substitutionOf = (
  { uses, unparsed, mistyped }: Pick<Substitution, keyof Lists>,
  { runs, variables, unseen, injector }: VariableScope,
): Substitution => ({ uses, unparsed, mistyped, runs, variables, unseen, injector });

/** All of a scope that the objects and the lists of a substitution depend on. Where it is written makes no difference. */
export const keyOfScope = ({ runs, variables, unseen, injector }: VariableScope): string =>
  JSON.stringify([runs, unseen.length > 0, !injector, Array.from(variables, ([name, { value }]) => [name, value])]);

/** `field` with an unknown value for each variable that `matters`, for text that someone out of view substitutes. */
export const withVariablesUnknown = (field: Field, matters: (name: string, path: Path) => boolean): Field =>
  rewrite(field, (text, _, path) => {
    const { parts } = parseTemplate(text);
    return expressionsIn(parts).some(({ name }) => matters(name, path)) ? expand(parts, unknownFor) : text;
  });

const unknownFor: LookUp = ({ name }) => unknownValue(`\${${name}}`);

function readerOf(scope: VariableScope, readings: Readings) {
  const mayRun = scope.runs || scope.injector !== undefined;
  return (text: string, object: KubeObject, path: Path, isKey: boolean): Reading => {
    const identifies = isFluxGroup(object.group) || (path[0] === 'metadata' && path.length === 2);
    return readings.of(text, mayRun ? lookUpIn(scope, identifies) : undefined, placeOf(path, isKey));
  };
}

/**
 * Flux puts in nothing for a variable that is not defined. Where a value identifies something, as in a name or a Flux
 * object, that would only cause more findings, so it is unknown there.
 */
const lookUpIn =
  ({ variables, unseen, injector }: VariableScope, identifies: boolean): LookUp =>
  (expression) =>
    variables.get(expression.name)?.value ??
    (unseen.length || injector || (identifies && !givesDefault(expression)) ? unknownFor(expression) : '');

/** `k8s/schema` judges the fields of other custom kinds, once all CRDs are in view. */
function mustBeString(object: KubeObject, path: Path): boolean {
  const schema = path[0] === 'metadata' ? OBJECT_META.at(...path.slice(1)) : bundledKindOf(object)?.schema.at(...path);
  return schema?.types.join() === 'string';
}

function typeOf(value: unknown): Mistyped['becomes'] | undefined {
  if (value === NOT_YAML) return 'invalid';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value !== 'object' || value === null) return undefined;
  return Array.isArray(value) ? 'list' : 'mapping';
}

interface MetString extends Pick<Occurrence, 'field' | 'path'> {
  readonly reading: Reading;
  readonly becomes: Mistyped['becomes'] | undefined;
}

interface Lists {
  readonly uses: VariableUse[];
  readonly unparsed: Unparsed[];
  readonly mistyped: Mistyped[];
}

function record(
  { field, path, reading, becomes }: MetString,
  object: KubeObject,
  scope: VariableScope,
  lists: Lists,
): void {
  const uses = reading.expressions.map((expression) => {
    const { text, offset, name } = expression;
    return { object, field, path, text, offset, name, hasDefault: givesDefault(expression) };
  });
  for (const use of uses) lists.uses.push(use);
  for (const offset of reading.faults)
    lists.unparsed.push({ object, field, path, offset, text: excerpt(field, offset) });
  for (const { text, offset } of reading.crashes ?? [])
    lists.unparsed.push({ object, field, path, offset, text, crashes: true });
  const blamed = becomes && culprit(uses, scope);
  if (blamed) lists.mistyped.push({ ...blamed, becomes });
}

/** The variable that most likely changed the type. None if one is missing, which is the real fault. */
function culprit(uses: readonly VariableUse[], { variables }: VariableScope): VariableUse | undefined {
  if (uses.some(({ name, hasDefault }) => !hasDefault && !variables.has(name))) return undefined;
  return uses.find(({ name }) => /^[^\w./]|: |:$|['"\\]/.test(variables.get(name)?.value ?? '')) ?? uses[0];
}

/** From a `${` to its closing braces, or as much of its line as a message can show. */
const excerpt = (field: Field, offset: number): string =>
  /^\$\{[^}\n]{0,60}\}*/.exec(field.string()?.slice(offset, offset + 64) ?? '')?.[0].trimEnd() ?? '${';
