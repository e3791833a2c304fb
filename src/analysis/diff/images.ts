/** The images that an object names: in its pods, in a custom resource, or in the values that it gives to a chart. */
import { uniqueBy } from '../../base/collections.ts';
import { basename } from '../../base/path.ts';
import { splitImage } from '../../kube/pods.ts';
import type { VersionMove } from '../../model/diff.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';

export type Move = Omit<VersionMove, 'destinations'>;

interface Image {
  readonly name: string;
  /** Its tag and digest. */
  readonly version: string;
}

const IMAGE_KEY = /^(?:image|imageName|\w+Image)$/;

/** A side that lacks the object has no images. */
export function imageMoves(before: KubeObject | undefined, after: KubeObject | undefined): Move[] {
  const [olds, news] = [imagesOf(before), imagesOf(after)];
  const gone = olds.filter((old) => !news.some((image) => isSame(image, old)));
  const come = news.filter((image) => !olds.some((old) => isSame(image, old)));
  const predecessorOf = ({ name }: Image) =>
    gone.find((old) => old.name === name) ??
    olds.find((old) => old.name === name) ??
    gone.find((old) => basename(old.name) === basename(name)) ??
    (gone.length === 1 && come.length === 1 ? gone[0] : undefined);
  const replaced = new Set(come.map(predecessorOf));
  return [
    ...come.map((image) => {
      const old = predecessorOf(image);
      const previousName = old?.name === image.name ? undefined : old?.name;
      return { name: image.name, previousName, from: old?.version, to: image.version };
    }),
    ...gone.flatMap((old) =>
      replaced.has(old)
        ? []
        : { name: old.name, from: old.version, to: news.find(({ name }) => name === old.name)?.version },
    ),
  ];
}

const isSame = (a: Image, b: Image): boolean => a.name === b.name && a.version === b.version;

export function imagesOf(object: KubeObject | undefined): Image[] {
  if (!object || ['CustomResourceDefinition', 'Secret', 'ConfigMap'].includes(object.kind)) return [];
  return uniqueBy(imagesBelow(object.at('spec')), ({ name, version }) => `${name} ${version}`);
}

function imagesBelow(field: Field): Image[] {
  if (Array.isArray(field.value)) return field.items().flatMap(imagesBelow);
  return field.entries().flatMap(([key, child]) => {
    const image = IMAGE_KEY.test(key) ? imageAt(child, field.at('name').present) : undefined;
    return image ?? imagesBelow(child);
  });
}

/** Outside a container, an image without a tag mostly gets one from another field. */
function imageAt(field: Field, isInContainer: boolean): Image | undefined {
  if (!isMapping(field.value)) {
    const text = field.string() ?? '';
    if (!/^[^\s{]+$/.test(text) || text.includes('://')) return undefined;
    const { name, tag, digest } = splitImage(text);
    return tag || digest || isInContainer ? { name, version: versionOf(tag, digest) } : undefined;
  }
  const [registry, repository, tag, digest] = ['registry', 'repository', 'tag', 'digest'].map((key) =>
    field.at(key).text(),
  );
  if (!repository || !(tag || digest)) return undefined;
  return { name: registry ? `${registry}/${repository}` : repository, version: versionOf(tag, digest) };
}

const versionOf = (tag: string | undefined, digest: string | undefined): string =>
  digest ? `${tag ?? ''}@${digest}` : tag || 'latest';
