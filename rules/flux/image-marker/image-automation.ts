import {
  artifactPath,
  type Cluster,
  type Field,
  IMAGE_GROUP,
  isUnder,
  type KubeObject,
  normalizeUrl,
  type Reference,
  referenceId,
  SOURCE_GROUP,
  type World,
} from '../../../src/analysis/index.ts';

export interface Automation {
  readonly object: KubeObject;
  readonly cluster: Cluster;
  /** Whether it commits to this repository; `undefined` if its source is not in view. */
  readonly writesHere: boolean | undefined;
  readonly path: Field;
  covers(file: string): boolean;
}

/** A comment that asks for the value on its line to be kept up to date. */
export interface ImageMarker {
  readonly comment: Field;
  /** Absent if the marker is malformed. */
  readonly policy: (Reference & { readonly namespace: string }) | undefined;
}

export const MARKER_KEY = '$imagepolicy';
const SETTER = /^([^:\s]+):([^:\s]+)(?::(?:tag|name|digest))?$/;

export function automationsIn(world: World): Automation[] {
  const sources = world.units('flux').flatMap(({ source, directory }) => (source && directory ? source : []));
  const ownReferences = new Set(sources.map(({ reference }) => referenceId(reference)));
  const ownUrls = new Set(sources.flatMap(({ object }) => object?.at('spec', 'url').string() ?? []).map(normalizeUrl));

  function writesHere(object: KubeObject, cluster: Cluster): boolean | undefined {
    const ref = object.at('spec', 'sourceRef');
    const namespace = ref.at('namespace').text() || object.namespace;
    const source = { group: SOURCE_GROUP, kind: 'GitRepository', namespace, name: ref.at('name').text() ?? '' };
    const lookup = cluster.find(source);
    const url = lookup.is === 'found' ? lookup.object.at('spec', 'url') : undefined;
    const text = url?.unknown ? undefined : url?.string();
    if (text !== undefined) return ownUrls.has(normalizeUrl(text)) || world.repository.isOwnUrl(text);
    return ownReferences.has(referenceId(source)) || undefined;
  }

  return world.clusters.flatMap((cluster) =>
    cluster.all(IMAGE_GROUP, 'ImageUpdateAutomation').map((object) => {
      const path = object.at('spec', 'update', 'path');
      const directory = artifactPath(path.text());
      const covers = (file: string) => path.unknown || isUnder(file, directory);
      return { object, cluster, writesHere: writesHere(object, cluster), path, covers };
    }),
  );
}

/** A marker inside another comment, as on a line that is commented out, does not count. */
export function imageMarkersIn({ repository }: World, file: string): ImageMarker[] {
  return repository
    .comments(file)
    .filter((comment) => /^\{\s*["']?\$imagepolicy\b/.test(comment.string() ?? ''))
    .map((comment) => {
      const [, namespace, name] = SETTER.exec(setterIn(comment.string() ?? '')) ?? [];
      const policy = namespace && name ? { group: IMAGE_GROUP, kind: 'ImagePolicy', namespace, name } : undefined;
      return { comment, policy };
    });
}

/** The controller takes only a comment that is, as a whole, a JSON object with this one key. */
const setterIn = (comment: string): string => /^\{\s*"\$imagepolicy"\s*:\s*"([^"]*)"\s*\}$/.exec(comment)?.[1] ?? '';
