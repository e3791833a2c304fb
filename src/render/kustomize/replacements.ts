import { type Field, isMapping, typeName } from '../../model/field.ts';
import { attempt, buildFailure, Failure } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import { causedBy } from '../../model/write.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { asWritten, type BuildContext, inputFile } from './build.ts';
import { Declined } from './declined.ts';
import { changePath, readPath } from './field-path.ts';
import { selects, typeFilterIn } from './field-specs.ts';
import { conform } from './go-types.ts';
import { entriesOf, REPLACEMENT } from './kustomization.ts';
import { bounded } from './limits.ts';
import type { Resource } from './resource.ts';
import { Selector } from './selector.ts';
import { Overwrites } from './shared-labels.ts';

const MAX_TEXT = 1024 * 1024;

/** What is copied. `text` is absent for a mapping or a list. */
interface Value {
  readonly field: Field;
  readonly text: string | undefined;
}

/**
 * Applies an entry of `replacements`, which is one replacement or the path of a file of them. Follows kustomize's
 * `replacement.Filter`.
 */
export function applyReplacements(context: BuildContext, entry: Field): void {
  for (const replacement of entry.at('path').value ? replacementsInFile(context, entry.at('path')) : [entry]) {
    const failure = attempt(() => replace(context, replacement));
    if (failure instanceof Failure && !context.build.altered) throw failure;
  }
}

function replacementsInFile(context: BuildContext, path: Field): Field[] {
  const file = inputFile(context, path);
  const [document] = file === undefined ? [] : context.loader.view.repository.documents(file, 'kubectl');
  const replacements = Array.isArray(document?.value) ? document.items() : document ? [document] : [];
  return replacements.map((replacement) => conform(replacement, REPLACEMENT, 'lenient', 'a replacement'));
}

function replace(context: BuildContext, replacement: Field): void {
  const [source, literal, targets] = [
    replacement.at('source'),
    replacement.at('sourceValue'),
    replacement.at('targets'),
  ];
  if (source.present === literal.present || !targets.present) {
    throw buildFailure('a replacement needs targets, and either source or sourceValue', replacement);
  }
  const value = literal.present ? { field: literal, text: literal.text() } : sourceValue(context, source);
  if (!value) return;
  for (const target of targets.items()) {
    if (!target.at('select').present) throw buildFailure("a replacement's target needs select", target);
    const selector = new Selector(target.at('select'));
    const rejections = entriesOf(target, 'reject').map(rejection);
    const isSelected = (resource: Resource) =>
      selector.matchesMetadata(resource) &&
      selector.matchesSomeIdentity(resource) &&
      !rejections.some((rejects) => rejects(resource));
    context.build.resources.update(
      (resource) => (isSelected(resource) ? copyInto(context, resource, target, value) : resource),
      selector.name,
    );
  }
}

function rejection(entry: Field): (resource: Resource) => boolean {
  const selector = new Selector(entry);
  const gives = (...keys: string[]) => keys.some((key) => entry.at(key).value);
  return (resource) =>
    (gives('labelSelector', 'annotationSelector') && selector.matchesMetadata(resource)) ||
    (gives('group', 'version', 'kind', 'name', 'namespace') && selector.matchesSomeIdentity(resource));
}

/** Follows kustomize's `getReplacement`. Gives nothing if the source may be among the objects that a gap hides. */
function sourceValue({ build, loader }: BuildContext, source: Field): Value | undefined {
  const [type, name, namespace] = [typeFilterIn(source), source.at('name').text(), source.at('namespace').text()];
  const [resource, another] = build.resources
    .named(name || undefined)
    .filter(({ identities, object: { group, version } }) =>
      identities.some(
        (identity) =>
          selects(type, { group, version, kind: identity.kind }) &&
          (!name || identity.name === name) &&
          (!namespace || identity.namespace === namespace),
      ),
    );
  if (!resource && build.incomplete) return undefined;
  if (!resource) throw buildFailure("no object in the build is this replacement's source", source.at('name'));
  if (another) throw buildFailure(`the source fits both ${resource.object.title} and ${another.object.title}`, source);

  const path = source.at('fieldPath').value ? source.at('fieldPath') : causedBy(source, 'metadata.name');
  const field = readPath(resource.object, path);
  const isContainer = typeof field.value === 'object';
  if (!field.present || (isContainer && !field.items().length && !field.entries().length)) {
    throw buildFailure(`${resource.object.title} has no ${path.text()}`, path);
  }
  return partOf(
    { field, text: isContainer ? undefined : asWritten(loader, resource).text(field) },
    source.at('options'),
  );
}

function partOf(value: Value, options: Field): Value {
  const delimiter = options.at('delimiter').text();
  if (!delimiter || isUnknown(value.text)) return value;
  const text = value.text?.split(delimiter)[options.at('index').number() ?? 0];
  if (text === undefined) throw buildFailure('the source has no such part', options.at('index'));
  return { field: causedBy(value.field, text), text };
}

function copyInto({ loader }: BuildContext, resource: Resource, target: Field, value: Value): Resource {
  const paths = entriesOf(target, 'fieldPaths');
  const options = target.at('options');
  let result = resource;
  for (const path of paths.length ? paths : [causedBy(target, 'metadata.name')]) {
    let found = false;
    const overwrites = new Overwrites(result);
    const content = changePath(result.object, path, options.at('create').value === true, (old) => {
      found = true;
      return overwrites.write(old, replaced(old, asWritten(loader, resource).text(old), value, options));
    });
    if (!found) throw buildFailure(`${resource.object.title} has no ${path.text()} to replace`, path);
    if (value.text === undefined) bounded(content, path);
    result = overwrites.spread(result.with(content));
  }
  return result;
}

function replaced(old: Field, oldText: string, value: Value, options: Field): Field {
  const delimiter = options.at('delimiter').text();
  if (isMapping(old.value) || Array.isArray(old.value) || (old.value === undefined && value.text === undefined)) {
    if (delimiter) throw buildFailure('a delimiter works only on scalars', options.at('delimiter'));
    return value.field;
  }
  if (value.text === undefined)
    throw new Declined(`the replacement of a scalar by ${typeName(value.field.value)}`, old);
  const text = delimiter ? spliced(oldText, delimiter, options.at('index').number() ?? 0, value.text) : value.text;
  if (text.length > MAX_TEXT && delimiter) throw buildFailure('the result is longer than the limit of 1 MiB', options);
  return typedLike(old, causedBy(value.field, text));
}

function spliced(text: string, delimiter: string, index: number, part: string): string {
  const parts = text.split(delimiter);
  return (index < 0 ? [part, ...parts] : parts.toSpliced(index, 1, part)).join(delimiter);
}

/**
 * kustomize's `setFieldValue` replaces only the text of a scalar, which so keeps its type. A new scalar has the type
 * that YAML reads in its text.
 */
function typedLike(old: Field, text: Field): Field {
  if (typeof old.value === 'string' || text.unknown) return text;
  const isWord = /^[\w.+~-]*$/.test(text.text() ?? '') && text.value !== '-' && text.value !== '---';
  const value = isWord ? (parseEmbedded(text, 'kustomize')[0]?.value ?? null) : text.value;
  if (old.value === undefined || (old.present && typeof value === typeof old.value)) return causedBy(text, value);
  throw new Declined(`the replacement of a value that is ${typeName(old.value)} by ${typeName(value)}`, old);
}
