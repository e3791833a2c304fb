/** Makes the other renders that an install needs. Most charts need none. */

import { isJob } from '../../../kube/pods.ts';
import { type LaterNames, MAX_RELEASE_NAME, type RenderedChart, STAND_IN_RELEASE } from '../../../model/chart.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import type { Call } from '../../../model/origin.ts';
import { LOOKUP_REACHED } from '../run/copy.ts';
import { runHelm } from '../run/helm.ts';
import { fieldsOf, plainObjects, type Rendering } from '../run/rendering.ts';
import { kindOf, nameOf } from './compare.ts';
import { derivationsOf, findInstability } from './derive.ts';
import { renderNextVersion, versionsOf } from './next-version.ts';
import type { Probe, Prober } from './prober.ts';
import { shownNames } from './shown-names.ts';
import { renderFirstUpgrade, renderUpgrade } from './upgrade.ts';

/** As long as Helm allows. */
const LONG_RELEASE = `${STAND_IN_RELEASE}-`.padEnd(MAX_RELEASE_NAME, 'x');

export interface Examined {
  readonly objects: readonly KubeObject[];
  readonly facts: Partial<RenderedChart>;
}

export async function examine(install: Rendering, prober: Prober): Promise<Examined> {
  const plain = plainObjects(install);
  const [instability, nextVersion, long, unansweredLookup] = await Promise.all([
    findInstability(install, prober),
    renderNextVersion(install, plain, prober),
    renderLongName(install, plain, prober),
    findLookup(install),
  ]);
  const upgrade = await renderUpgrade(install, instability, prober);
  const objects = fieldsOf(install, derivationsOf(install, { instability, upgrade, nextVersion })).flatMap(
    (field, index) => objectsIn([field], upgrade && !upgrade.twins[index] ? { only: 'install' } : {}),
  );
  const added = upgrade && (await addedByUpgrade(install, upgrade, prober));
  const jobNames = new Map([...(added?.jobNames ?? []), ...laterNames(install, upgrade, long)]);
  return {
    objects: [...objects, ...(added?.objects ?? [])],
    facts: {
      versions: versionsOf(install.task.plan, plain),
      jobNames,
      shownNames: new Map([...shownNames(install, instability), ...(added?.shownNames ?? [])]),
      unansweredLookup,
    },
  };
}

async function addedByUpgrade(install: Rendering, late: Probe, prober: Prober) {
  const newIn = ({ output, twins }: Probe) => {
    const old = new Set(twins);
    return output.documents.map((document) => !old.has(document) && kindOf(document) !== undefined);
  };
  const renders = newIn(late).includes(true) ? await renderFirstUpgrade(install, late, prober) : undefined;
  if (!renders) return undefined;
  const { first, instability, later } = renders;
  const plain = plainObjects(first);
  const [nextVersion, long] = await Promise.all([
    renderNextVersion(first, plain, prober),
    renderLongName(first, plain, prober),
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
  prober: Prober,
): Promise<Probe | undefined> {
  const { request, release } = base.task.plan;
  const isNeeded = request.open && objects.some((object) => isJob(object) && object.name.includes(release));
  return isNeeded ? prober.vary(base, { release: LONG_RELEASE }, 'with a long release name') : undefined;
}

function laterNames(
  { output }: Rendering,
  upgrade: Probe | undefined,
  long: Probe | undefined,
): [string, LaterNames][] {
  return output.documents.flatMap((document, index): [string, LaterNames][] => {
    const name = nameOf(document);
    if (kindOf(document) !== 'Job' || !name) return [];
    return [[name, { atRevision100: nameOf(upgrade?.twins[index]), withLongRelease: nameOf(long?.twins[index]) }]];
  });
}

async function findLookup({ task, variant }: Rendering): Promise<Call | undefined> {
  const { calls, request } = task.plan;
  if (request.mode !== 'template' || !calls.some(({ source }) => source === 'lookup')) return undefined;
  const { error } = await runHelm(task, { ...variant, lookupFails: true });
  return calls[Number.parseInt(error?.split(LOOKUP_REACHED)[1] ?? '', 10)];
}
