/**
 * Renders a chart again with one input changed at a time, to learn which fields depend on the clock, on chance, on the
 * revision or on the version. Most charts need no second render.
 */

import { isJob } from '../../../kube/pods.ts';
import { type LaterNames, MAX_RELEASE_NAME, type RenderedChart, STAND_IN_RELEASE } from '../../../model/chart.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import type { Call } from '../../../model/origin.ts';
import { LOOKUP_REACHED } from '../run/copy.ts';
import { kindOf, nameOf } from '../run/documents.ts';
import { runHelm } from '../run/helm.ts';
import { plainObjects, type Rendering } from '../run/rendering.ts';
import { fieldsOf } from '../trace/index.ts';
import { derivationsOf, findInstability } from './derivations.ts';
import { renderNextVersion, versionsOf } from './next-version.ts';
import type { Rerender, Rerenderer } from './rerenderer.ts';
import { shownNames } from './shown-names.ts';
import { renderFirstUpgrade, renderUpgrade } from './upgrade.ts';

/** As long as Helm allows. */
const LONG_RELEASE = `${STAND_IN_RELEASE}-`.padEnd(MAX_RELEASE_NAME, 'x');

export interface Examined {
  readonly objects: readonly KubeObject[];
  readonly facts: Partial<RenderedChart>;
}

export async function examine(install: Rendering, rerenderer: Rerenderer): Promise<Examined> {
  const plain = plainObjects(install);
  const [instability, nextVersion, long, unansweredLookup] = await Promise.all([
    findInstability(install, rerenderer),
    renderNextVersion(install, plain, rerenderer),
    renderLongName(install, plain, rerenderer),
    findLookup(install),
  ]);
  const upgrade = await renderUpgrade(install, instability, rerenderer);
  const objects = fieldsOf(install, derivationsOf(install, { instability, upgrade, nextVersion })).flatMap(
    (field, index) => objectsIn([field], upgrade && !upgrade.counterparts[index] ? { only: 'install' } : {}),
  );
  const added = upgrade && (await addedByUpgrade(install, upgrade, rerenderer));
  const jobNames = new Map([...(added?.jobNames ?? []), ...laterNames(install, upgrade, long)]);
  return {
    objects: [...objects, ...(added?.objects ?? [])],
    facts: {
      versions: versionsOf(install.setup.release, plain),
      jobNames,
      shownNames: new Map([...shownNames(install, instability), ...(added?.shownNames ?? [])]),
      unansweredLookup,
    },
  };
}

async function addedByUpgrade(install: Rendering, late: Rerender, rerenderer: Rerenderer) {
  const newIn = ({ output, counterparts }: Rerender) => {
    const old = new Set(counterparts);
    return output.documents.map((document) => !old.has(document) && kindOf(document) !== undefined);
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
  const { request, name } = base.setup.release;
  const isNeeded = request.open && objects.some((object) => isJob(object) && object.name.includes(name));
  return isNeeded ? rerenderer.vary(base, { releaseName: LONG_RELEASE }, 'with a long release name') : undefined;
}

function laterNames(
  { output }: Rendering,
  upgrade: Rerender | undefined,
  long: Rerender | undefined,
): [string, LaterNames][] {
  return output.documents.flatMap((document, index): [string, LaterNames][] => {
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

async function findLookup({ setup, variant }: Rendering): Promise<Call | undefined> {
  const { calls, request } = setup.release;
  if (request.mode !== 'template' || !calls.some(({ source }) => source === 'lookup')) return undefined;
  const { error } = await runHelm(setup, { ...variant, lookupFails: true });
  return calls[Number.parseInt(error?.split(LOOKUP_REACHED)[1] ?? '', 10)];
}
