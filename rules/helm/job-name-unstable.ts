import {
  ARGO_HOOK,
  audienceOf,
  type Call,
  defineRule,
  hasDoubt,
  isPlain,
  jobsOf,
  type KubeObject,
  type Level,
  namingCalls,
  placeOfCall,
  type Report,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';
import { timestampIn } from './job-name-unstable/timestamps.ts';

const problem = '`{{call}}` gives this Job a new name on every render';
const fix = 'end the name with a hash of what feeds the pod, or use a fixed name and make the Job a hook';

const messages = {
  argo: {
    problem,
    effect:
      'Argo CD renders again on each commit and when its cache expires; it then finds the Job missing, stays OutOfSync, and with automated sync runs it again',
    fix,
  },
  anyone: {
    problem,
    effect: 'under Argo CD the Application never stays in sync, and automated sync runs the Job again and again',
    fix,
  },
  helm: {
    problem,
    effect: 'each Helm upgrade replaces the Job, which works; under Argo CD the chart would never stay in sync',
    fix,
  },
  coarse: {
    problem: '`{{call}}` names this Job by the date layout {{format}}, which has no minutes',
    effect: 'two upgrades that are close in time give the same name, and the second fails with "field is immutable"',
    fix,
  },
  timestamp: {
    problem: 'the name of Job {{job}} holds the time at which it was rendered',
    effect: 'each render gives a new Job, so a tool that compares it with the cluster runs it again',
    fix: `in the chart, ${fix}`,
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'helm/job-name-unstable',
  level: 'warning',
  supersedes: ['argo/job-immutable', 'helm/job-immutable', 'flux/job-without-force'],
  messages,
  *checkUnit(unit, world) {
    yield* fromCalls(unit);
    yield* fromRenderedText(world, unit);
  },
});

function* fromCalls(unit: Unit): Generator<Fault> {
  const audience = audienceOf(unit);
  for (const { job, call, calls } of namingCalls(unit)) {
    const { object } = job;
    const message = audience === 'helm' && calls.every(lacksMinutes) ? 'coarse' : audience;
    const ifAnyone: Level = object.annotation(ARGO_HOOK).present ? 'note' : 'warning';
    const level = ({ argo: 'error', anyone: ifAnyone, helm: 'note', coarse: 'warning' } as const)[message];
    yield {
      message,
      data: { call: call.name, format: call.format },
      at: placeOfCall(call, job.name),
      unit,
      object,
      level,
      related: [
        { at: job.name, label: "the Job's name" },
        ...(call.selectedBy ?? []).map((at) => ({ at, label: 'this value selects the branch' })),
      ],
    };
  }
}

/** In Go's layouts, the minute is 4. */
const lacksMinutes = ({ format }: Call): boolean => format !== undefined && !format.includes('4');

function* fromRenderedText(world: World, unit: Unit): Generator<Fault> {
  for (const { object, name } of jobsOf(unit)) {
    const timestamp = timestampIn(object.name);
    if (!timestamp || !isPlain(unit, object) || !wasRendered(world, object, timestamp)) continue;
    const isGivenToHelm =
      unit.deployer === 'helm' && hasDoubt(unit, 'open-input') && !hasDoubt(unit, 'deployer-assumed');
    const level = isGivenToHelm ? 'note' : 'warning';
    yield { message: 'timestamp', data: { job: object.name }, at: name, unit, object, level };
  }
}

/** It comes from standard input, or from a document under Helm's `# Source:` comment. */
function wasRendered({ repository }: World, { origin }: KubeObject, timestamp: string): boolean {
  if (origin.kind !== 'yaml') return false;
  const documents = repository.textOf(origin.file)?.split(/^---/m) ?? [];
  return origin.file === '-' || documents.some((text) => /^# Source: /m.test(text) && text.includes(timestamp));
}
