import {
  actionOf,
  defineRule,
  type Fix,
  GUESSES,
  hasDoubt,
  isJob,
  isOpenChart,
  isWorkload,
  type Job,
  keepsNameOnUpgrade,
  plainJobsOf,
  type ReleaseUnit,
  releasesIn,
  type World,
} from '../../src/analysis/index.ts';

const fix =
  'end the name with a hash of what feeds the pod, or with {{revision}} if only Helm deploys it; or make it a hook';
const revision = '-{{ .Release.Revision }}';

export default defineRule({
  id: 'helm/job-immutable',
  level: 'warning',
  messages: {
    fixed: {
      problem: 'Job {{job}} keeps its name on upgrade, but its pod template cannot be changed',
      effect:
        'the first upgrade that changes it fails with "field is immutable", and one that does not never runs it again',
      fix,
    },
    shortLived: {
      problem: 'Job {{job}} keeps its name on upgrade, and stays for {{duration seconds}} after it ends',
      effect: 'an upgrade that changes its pod template within that time fails with "field is immutable"',
      fix,
    },
  },
  units: releasesIn,
  *checkUnit(unit, world) {
    if (!actionOf(unit, 'upgrade')) return;
    for (const job of plainJobsOf(unit).filter(hasFixedName)) {
      const { object, name, ttl } = job;
      const shortLived = ttl !== undefined && ttl.seconds < 3600;
      const argoHook = hasDoubt(unit, 'open-input') && object.annotation('argocd.argoproj.io/hook').present;
      yield {
        message: shortLived ? 'shortLived' : 'fixed',
        data: { job: object.name, seconds: ttl?.seconds, revision },
        level: shortLived || argoHook || isOneOff(unit) ? 'note' : 'warning',
        at: name,
        unit,
        object,
        fix: appendRevision(world, unit, job),
      };
    }
  },
});

/** A chart that nothing deploys and that runs only Jobs, such as a restore, is installed anew for each run. */
const isOneOff = (unit: ReleaseUnit): boolean =>
  isOpenChart(unit) &&
  GUESSES.oneOffChart.test(unit.charts[0]?.name ?? '') &&
  unit.objects.every((object) => isJob(object) || !isWorkload(object));

/** In manifests that Helm rendered earlier, a digit at the end of the name may be the revision. */
const hasFixedName = ({ object, naming }: Job): boolean =>
  naming === 'fixed' && keepsNameOnUpgrade(object) && !(object.provenance.prerendered && /\d$/.test(object.name));

/** No fix is offered if Argo CD or kustomize renders the same chart, since for them the revision is always 1. */
function appendRevision(world: World, unit: ReleaseUnit, { name }: Job): Fix | undefined {
  const directory = unit.charts[0]?.directory;
  const isPrinted = world
    .units('argo', 'flux')
    .some(({ charts }) => charts.some((chart) => chart.directory === directory));
  if (hasDoubt(unit, 'deployer-assumed') || !directory || isPrinted) return undefined;
  return { safe: false, edits: [{ after: name.origin, text: revision }] };
}
