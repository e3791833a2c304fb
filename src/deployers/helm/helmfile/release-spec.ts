import { doubtsWhere } from '../../../model/doubt.ts';
import type { Field } from '../../../model/field.ts';
import { fileOf } from '../../../model/origin.ts';
import { DEFAULT_TIMEOUT, type HelmAction, type UnmetNeed } from '../../../model/units/helm.ts';
import type { Setting } from '../../../model/units/setting.ts';
import { showUnknowns } from '../../../model/unknown.ts';
import { atLeast, versionOf } from '../../../model/version.ts';
import { pinNear } from '../../../scripts/helm-version.ts';
import { isTrial, pinOf } from '../../../scripts/pipeline.ts';
import type { DeployContext } from '../../deployer.ts';
import { chooseChart } from '../chart.ts';
import { addValues } from '../command/settings.ts';
import { Inputs } from '../inputs.ts';
import type { ReleaseSpec } from '../release-spec.ts';
import { namespaceOf } from './release.ts';
import { addReleaseValues } from './release-values.ts';
import type { Run } from './runs.ts';
import type { State } from './state.ts';

const WAIT_KEYS = ['wait', 'waitForJobs', 'atomic', 'rollbackOnFailure'];
/** Flags in `helmDefaults.args` that would change what the keys say. */
const PASSED_ON = /wait|timeout|atomic|rollback|hooks|force|values|server-side/;

/** A release's settings: a flag of the command beats its own key, which beats `helmDefaults`. */
class Settings {
  readonly #release: Field;
  readonly #defaults: Field;
  readonly #run: Run | undefined;

  constructor(release: Field, defaults: Field, run: Run | undefined) {
    this.#release = release;
    this.#defaults = defaults;
    this.#run = run;
  }

  key(name: string): Field {
    return this.#release.at(name).ifPresent() ?? this.#defaults.at(name);
  }

  /** kubedog does the waiting, in ways that the keys do not show. */
  get tracked(): boolean {
    return (this.#run?.args.value('track-mode') ?? this.key('trackMode').string()) === 'kubedog';
  }

  get unknown(): boolean {
    const passedOn = ['args', 'syncArgs'].flatMap((key) => [...this.#defaults.at(key).leaves()]);
    return (
      this.tracked ||
      Boolean(this.#run?.flagsUnknown) ||
      this.#defaults.unknown ||
      WAIT_KEYS.some((name) => this.key(name).unknown) ||
      passedOn.some(([, arg]) => arg.unknown || PASSED_ON.test(arg.text() ?? ''))
    );
  }

  action(name: HelmAction['name'], serverSide: boolean): HelmAction {
    const off = { value: false };
    return {
      name,
      waits: this.tracked ? off : this.#switch('wait', 'wait', 'atomic', 'rollbackOnFailure'),
      asksForJobs: this.tracked ? off : this.#switch('wait-for-jobs', 'waitForJobs'),
      timeout: this.#timeout(),
      force: this.#switch('force', 'force'),
      reusesValues:
        name === 'install' || this.#run?.args.on('reset-values') ? off : this.#switch('reuse-values', 'reuseValues'),
      runsHooks: !this.#run?.args.on('no-hooks'),
      serverSide,
    };
  }

  #switch(flag: string, ...keys: string[]): Setting<boolean> {
    const at = this.#run?.args.on(flag)?.word ?? keys.map((key) => this.key(key)).find(({ value }) => value === true);
    return { value: at !== undefined, at };
  }

  #timeout(): Setting<number | undefined> {
    const flag = this.#run?.args.last('timeout');
    const key = this.key('timeout');
    const written = (flag?.value ?? key).text();
    if (written === undefined || written === '0') return { value: this.unknown ? undefined : DEFAULT_TIMEOUT };
    return { value: /^\d+$/.test(written) ? Number(written) : undefined, at: flag?.word ?? key };
  }
}

interface Circumstances {
  readonly run: Run | undefined;
  readonly unmetNeeds: readonly UnmetNeed[];
  /** For its label, when there are several. */
  readonly environment: string | undefined;
}

/** A release is an `upgrade --install`. */
export function releaseSpecOf(
  context: DeployContext,
  state: State,
  release: Field,
  { run, unmetNeeds, environment }: Circumstances,
): ReleaseSpec {
  const { repository } = context;
  const settings = new Settings(release, state.setting('helmDefaults'), run);
  const name = release.at('name');
  const file = fileOf(name.origin);
  const inputs = new Inputs(repository, [state.directory]);
  inputs.files.push(...state.files, ...(run ? [run.pipeline.file] : []));
  addReleaseValues(inputs, state, release);
  if (run) addValues(inputs, run.args);
  if (settings.key('postRenderer').text()) inputs.postRender(settings.key('postRenderer'), 'the post-renderer');
  const pin = run && (pinOf(run.pipeline) ?? pinNear(repository, run.pipeline.file));
  const version = versionOf('helm', context.versions, pin ?? pinNear(repository, file));
  const alias = release.at('chart').text()?.split('/')[0];
  const source = state.list('repositories').find((entry) => entry.at('name').text() === alias);
  const helm4 = atLeast(version, '4');
  return {
    label: showUnknowns(`helmfile release ${name.text()} (${environment ? `${file}, ${environment}` : file})`),
    declaredAt: name.origin,
    name: name.text(),
    namespace: namespaceOf(state, release),
    chart: chooseChart(repository, release.at('chart'), {
      directories: [state.directory],
      version: release.at('version').text(),
      versionAt: release.at('version'),
      plainHttp: source?.at('plainHttp').value === true,
      hasOwnLogin: source?.at('username').present,
      aliases: new Map(state.list('repositories').map((entry) => [entry.at('name').text() ?? '', urlOf(entry)])),
    }),
    actions: [settings.action('install', helm4), settings.action('upgrade', helm4)],
    waiter: helm4 ? 'watcher' : 'legacy',
    version,
    inputs,
    invocation: {
      tool: 'helmfile',
      entry: release,
      kubeContext: kubeContextOf(state, release, run),
      unmetNeeds,
      flags: [],
      jobAwaitedLater: run?.jobAwaitedLater ?? false,
    },
    doubts: doubtsWhere({
      'flags-unseen': settings.unknown,
      'trial-install': run !== undefined && isTrial(run.pipeline),
    }),
    skipCrds: Boolean(run?.args.on('skip-crds')),
    skipSchema: settings.key('skipSchemaValidation').value === true,
  };
}

/** The strongest setting comes first. */
const kubeContextOf = (state: State, release: Field, run: Run | undefined): string | undefined =>
  run?.args.value('kube-context') ||
  [
    state.setting('kubeContext'),
    release.at('kubeContext'),
    state.setting('environments').at(state.environment.name, 'kubeContext'),
    state.setting('helmDefaults').at('kubeContext'),
  ]
    .map((field) => field.text())
    .find(Boolean);

function urlOf(repository: Field): string {
  const url = repository.at('url').text() ?? '';
  return repository.at('oci').value === true && !url.startsWith('oci://') ? `oci://${url}` : url;
}
