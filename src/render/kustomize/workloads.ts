/** The transformers that change images and replicas. */

import { splitImage } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, setIn } from '../../model/write.ts';
import type { Build } from './build.ts';
import { type Change, changeFields, type FieldSpec, selects } from './field-specs.ts';
import { scalar } from './metadata.ts';
import { patternTest } from './pattern.ts';
import type { Resource } from './resource.ts';

const TAG_AND_DIGEST = '(:[\\w.{}-]*)?(@sha256:[\\w.{}-]*)?';

/** The entries of `images`, in order. */
export function setImages(build: Build, entries: readonly Field[], specs: readonly FieldSpec[]): void {
  if (!entries.length) return;
  const matched = new Set<Field>();
  const images: Field[] = [];
  const changes = entries.map((entry, index) =>
    imageChange(entry, (image, matches) => {
      if (matches) matched.add(entry);
      if (index === 0) images.push(image);
    }),
  );
  const existing = specs.map((spec) => ({ ...spec, create: false }));
  build.resources.update((resource) => {
    if (resource.kind === 'CustomResourceDefinition') return resource;
    const paths = containerImages(resource.object.value);
    return changes.reduce(
      (before, change) => changeFields(changeAt(before, paths, change), existing, change),
      resource,
    );
  });
  for (const entry of entries) build.select('image', entry.at('name'), matched.has(entry), images);
}

function changeAt(resource: Resource, paths: readonly Path[], change: Change): Resource {
  let content: Field = resource.object;
  for (const path of paths) {
    const image = content.at(...path);
    const changed = change(image);
    if (changed !== image) content = setIn(content, path, changed);
  }
  return resource.with(content);
}

/**
 * The images in every list of containers, at any depth and in any kind, as kustomize's `imagetag.LegacyFilter` finds
 * them.
 */
function containerImages(value: unknown, path: (string | number)[] = [], found: Path[] = []): Path[] {
  if (typeof value !== 'object' || value === null) return found;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    path.push(key);
    if ((key === 'containers' || key === 'initContainers') && Array.isArray(child)) {
      for (const index of child.keys()) found.push([...path, index, 'image']);
    }
    containerImages(child, path, found);
    path.pop();
  }
  return found;
}

function imageChange(entry: Field, onTry: (image: Field, matches: boolean) => void): Change {
  const pattern = entry.at('name');
  const matches = patternTest(pattern.text() ?? '', pattern, (name) => `^${name}${TAG_AND_DIGEST}$`);
  const fields = ['newTag', 'digest', 'tagSuffix', 'newName'].map((key) => entry.at(key));
  const [newTag, newDigest, tagSuffix, newName] = fields.map((field) => field.text());
  const cause = fields.find((field) => field.value);
  return (field) => {
    const image = scalar(field).text();
    if (image === undefined) return field;
    const isMatch = matches(image);
    onTry(field, isMatch);
    if (!cause || !isMatch) return field;
    let { name, tag = '', digest = '' } = splitImage(image);
    if (newTag || newDigest) [tag, digest] = [newTag ?? '', newDigest ?? ''];
    else if (tagSuffix) [tag, digest] = [tag + tagSuffix, ''];
    return causedBy(cause, `${newName || name}${tag && `:${tag}`}${digest && `@${digest}`}`);
  };
}

/** An entry of `replicas`. */
export function setReplicas(build: Build, entry: Field, specs: readonly FieldSpec[]): void {
  const name = entry.at('name').text() ?? '';
  const count = entry.at('count').ifPresent() ?? causedBy(entry, 0);
  const scalable = build.resources.named(name).some(({ object }) => specs.some((spec) => selects(spec, object)));
  if (!scalable && !build.incomplete) {
    throw buildFailure(`replicas names ${name}, but the build has no workload of that name`, entry.at('name'));
  }
  build.resources.update((resource) => changeFields(resource, specs, (field) => scalar(field) && count), name);
}
