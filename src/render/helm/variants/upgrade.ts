import { groupBy } from '../../../base/collections.ts';
import { toBase64 } from '../../../base/text.ts';
import { isJob } from '../../../kube/pods.ts';
import type { KubeObject } from '../../../model/object.ts';
import { HELM_HOOK } from '../../../tools/helm/hooks.ts';
import { valueAt } from '../release/documents.ts';
import type { Document } from '../release/output.ts';
import { type FreshRendering, plainObjects, type Rendering } from '../release/rendering.ts';
import { findInstability, type Instability } from './derivations.ts';
import type { Rerender, Rerenderer } from './rerenderer.ts';

const AS_UPGRADE = 'as an upgrade';

/** The release at revision 100, if that could differ from the install. */
export async function renderUpgrade(
  install: FreshRendering,
  { fields }: Instability,
  rerenderer: Rerenderer,
): Promise<Rerender | undefined> {
  const looksUp = install.lookup !== undefined;
  const objects = looksUp ? plainObjects(install) : [];
  const mayBeGuarded = looksUp && (fields.some(({ length }) => length) || objects.some(mayBeMadeOnce));
  if (install.release.request.mode !== 'release' || !(install.readsState || mayBeGuarded)) return undefined;
  const upgrade = { revision: 100, installed: asInstalled(objects) };
  return rerenderer.vary(install, { upgrade, isFlipped: true }, AS_UPGRADE);
}

/** The same upgrade without the other answers, if it takes that to tell whether chance still reaches a field. */
export async function renderUnflipped(
  install: FreshRendering,
  { fields }: Instability,
  upgrade: Rerender,
  rerenderer: Rerenderer,
): Promise<Rerender | undefined> {
  const isChanged = ({ value }: Document, index: number) =>
    fields[index]?.some(({ path }) => valueAt(value, path) !== valueAt(upgrade.counterparts[index]?.value, path));
  if (install.lookup === undefined || !install.documents.some(isChanged)) return undefined;
  return rerenderer.vary(install, { ...upgrade.variant, isFlipped: false }, AS_UPGRADE);
}

/** For the objects that only an upgrade has: the first upgrade, and how it differs from the one at revision 100. */
export async function renderFirstUpgrade(install: Rendering, late: Rerender, rerenderer: Rerenderer) {
  const { upgrade, isFlipped } = late.variant;
  const first = await rerenderer.vary(
    install,
    { upgrade: { revision: 2, installed: upgrade?.installed ?? {} } },
    AS_UPGRADE,
  );
  if (!first) return undefined;
  const [instability, later] = await Promise.all([
    findInstability(first, rerenderer),
    rerenderer.vary(first, { upgrade, isFlipped }, AS_UPGRADE),
  ]);
  return { first, instability, later };
}

/** Objects that charts often leave out once `lookup` finds them, since an upgrade would wipe them or be refused. */
const mayBeMadeOnce = (object: KubeObject): boolean =>
  object.annotation(HELM_HOOK).present ? object.is('', 'PersistentVolumeClaim', 'Namespace') : isJob(object);

/**
 * What `lookup` finds on an upgrade, as the API server would return it. Objects that a missing helper names all have one
 * name here, so any of them may be the one that is looked up, and it has the data of all.
 */
function asInstalled(objects: readonly KubeObject[]): Record<string, unknown> {
  const kept = objects.filter((object) => object.is('', 'Secret', 'ConfigMap') || mayBeMadeOnce(object));
  const entries = [...groupBy(kept, ({ kind, name }) => `${kind}/${name}`)].map(([id, namesakes]) => {
    const written = ['apiVersion', 'kind', 'metadata', 'type', 'spec'].map((key) => [
      key,
      namesakes.at(-1)?.at(key).value,
    ]);
    return [id, { ...Object.fromEntries(written), data: Object.fromEntries(namesakes.flatMap(dataOf)), status: {} }];
  });
  return Object.fromEntries(entries);
}

function dataOf(object: KubeObject): unknown[][] {
  const [plain, toEncode] = [object.at('data').entries(), object.at('stringData').entries()];
  return [
    ...plain.map(([key, { value }]) => [key, value]),
    ...toEncode.map(([key, field]) => [key, toBase64(field.text() ?? '')]),
  ];
}
