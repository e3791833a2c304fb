import { createHash } from 'node:crypto';
import { memoize } from '../../base/collections.ts';
import { MAX_RELEASE_NAME } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import type { ChartPlace, HelmAction, Release } from '../../model/units/helm.ts';
import type { Setting } from '../../model/units/setting.ts';
import { isUnknown } from '../../model/unknown.ts';
import { atLeast, type Version } from '../../model/version.ts';
import type { Cluster, HelmReleaseUnit } from '../../model/world.ts';
import { type Installation, installationOf } from '../../tools/flux/installation.ts';
import { durationAt, switchAt } from './declaration.ts';
import { ignoredPaths } from './ignore-rules.ts';

const DRIFT_MARKER = 'helm.toolkit.fluxcd.io/driftDetection';
const DEFAULT_TIMEOUT = 5 * 60;

/** The Helm inside each release of Flux, newest first. */
const HELM_IN_FLUX = [
  ['2.9', '4.2'],
  ['2.8', '4.1.1'],
  ['2.7', '3.19'],
  ['2.5', '3.17'],
  ['2.4', '3.16'],
  ['2.3', '3.14'],
  ['2.2', '3.13'],
] as const;

export function releaseName(name: string, spec: Field): string {
  const target = spec.at('targetNamespace').text();
  const full = spec.at('releaseName').text() || (target ? `${target}-${name}` : name);
  if (full.length <= MAX_RELEASE_NAME || isUnknown(full)) return full;
  return `${full.slice(0, 40)}-${createHash('sha256').update(full).digest('hex').slice(0, 12)}`;
}

type HelmSettings = Pick<Release, 'actions' | 'waiter'>;

/** How Helm is run is worked out on first use, since the unit that shows Flux's version may be built after the release. */
export class FluxRelease implements Release {
  readonly name: string;
  readonly namespace: string;
  readonly chart: ChartPlace;
  readonly #spec: Field;
  readonly #home: Cluster;
  #known: HelmSettings | undefined;

  constructor(spec: Field, home: Cluster, name: string, namespace: string, chart: ChartPlace) {
    this.name = name;
    this.namespace = namespace;
    this.chart = chart;
    this.#spec = spec;
    this.#home = home;
  }

  get actions(): Release['actions'] {
    return this.#settings.actions;
  }

  get waiter(): Release['waiter'] {
    return this.#settings.waiter;
  }

  get version(): Version {
    return helmIn(installationOf(this.#home));
  }

  get #settings(): HelmSettings {
    this.#known ??= helmSettings(this.#spec, installationOf(this.#home));
    return this.#known;
  }
}

export const helmIn = memoize(
  ({ version }: Installation): Version => ({
    ...version,
    number: HELM_IN_FLUX.find(([flux]) => atLeast(version, flux))?.[1] ?? '3.12',
  }),
);

function helmSettings(spec: Field, installation: Installation): HelmSettings {
  const { version } = installation;
  const helm4 = atLeast(version, '2.8');
  const modern = helm4 && !usesHelm3Defaults(installation);
  const installsServerSide = helm4 && (spec.at('install', 'serverSideApply').boolean() ?? modern);
  const upgradeMode = spec.at('upgrade', 'serverSideApply').string() ?? 'auto';
  const upgradesServerSide = upgradeMode === 'auto' ? installsServerSide : helm4 && upgradeMode === 'enabled';
  const strategy = spec.at('waitStrategy', 'name').string() ?? (modern ? 'poller' : 'legacy');
  return {
    actions: [actionOf('install', spec, installsServerSide), actionOf('upgrade', spec, upgradesServerSide)],
    waiter: helm4 && strategy !== 'legacy' ? 'poller' : 'legacy',
  };
}

export function driftSettings(settings: Field): Pick<HelmReleaseUnit, 'driftDetection' | 'ignoresDrift'> {
  const mode = settings.at('mode');
  const value = mode.value === 'enabled' || mode.value === 'warn' ? mode.value : 'disabled';
  return {
    driftDetection: { value, at: mode.ifPresent() },
    ignoresDrift: (object) =>
      [object.label(DRIFT_MARKER), object.annotation(DRIFT_MARKER)].some(
        (field) => field.string()?.toLowerCase() === 'disabled',
      ) || ignoredPaths(settings.at('ignore'), object).some((path) => path.value === ''),
  };
}

/** Whether hooks pass the post-renderers, and if so, whether in one stream with the other objects. */
export function postRenderStrategyOf(spec: Field, installation: Installation): 'nohooks' | 'combined' | 'separate' {
  const { version } = installation;
  if (!atLeast(version, '2.9')) return atLeast(version, '2.8') && !atLeast(version, '2.8.6') ? 'combined' : 'nohooks';
  const strategy = spec.at('postRenderStrategy').string() ?? (usesHelm3Defaults(installation) ? 'nohooks' : 'combined');
  return strategy === 'nohooks' || strategy === 'separate' ? strategy : 'combined';
}

const usesHelm3Defaults = memoize(
  ({ gate }: Installation): boolean => gate('helm-controller', 'UseHelm3Defaults')?.value ?? false,
);

function actionOf(name: HelmAction['name'], spec: Field, serverSide: boolean): HelmAction {
  const action = spec.at(name);
  return {
    name,
    waits: unless(action.at('disableWait')),
    asksForJobs: unless(action.at('disableWaitForJobs')),
    timeout: durationAt(action.at('timeout')) ?? durationAt(spec.at('timeout')) ?? { value: DEFAULT_TIMEOUT },
    force: switchAt(action.at('force')),
    reusesValues: switchAt(action.at('preserveValues')),
    runsHooks: action.at('disableHooks').value !== true,
    serverSide,
  };
}

const unless = (disabled: Field): Setting<boolean> => ({ value: disabled.value !== true, at: disabled.ifPresent() });
