import { getOrMake, memoize } from '../../base/collections.ts';
import { nearest, onlySlipOf } from '../../base/spelling.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { attempt, buildFailure, Failure } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import { causedBy, removeIn, setIn } from '../../model/write.ts';
import type { AsWritten } from './as-written.ts';
import { asWritten, type BuildContext } from './build.ts';
import { applyJsonPatch } from './json-patch.ts';
import { withStringValues } from './metadata.ts';
import { inlinePatch, patchInFile, patchOf } from './patch-source.ts';
import { isInline } from './references.ts';
import { checkIdentity, NO_HISTORY, Resource } from './resource.ts';
import { mergeSchemaOf } from './schema.ts';
import { Selector } from './selector.ts';
import { withSharedLabelsPatched } from './shared-labels.ts';
import { directiveOf, strategicMerge } from './strategic-merge.ts';

const ANNOTATIONS = ['metadata', 'annotations'];
const IDENTITY = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

/** An entry of `patches`. */
export function applyPatch(context: BuildContext, entry: Field): void {
  const patch = patchOf(context, entry);
  const [target, options] = [entry.at('target'), entry.at('options')];
  if (patch?.kind === 'json') {
    if (!patch.operations.length) return;
    if (!target.present) throw buildFailure('a JSON patch needs a target', entry);
    updateSelected(context, target, (resource) =>
      withOperations(context, resource.remembered(), patch.operations, target),
    );
  } else if (!target.present) {
    for (const document of patch?.patches ?? []) mergeIntoNamesake(context, document, document.object, options);
  } else if (patch?.patches[0]) {
    if (patch.patches.length > 1) throw buildFailure('a patch with a target must hold only one document', target);
    const content = withStringMetadata(patch.patches[0].object, asWritten(context.loader));
    updateSelected(context, target, (resource) => merged(context, resource, content, options, target));
  }
}

/** An entry of `patchesStrategicMerge`: a path, or the patch itself. */
export function applyMergePatch(context: BuildContext, entry: Field): void {
  const patch = isInline(entry.text() ?? '') ? inlinePatch(context, entry) : patchInFile(context, entry);
  if (patch?.kind === 'json') throw buildFailure('this is a JSON patch, which belongs under patches', entry);
  for (const document of patch?.patches ?? []) {
    mergeIntoNamesake(context, document, withStringMetadata(document.object, asWritten(context.loader)));
  }
}

/** An entry of `patchesJson6902`. */
export function applyJson6902Patch(context: BuildContext, entry: Field, inlineKey?: string): void {
  const target = entry.at('target');
  if (!target.at('name').value) throw buildFailure('this patch needs a target with a name', target);
  const patch = patchOf(context, entry, inlineKey);
  if (!patch) return;
  if (patch.kind !== 'json' || !patch.operations.length) throw buildFailure('this is not a list of operations', entry);
  updateSelected(context, target, (resource) => withOperations(context, resource, patch.operations, target));
}

function updateSelected(
  { build }: BuildContext,
  target: Field,
  change: (resource: Resource) => Resource | undefined,
): void {
  const selector = new Selector(target);
  let matched = false;
  build.resources.update((resource) => {
    if (!selector.matches(resource)) return resource;
    matched = true;
    return change(resource);
  }, selector.name);
  build.select('patch', target, matched);
}

function mergeIntoNamesake(context: BuildContext, patch: Resource, content: Field, options?: Field): void {
  const { build } = context;
  const { resources } = build;
  const [match, another] = resources.named(patch.name).filter((resource) => resource.answersTo(patch));
  const at = patch.object.at('metadata', 'name');
  if (another) throw buildFailure(`the patch fits both ${match?.object.title} and ${another.object.title}`, at);
  if (match)
    resources.update(
      (resource) => (resource === match ? merged(context, match, content, options) : resource),
      patch.name,
    );
  else if (!build.incomplete && !build.altered && !isUnknown(patch.id)) {
    const names = resources.all.flatMap(({ kind, original }) => (kind === patch.kind ? original.name : []));
    throw buildFailure(
      `the patch is for ${patch.object.title}, which is not in the build${hint(patch, resources.all)}`,
      at,
      { written: patch.name, meant: onlySlipOf(patch.name, names), mayDelete: content.at('$patch').present },
    );
  }
}

