import { isEmptyValue } from '../../../kube/argo-application.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import { KubeObject } from '../../../model/object.ts';
import type { Origin } from '../../../model/origin.ts';
import { attempt, buildFailure, Failure } from '../../../model/rendered.ts';
import { causedBy, listOf, mappingOf, mergePatch, removeIn, setIn, withEntries } from '../../../model/write.ts';
import type { Output } from '../../../render/gotemplate/index.ts';
import { parseEmbedded } from '../../../yaml/parse.ts';
import { type Interpolator, spanOrigin } from './dialect.ts';
import type { Parameters } from './parameters.ts';

/** A generator's own template wins over the set's, wherever it is not empty. */
export const templateOf = (set: KubeObject, generator: Field): Field =>
  mergedTemplate(set.at('spec', 'template'), generator.at('template'));

function mergedTemplate(main: Field, own: Field): Field {
  if (!own.present || (isEmptyValue(own) && main.present)) return main;
  if (!isMapping(own.value) || !isMapping(main.value)) return own;
  return withEntries(
    main,
    own.entries().map(([key, field]) => [key, mergedTemplate(main.at(key), field)]),
  );
}

/** The Application for one set of parameters, before `templatePatch`. */
export function instantiate(
  set: KubeObject,
  template: Field,
  { values }: Parameters,
  interpolator: Interpolator,
): KubeObject {
  const metadata = removeIn(template.at('metadata'), ['namespace']);
  const content = {
    apiVersion: set.at('apiVersion'),
    kind: causedBy(template, 'Application'),
    metadata: withEntries(interpolator.tree(metadata, values), [['namespace', set.at('metadata', 'namespace')]]),
    spec: interpolator.tree(template.at('spec'), values),
  };
  return new KubeObject(withEntries(template, Object.entries(content)));
}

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
    if (document?.present && !isMapping(document.value)) throw buildFailure('templatePatch must give a mapping', text);
    return document?.ifPresent();
  });
  if (text.unknown && (patch instanceof Failure || patch?.at('spec').unknown)) return undefined;
  if (patch instanceof Failure) throw patch;
  if (!patch) return application;
  const merged = mergePatch(application, traced(patch, template, output));
  const fixed = [
    ['spec', 'project'],
    ['metadata', 'namespace'],
  ];
  return application.replaced(fixed.reduce((result, path) => setIn(result, path, application.at(...path)), merged));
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
