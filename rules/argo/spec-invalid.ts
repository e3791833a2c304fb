import {
  type ArgoSource,
  type ArgoUnit,
  appliedIn,
  atLeast,
  DNS_SUBDOMAIN,
  defineRule,
  type Field,
  hasDoubt,
  isApplication,
  isMapping,
  type KubeObject,
  MAX_RELEASE_NAME,
  parseDuration,
  type Report,
  SOURCE_TOOLS,
  unitsOf,
  type Version,
  type World,
} from '../../src/analysis/index.ts';
import { revisionClashes } from './spec-invalid/revisions.ts';
import { windowFaults } from './spec-invalid/sync-windows.ts';

const effect = 'Argo CD shows an error and never syncs the Application';

const messages = {
  twoTools: {
    problem: 'this source has both {{first}} and {{second}}, and a source takes one tool',
    effect,
    fix: 'remove one of the two blocks',
  },
  noSource: { problem: 'the Application has no source', effect, fix: 'add source or sources' },
  nothingNamed: {
    problem: 'this source has no path or chart{{#if several}}, and no ref{{/if}}',
    effect,
    fix: '{{#if oci}}an oci:// source needs path: .{{else}}add path; the root of the repository is path: .{{/if}}',
  },
  noVersion: {
    problem: 'chart {{chart}} has no targetRevision',
    effect,
    fix: 'set targetRevision to a version or a range',
  },
  repeatedRef: { problem: 'two sources have ref: {{ref}}', effect, fix: 'rename or remove one' },
  refToChart: {
    problem: '${{ref}} names a chart, and only a Git source can give value files',
    effect,
    fix: 'put the ref on a source without chart',
  },
  loneRef: {
    problem: 'the only entry of sources has ref: {{ref}}',
    effect: 'the controller of Argo CD 3.4 and 3.5 panics on the Application, which gets no status and never syncs',
    fix: 'remove the ref, and name value files by their path',
  },
  twoRevisions: {
    problem: 'this chart reads one repository at both {{first}} and {{second}}',
    effect: `{{#if mayAgree}}whenever those are two commits, {{/if}}${effect}`,
    fix: 'give both sources the same targetRevision',
  },
  twoDestinations: { problem: 'the destination has both name and server', effect, fix: 'remove one of the two' },
  noDestination: {
    problem: 'the destination has neither name nor server',
    effect,
    fix: 'add one; the cluster that Argo CD runs in is name: in-cluster',
  },
  noRepository: { problem: 'the repoURL of this source is empty', effect, fix: 'give it the URL of the repository' },
  refSyntax: {
    problem: 'ref "{{ref}}" has a character that a ref cannot have',
    effect,
    fix: 'use letters, digits, "-" and "_"',
  },
  backoff: {
    problem: '{{key}} "{{value}}" of the retry backoff is not a duration',
    effect: 'a sync that fails ends in an error, and is not retried',
    fix: 'use a number of seconds, or units of s, m and h',
  },
  window: {
    problem: 'the {{key}} "{{value}}" of this sync window {{reason}}',
    effect: 'Argo CD refuses every sync of the Applications that the window covers',
    fix: '{{#if schedule}}write minute, hour, day, month and weekday, as in "0 22 * * 0" for Sundays{{else}}use units of s, m and h, as in 48h{{/if}}',
  },
  longRelease: {
    problem: `release name {{name}} has {{length}} characters, and Helm allows ${MAX_RELEASE_NAME}`,
    effect,
    fix: 'set a shorter helm.releaseName',
  },
  invalidName: {
    problem: 'the generated name "{{name}}" is not a DNS subdomain',
    effect: 'the API server refuses the Application, so it is never created',
    fix: 'use a normalised parameter such as basenameNormalized or nameNormalized, or pipe to normalize',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'argo/spec-invalid',
  level: 'error',
  supersedes: ['input/build-failed'],
  messages,
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const application = unit.declaration;
    if (!application || !isApplication(application)) return;
    for (const fault of faultsOf(unit, application)) yield { ...fault, unit, object: application };
  },
  objects: (world: World) => appliedIn(world).filter(({ object }) => object.is('argoproj.io', 'AppProject')),
  *checkObject(applied) {
    const { unit, object } = applied;
    for (const { key, field, reason } of windowFaults(applied)) {
      const data = { key, value: field.string(), schedule: key === 'schedule', reason };
      yield { message: 'window', data, at: field, subject: field, unit, object };
    }
  },
});