function hint(patch: Resource, resources: readonly Resource[]): string {
  const ofKind = resources.filter(({ kind }) => kind === patch.kind);
  const namesake = ofKind.find(({ identities }) => identities.some(({ name }) => name === patch.name))?.object;
  if (!namesake) {
    const meant = nearest(
      patch.name,
      ofKind.map(({ original }) => original.name),
    );
    return meant ? `; did you mean ${meant}?` : '';
  }
  const apiVersion = namesake.at('apiVersion').text();
  if (apiVersion !== patch.object.at('apiVersion').text())
    return `; the one that is there has apiVersion ${apiVersion}`;
  return `; the one that is there has ${namesake.namespace ? `namespace ${namesake.namespace}` : 'no namespace yet'}`;
}

/** Sibling overlays often give the same patch to the same object, so the result is kept. */
const mergesOf = memoize((_patch: Field) => new WeakMap<Resource, Resource | undefined>());

function merged(
  context: BuildContext,
  resource: Resource,
  patch: Field,
  options?: Field,
  target?: Field,
): Resource | undefined {
  const result = options?.present
    ? merge(context, resource, patch, options)
    : getOrMake(mergesOf(patch), resource, () => merge(context, resource, patch));
  context.build.patchings.add({ patch, target, before: resource.object, after: result?.object });
  return result;
}

function merge(context: BuildContext, resource: Resource, patch: Field, options?: Field): Resource | undefined {
  const { object } = resource;
  const [newName, newKind] = ['allowNameChange', 'allowKindChange'].map((key) => options?.at(key).value === true);
  const changes = newName || newKind ? patch : withoutIdentity(patch);
  let content = strategicMerge(object, changes, mergeSchemaOf(object), asWritten(context.loader, resource));
  if (!content.present) return undefined;
  const kept = IDENTITY.filter((path) => !(newName && path.includes('name')) && !(newKind && path.includes('kind')));
  for (const path of kept) {
    if (content.at(...path).value !== object.at(...path).value) content = setIn(content, path, object.at(...path));
  }
  const result = dropsAnnotations(patch)
    ? new Resource(object.replaced(content), { ...NO_HISTORY, sharedLabels: resource.history.sharedLabels })
    : (newName || newKind ? resource.remembered() : resource).with(content);
  return withSharedLabelsPatched(resource, result, changes);
}

/** These fields only say which object a patch is for, so the object's own lines stay their origin. */
const withoutIdentity = memoize((patch: Field): Field => IDENTITY.reduce(removeIn, patch));

/** kustomize keeps a resource's history in its annotations, so a patch that drops them drops the history too. */
const dropsAnnotations = (patch: Field): boolean =>
  [patch, patch.at('metadata'), patch.at(...ANNOTATIONS)].some(
    (field) => field.value === null || (directiveOf(field) ?? 'merge') !== 'merge',
  );

/**
 * kustomize turns the labels and annotations of a patch into strings, even `null`, before it applies the patch to a
 * target.
 */
function withStringMetadata(patch: Field, written: AsWritten): Field {
  return withStringValues(withStringValues(patch, 'labels', written), 'annotations', written);
}

function withOperations(
  { build }: BuildContext,
  resource: Resource,
  operations: readonly Field[],
  target: Field,
): Resource {
  const { object, history } = resource;
  // kustomize keeps a resource's history in annotations, so `metadata.annotations` exists for a patch to add to, even
  // if the object was written without any.
  const annotated = history.previous.length > 0 || object.provenance.generated || history.inflated;
  const lacking = annotated && !isMapping(object.at(...ANNOTATIONS).value);
  const before = lacking ? setIn(object, ANNOTATIONS, causedBy(object.at(...ANNOTATIONS), {})) : object;
  const after = attempt(() => applyJsonPatch(before, operations, object.title));
  if (after instanceof Failure) {
    if (build.altered || isUnknown(after.message)) return resource;
    throw after;
  }
  checkIdentity(after);
  build.patchings.add({ patch: operations, target, before, after });
  const content = after.at(...ANNOTATIONS).entries().length ? after : removeIn(after, ANNOTATIONS);
  return resource.with(content).noting({ reencoded: true, sharedLabels: undefined });
}
