/** A set's `templatePatch`. Follows `applyTemplatePatch` of Argo CD. */

import { uniqueBy } from '../../../base/collections.ts';
import { isJson } from '../../../base/text.ts';
import { APPLICATION } from '../../../kube/argo-application.ts';
import { checkObject } from '../../../kube/schema/check.ts';
import { demandOf } from '../../../kube/schema/faults.ts';
import { type Field, isMapping, typeName } from '../../../model/field.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Origin } from '../../../model/origin.ts';
import { attempt, buildFailure, Failure } from '../../../model/rendered.ts';
import { causedBy, listOf, mappingOf, removeIn, setIn, withEntries } from '../../../model/write.ts';
import type { Output } from '../../../render/gotemplate/index.ts';
import { parseEmbedded } from '../../../yaml/parse.ts';
import { type Interpolator, spanOrigin, withoutNulls } from './dialect.ts';
import type { Parameters } from './parameters.ts';

/** `undefined` when unknown values decide what the patch says. Throws a `Failure`. */
export function patched(
  application: KubeObject,
  template: Field,
  { values }: Parameters,
  interpolator: Interpolator,
): KubeObject | undefined {
  const output = interpolator.render(template, values);
  if (!output || output.remarks.some(({ is }) => is === 'undecided')) return undefined;
  const text = causedBy(template, output.text);
  const patch = attempt(() => {
    const [document] = parseEmbedded(text, 'kubectl');
    if (output.text.trimStart().startsWith('{') && !isJson(output.text))
      throw buildFailure('templatePatch starts with {, so it is read as JSON, which it is not', text);
    if (document?.present && !isMapping(document.value)) throw buildFailure('templatePatch must give a mapping', text);
    return document?.ifPresent();
  });
  if (text.unknown && (patch instanceof Failure || patch?.at('spec').unknown)) return undefined;
  if (patch instanceof Failure) throw patch;
  if (!patch) return application;
  const located = traced(patch, template, output);
  checkTypes(located);
  const merged = strategicMerge(application, located);
  const fixed = [
    ['spec', 'project'],
    ['metadata', 'namespace'],
  ];
  return application.replaced(fixed.reduce((result, path) => setIn(result, path, application.at(...path)), merged));
}

/** The patch is first decoded as an Application. Its `valuesObject` may hold any JSON. */
function checkTypes(patch: Field): void {
  const { faults } = checkObject(isMapping(patch.value) ? patch.value : {}, APPLICATION);
  const fault = faults.find(({ is, path }) => is === 'type' && !path.includes('valuesObject'));
  if (!fault) return;
  const cause = `templatePatch gives ${typeName(fault.value)} for ${fault.path.join('.')}, which must ${demandOf(fault)}`;
  throw buildFailure(cause, patch.at(...fault.path));
}

/** Follows `mergeMap` of Kubernetes' `strategicpatch`, which looks up each key of both sides in the Go type. */
function strategicMerge(base: Field, patch: Field, name?: string): Field {
  const directive = patch.at('$patch').value;
  if (directive) return directive === 'delete' ? causedBy(patch, {}) : removeIn(patch, ['$patch']);
  const merged = (key: string, old: Field, field: Field): Field => {
    if (!field.present) return causedBy(field, undefined);
    if (typeof field.value !== 'object' || typeName(old.value) !== typeName(field.value)) return withoutNulls(field);
    if (name === 'valuesObject') {
      const cause = `both the template and templatePatch have ${key} in valuesObject, and Argo CD cannot merge ${typeName(field.value)} there; give it in one of them`;
      throw buildFailure(cause, field);
    }
    if (isMapping(field.value)) return strategicMerge(old, field, key);
    return key === 'finalizers'
      ? listOf(
          uniqueBy([...field.items(), ...old.items()], ({ value }) => value),
          field,
        )
      : field;
  };
  return withEntries(
    base,
    patch.entries().map(([key, field]) => [key, merged(key, base.at(key), field)]),
  );
}

/** Gives each part of a patch the line of `template` that wrote it, by following its keys and items through `output`. */
function traced(patch: Field, template: Field, output: Output): Field {
  let cursor = 0;
  const visit = (part: Field, word: string | undefined, outer: Origin): Field => {
    const found = word ? output.text.indexOf(word, cursor) : -1;
    const at = found < 0 ? outer : lineThatWrote(template, output, found);
    if (word && found >= 0) cursor = found + word.length;
    if (Array.isArray(part.value))
      return listOf(
        part.items().map((item) => visit(item, item.text(), at)),
        at,
      );
    if (!isMapping(part.value)) return causedBy(at, part.value);
    return mappingOf(
      part.entries().map(([key, field]) => [key, visit(field, key, at)]),
      at,
    );
  };
  return visit(patch, undefined, template.origin);
}

/** From the text or action that wrote the character at `offset`, to the end of its line. */
function lineThatWrote(template: Field, { pieces }: Output, offset: number): Origin {
  const text = template.string() ?? '';
  let rest = offset;
  for (const { text: written, span } of pieces) {
    if (rest < written.length) {
      const start = text.startsWith(written, span.start) ? span.start + rest : span.start;
      return spanOrigin(template, { start, end: `${text}\n`.indexOf('\n', start) });
    }
    rest -= written.length;
  }
  return template.origin;
}
