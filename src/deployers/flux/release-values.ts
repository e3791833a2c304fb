import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import { attempt, buildFailure, Failure, type Gap } from '../../model/rendered.ts';
import { unknownValue } from '../../model/unknown.ts';
import { atLeast, type Version } from '../../model/version.ts';
import type { Cluster } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import type { ValuesLayer } from '../../render/helm/request.ts';
import { mergeLayers } from '../../render/helm/values/merge.ts';
import { escapedValue, parseAssignments } from '../../render/helm/values/set-flag.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { configReference, configTitle, dataOf, findIn, mayHoldMore } from './config-data.ts';

export interface ReleaseValues {
  /** Weakest first. */
  readonly layers: readonly ValuesLayer[];
  readonly merged: Field;
  /** One for each source that may set any key, and is not in view. */
  readonly gaps: readonly Gap[];
  readonly failures: readonly Failure[];
}

/**
 * `valuesFrom` in order, then `values`, as in Flux's `ChartValuesFromReferences`. From Flux 2.4, a `targetPath` that
 * writes into `values` itself comes last.
 */
export function valuesOf(declaration: KubeObject, spec: Field, cluster: Cluster, flux: Version): ReleaseValues {
  const inline = spec.at('values');
  const below: ValuesLayer[] = [];
  const above: ValuesLayer[] = [];
  const gaps: Gap[] = [];
  const failures: Failure[] = [];
  let mayLackEntry = false;

  const assign = (entry: Field, content: Field) => {
    const layer = assignment(entry, content);
    if (!atLeast(flux, '2.4')) return below.push(layer);
    const path = parseAssignments(layer.kind, layer.assignment)[0]?.path ?? [];
    const isContested = (gaps.length > 0 || mayLackEntry) && inline.at(...path).present;
    if (isContested) return above.push(assignment(entry, unknownAt(entry)));
    // Flux merges `values` in before each targetPath, so after the first one it has all their mappings.
    const isFirst = !above.length && below.every(({ kind }) => kind === 'values');
    const earlier = isFirst ? mergeLayers(below, inline.origin) : inline;
    return (writesInto(inline, earlier, path) ? above : below).push(layer);
  };

  for (const entry of spec.at('valuesFrom').items()) {
    const content = contentOf(entry, findIn(cluster, configReference(entry, declaration)));
    if (!content) continue;
    const failure = attempt(() => {
      if (entry.at('targetPath').text()) assign(entry, content);
      else if (isWhollyUnknown(content)) gaps.push(gapFor(entry));
      else below.push(...parsed(content));
    });
    if (failure) failures.push(failure);
    mayLackEntry ||= content.unknown && entry.at('optional').value === true;
  }
  const layers = [...below, ...layerOf(inline), ...above];
  return { layers, merged: below.length || above.length ? mergeLayers(layers, inline.origin) : inline, gaps, failures };
}

/** Unknown if the source is out of view, and `undefined` if it is known to add nothing. */
function contentOf(entry: Field, source: KubeObject | undefined): Field | undefined {
  const content = source && dataOf(source).get(entry.at('valuesKey').string() ?? 'values.yaml');
  const isSkipped = source && !mayHoldMore(source) && entry.at('optional').value === true;
  return content ?? (isSkipped ? undefined : unknownAt(entry));
}

const isWhollyUnknown = (content: Field): boolean => content.unknown && !content.string()?.includes(':');

const layerOf = (values: Field | undefined): ValuesLayer[] =>
  values && isMapping(values.value) ? [{ kind: 'values', values }] : [];

function parsed(content: Field): ValuesLayer[] {
  const [document] = parseEmbedded(content, 'kubectl');
  if (document?.present && !isMapping(document.value)) throw buildFailure('values must be a mapping', content);
  return layerOf(document);
}

/**
 * Whether an assignment changes `inline` itself, and so outlasts the final merge. Flux's `MergeMaps` copies only the
 * mappings that `earlier` has too. It shares any other, and every list.
 */
function writesInto(inline: Field, earlier: Field, [key, ...rest]: Path): boolean {
  const [next] = rest;
  if (key === undefined || next === undefined) return false;
  const own = inline.at(key);
  if (typeof next === 'number') return next < own.items().length;
  return isMapping(own.value) && (!isMapping(earlier.at(key).value) || writesInto(own, earlier.at(key), rest));
}

/** As by `--set`, or `--set-string` if the value is quoted. Throws a `Failure` where Helm would refuse it. */
function assignment(entry: Field, content: Field): Extract<ValuesLayer, { assignment: Field }> {
  const at = entry.at('targetPath');
  const text = content.string() ?? '';
  const literal = entry.at('literal').value === true;
  const quoted = /^(['"]).*\1$/s.test(text);
  const value = literal ? escapedValue(text) : quoted ? text.replace(/^['"]+|['"]+$/g, '') : text;
  const layer = {
    kind: literal || quoted ? 'set-string' : 'set',
    assignment: causedBy(at, `${at.text()}=${value}`),
  } as const;
  if (attempt(() => parseAssignments(layer.kind, layer.assignment)) instanceof Failure) {
    const message = `Helm cannot read targetPath and the value in ${configTitle(entry)} as one --set; write a comma as \\,`;
    throw buildFailure(message, at);
  }
  return layer;
}

const unknownAt = (entry: Field): Field => causedBy(entry.at('name'), unknownValue(`<from ${configTitle(entry)}>`));

const gapFor = (entry: Field): Gap => ({
  reason: `the values in ${configTitle(entry)} cannot be seen`,
  remedy: 'keep the values that are not secret in the repository, and take each secret one with targetPath',
  at: entry.at('name').origin,
});
