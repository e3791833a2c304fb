/**
 * Renders a chart again with one input changed at a time, to learn which fields depend on the clock, on chance, on the
 * revision or on the version. Most charts need no second render.
 */

import { isJob } from '../../../kube/pods.ts';
import { type LaterNames, MAX_RELEASE_NAME, type RenderedChart, STAND_IN_RELEASE } from '../../../model/chart.ts';
import { isObject, type KubeObject, objectsIn } from '../../../model/object.ts';
import { kindOf, nameOf } from '../release/documents.ts';
import { type FreshRendering, plainObjects, type Rendering } from '../release/rendering.ts';
import { fieldsOf } from '../trace/index.ts';
import { derivationsOf, findInstability } from './derivations.ts';
import { renderNextVersion, versionsOf } from './next-version.ts';
import { type Rerender, Rerenderer } from './rerenderer.ts';
import { shownNames } from './shown-names.ts';
import { renderFirstUpgrade, renderUnflipped, renderUpgrade } from './upgrade.ts';

/** As long as Helm allows. */
const LONG_RELEASE = `${STAND_IN_RELEASE}-`.padEnd(MAX_RELEASE_NAME, 'x');

export interface Examined {
  readonly objects: readonly KubeObject[];
  readonly facts: Partial<RenderedChart>;
}

export async function examine(install: FreshRendering, rerenderer: Rerenderer): Promise<Examined> {
  const plain = plainObjects(install);
  const [instability, nextVersion, long] = await Promise.all([
    findInstability(install, rerenderer),
    renderNextVersion(install, plain, rerenderer),
    renderLongName(install, plain, rerenderer),
  ]);
  const upgrade = await renderUpgrade(install, instability, rerenderer);
  const unflippedUpgrade = upgrade && (await renderUnflipped(install, instability, upgrade, rerenderer));
  const derivations = derivationsOf(install, { instability, upgrade, unflippedUpgrade, nextVersion });
  const fields = fieldsOf(install, derivations);
  const objects = fields.flatMap((field, index) =>
    objectsIn([field], upgrade && !upgrade.counterparts[index] ? { only: 'install' } : {}),
  );
  const added = upgrade && (await addedByUpgrade(install, upgrade, rerenderer));
  const jobNames = new Map([...(added?.jobNames ?? []), ...laterNames(install, upgrade, long)]);
  return {
    objects: [...objects, ...(added?.objects ?? [])],
    facts: {
      versions: versionsOf(install.release, plain),
      jobNames,
      stray: fields.find((field) => field.present && !isObject(field)),
      shownNames: new Map([...shownNames(install, instability), ...(added?.shownNames ?? [])]),
      unansweredLookup: install.release.request.mode === 'template' ? install.lookup : undefined,
    },
  };
}

async function addedByUpgrade(install: Rendering, late: Rerender, rerenderer: Rerenderer) {
  const newIn = ({ documents, counterparts }: Rerender) => {
    const old = new Set(counterparts);
    return documents.map((document) => !old.has(document) && kindOf(document) !== undefined);
  };
  const renders = newIn(late).includes(true) ? await renderFirstUpgrade(install, late, rerenderer) : undefined;
  if (!renders) return undefined;
  const { first, instability, later } = renders;
  const plain = plainObjects(first);
  const [nextVersion, long] = await Promise.all([
    renderNextVersion(first, plain, rerenderer),
    renderLongName(first, plain, rerenderer),
  ]);
  const isNew = newIn(first);
  const fields = fieldsOf(first, derivationsOf(first, { instability, upgrade: later, nextVersion }));
  const objects = objectsIn(
    fields.filter((_, index) => isNew[index]),
    { only: 'upgrade' },
  );
  return { objects, jobNames: laterNames(first, later, long), shownNames: shownNames(first, instability) };
}

async function renderLongName(
  base: Rendering,
  objects: readonly KubeObject[],
  rerenderer: Rerenderer,
): Promise<Rerender | undefined> {
  const { request, name } = base.release;
  const isNeeded = request.open && objects.some((object) => isJob(object) && object.name.includes(name));
  if (!isNeeded) return undefined;
  const only = new Set(base.documents.filter((document) => kindOf(document) === 'Job').map(({ source }) => source));
  // A template may need what another has set, so a failure counts only with all of them.
  const change = { releaseName: LONG_RELEASE };
  const circumstance = 'with a long release name';
  return (
    (await new Rerenderer().vary(base, { ...change, only }, circumstance)) ??
    rerenderer.vary(base, change, circumstance)
  );
}

function laterNames(
  { documents }: Rendering,
  upgrade: Rerender | undefined,
  long: Rerender | undefined,
): [string, LaterNames][] {
  return documents.flatMap((document, index): [string, LaterNames][] => {
    const name = nameOf(document);
    if (kindOf(document) !== 'Job' || !name) return [];
    return [
      [
        name,
        { atRevision100: nameOf(upgrade?.counterparts[index]), withLongRelease: nameOf(long?.counterparts[index]) },
      ],
    ];
  });
}
