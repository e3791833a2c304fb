import { STAND_IN_RELEASE } from '../../model/chart.ts';
import { DEFAULT_TIMEOUT, type HelmAction, type Release } from '../../model/units/helm.ts';
import { atLeast, versionOf } from '../../model/version.ts';
import type { HelmUnit } from '../../model/world.ts';
import type { DeployContext, OpenInput } from '../deployer.ts';
import { helmUnit } from './behavior.ts';

/** Open input as `helm upgrade --install` with no other flag would deploy it. */
export function adopt(context: DeployContext, input: OpenInput): HelmUnit {
  const version = versionOf('helm', context.versions);
  const helm4 = atLeast(version, '4');
  const [chart] = input.charts;
  const release: Release = {
    name: chart?.release ?? STAND_IN_RELEASE,
    namespace: chart?.namespace ?? 'default',
    chart: chart?.directory ? { is: 'local', path: chart.directory } : { is: 'unknown' },
    actions: [defaultAction('install', helm4), defaultAction('upgrade', helm4)],
    waiter: helm4 ? 'watcher' : 'legacy',
    version,
  };
  return helmUnit({ ...input, release, leavesChartOpen: true });
}

const defaultAction = (name: HelmAction['name'], serverSide: boolean): HelmAction => ({
  name,
  waits: { value: false },
  asksForJobs: { value: false },
  timeout: { value: DEFAULT_TIMEOUT },
  force: { value: false },
  reusesValues: { value: false },
  runsHooks: true,
  serverSide,
});
