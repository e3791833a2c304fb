import { holdsVersion } from '../../../base/version-words.ts';
import { fixedPartsOf } from '../../../kube/immutable/fixed-parts.ts';
import { containersOf, isJob, splitImage } from '../../../kube/pods.ts';
import type { KubeObject } from '../../../model/object.ts';
import { HELM_HOOK } from '../../../tools/helm/hooks.ts';
import type { Release } from '../release/release.ts';
import type { Rendering } from '../release/rendering.ts';
import { successor } from '../release/versions.ts';
import { overriding } from '../values/merge.ts';
import type { Rerender, Rerenderer } from './rerenderer.ts';

const imagesOf = (objects: readonly KubeObject[]): string[] =>
  objects.flatMap(containersOf).flatMap((container) => container.at('image').string() ?? []);

const tagsOf = (images: readonly string[]): string[] => images.flatMap((image) => splitImage(image).tag ?? []);

/** The chart and app versions, and the tags of the rendered images. */
export function versionsOf({ members }: Release, objects: readonly KubeObject[]): string[] {
  const declared = members.flatMap(({ chart }) =>
    ['version', 'appVersion'].flatMap((key) => chart.metadata.at(key).text() || []),
  );
  return [...new Set([...declared, ...tagsOf(imagesOf(objects))])];
}

/** The release with every version raised, if a Job's name or a field that cannot change may follow one. */
export async function renderNextVersion(
  base: Rendering,
  objects: readonly KubeObject[],
  rerenderer: Rerenderer,
): Promise<Rerender | undefined> {
  const { release } = base;
  const versions = versionsOf(release, objects);
  const showsVersion = (object: KubeObject) =>
    fixedPartsOf(object)
      .flatMap((part) => [...part.leaves()])
      .some(([, leaf]) => versions.some((version) => holdsVersion(leaf.text() ?? '', version)));
  const isPlainJob = (object: KubeObject) => isJob(object) && !object.annotation(HELM_HOOK).present;
  if (!objects.some((object) => isPlainJob(object) || showsVersion(object))) return undefined;
  const change = { nextVersion: true, values: withNextImages(release, imagesOf(objects)) };
  return rerenderer.vary(base, change, 'at its next version');
}

function withNextImages({ values, effective }: Release, images: readonly string[]) {
  const tags = tagsOf(images);
  const known = new Set([
    ...tags,
    ...tags.map((tag) => tag.replace(/^v/, '')),
    ...images.filter((image) => splitImage(image).tag),
  ]);
  const changes = [...effective.leaves()].flatMap(([path, field]) => {
    const text = field.text();
    if (text === undefined || !known.has(text)) return [];
    // `3` or `stable` may equal a tag by chance.
    const isVersion = /\d[.-]|:|[a-z]\d|\d[a-z]/.test(text) || /tag|version|image/i.test(path.join('.'));
    return isVersion ? [[path, nextImage(text)] as const] : [];
  });
  return overriding(values, effective, changes);
}

function nextImage(text: string): string {
  const { name, tag, digest } = splitImage(text);
  return tag ? `${name}:${successor(tag)}${digest ? `@${digest}` : ''}` : successor(text);
}