function* faultsOf(unit: ArgoUnit, application: KubeObject): Generator<Fault> {
  const name = application.at('metadata', 'name');
  if (unit.set && !name.unknown && !DNS_SUBDOMAIN.test(application.name))
    yield { message: 'invalidName', data: { name: application.name }, at: name, subject: name };
  const { field, name: cluster, server } = unit.destination;
  const [first, second] = field.entries().filter(([key, value]) => ['name', 'server'].includes(key) && !value.unknown);
  if (cluster && server && first && second) yield clash('twoDestinations', first, second);
  if (isNamedNowhere(unit)) yield { message: 'noDestination', at: field.keyOrigin, subject: field };
  yield* backoffFaults(unit.spec.at('syncPolicy', 'retry', 'backoff'));
  if (unit.spec.at('sourceHydrator').present) return;
  if (!unit.sources.length && !unit.failures.length)
    yield { message: 'noSource', at: unit.spec.keyOrigin, subject: unit.spec };
  const several = unit.spec.at('sources').items().length > 0;
  for (const source of unit.sources) {
    yield* toolFaults(source.field);
    // A chart that was rendered without all its values prints an empty string where the real render has a value.
    if (!(hasDoubt(unit, 'sources-assumed') && source.field.origin.kind === 'template'))
      yield* omissions(source.field, several);
    yield* releaseFaults(source, name);
  }
  const sources = several ? unit.sources.map((source) => source.field) : [];
  yield* refFaults(sources);
  yield* loneRef(sources, unit.version);
  for (const { first, second, mayAgree } of revisionClashes(sources)) {
    const at = second.at('targetRevision').ifPresent() ?? second.at('ref');
    const [one, other] = [first, second].map((source) => source.at('targetRevision').text() || 'HEAD');
    const related = [{ at: first.at('targetRevision').ifPresent() ?? first.at('repoURL'), label: 'the other one' }];
    const data = { first: one, second: other, mayAgree };
    yield { message: 'twoRevisions', data, level: mayAgree ? 'warning' : 'error', at, subject: at, related };
  }
}

/**
 * Whether the destination names no cluster. A chart that was rendered without all its values may only seem to omit it.
 */
function isNamedNowhere(unit: ArgoUnit): boolean {
  const { field } = unit.destination;
  if (hasDoubt(unit.parent, 'open-input') || hasDoubt(unit, 'sources-assumed') || !isMapping(field.value)) return false;
  return field.entries().every(([key, { present, value }]) => key === 'namespace' || !present || value === '');
}

function* backoffFaults(backoff: Field): Generator<Fault> {
  for (const key of ['duration', 'maxDuration']) {
    const at = backoff.at(key);
    const value = at.string();
    // Other text may be a placeholder.
    if (value && !at.unknown && /^\d.*\D/.test(value) && parseDuration(value) === undefined)
      yield { message: 'backoff', data: { key, value }, at, subject: at, level: 'warning' };
  }
}

function clash(message: Fault['message'], [first, earlier]: [string, Field], [second, later]: [string, Field]): Fault {
  const related = [{ at: earlier.keyOrigin, label: 'the other one' }];
  return { message, data: { first, second }, at: later.keyOrigin, subject: later, related };
}

function* toolFaults(source: Field): Generator<Fault> {
  const [first, second] = source
    .entries()
    .filter(([key, block]) => block.present && SOURCE_TOOLS.some((tool) => tool === key));
  if (first && second) yield clash('twoTools', first, second);
}

function* omissions(source: Field, several: boolean): Generator<Fault> {
  const has = (key: string) => Boolean(source.at(key).string());
  const url = source.at('repoURL');
  if (url.value === '') yield { message: 'noRepository', at: url, subject: url };
  if (!has('path') && !has('chart') && !(several && has('ref'))) {
    const data = { several, oci: url.string()?.startsWith('oci://') };
    yield { message: 'nothingNamed', data, at: source.at('path').ifPresent() ?? url, subject: source };
  }
  const chart = source.at('chart');
  if (has('chart') && !has('targetRevision')) {
    yield { message: 'noVersion', data: { chart: chart.string() }, at: chart, subject: chart };
  }
}

function* releaseFaults({ tool, field }: ArgoSource, applicationName: Field): Generator<Fault> {
  const own = field.at('helm', 'releaseName');
  const at = own.string() ? own : applicationName;
  const name = at.text() ?? '';
  if (tool === 'helm' && !at.unknown && !name.includes('{{') && name.length > MAX_RELEASE_NAME) {
    yield { message: 'longRelease', data: { name, length: name.length }, at, subject: at };
  }
}

/** `GetRefSources` passes over a single source, and from 3.4 `GetSyncedRefSources` then reads the ref that it left out. */
function* loneRef([only, second]: readonly Field[], version: Version): Generator<Fault> {
  const at = only?.at('ref');
  if (second || !at?.string() || at.unknown || !atLeast(version, '3.4')) return;
  yield {
    message: 'loneRef',
    data: { ref: at.string() },
    // A later release may have mended it.
    level: version.assumed || atLeast(version, '3.6') ? 'warning' : 'error',
    at,
    subject: at,
  };
}

function* refFaults(sources: readonly Field[]): Generator<Fault> {
  const entries = sources.flatMap((source) => source.at('helm', 'valueFiles').items());
  const seen = new Map<string, Field>();
  for (const source of sources) {
    const at = source.at('ref');
    const ref = at.string();
    if (!ref || at.unknown) continue;
    const about = { data: { ref }, at, subject: at };
    const earlier = seen.get(ref);
    const use = source.at('chart').string() && entries.find((entry) => entry.string()?.startsWith(`$${ref}/`));
    if (/[^\w-]/.test(ref) && !/[${]/.test(ref)) yield { ...about, message: 'refSyntax' };
    else if (earlier) yield { ...about, message: 'repeatedRef', related: [{ at: earlier, label: 'the other one' }] };
    else if (use) yield { ...about, message: 'refToChart', related: [{ at: use, label: 'used here' }] };
    seen.set(ref, at);
  }
}
