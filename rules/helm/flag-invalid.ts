import {
  actionOf,
  atLeast,
  defineRule,
  doubtsOfVersion,
  type Flag,
  hasDoubt,
  invocationOf,
  isJob,
  isLiteral,
  type KubeObject,
  keepsNameOnUpgrade,
  majorWith,
  parseDuration,
  plainObjectsOf,
  type ReleaseUnit,
  type Report,
  releasesIn,
} from '../../src/analysis/index.ts';

type Fault = Omit<Report<'timeout' | 'name' | 'stray' | 'major' | 'postRenderer' | 'atomic'>, 'at'>;

const effect = 'Helm refuses the command';
const INSTEAD: Readonly<Record<string, string>> = {
  'rollback-on-failure': 'write --atomic',
  'force-replace': 'write --force',
  wait: 'write --wait alone',
  'recreate-pods': 'remove it, and roll the pods with a checksum annotation',
};

export default defineRule({
  id: 'helm/flag-invalid',
  level: 'error',
  doubts: { 'version-assumed': 'warning' },
  messages: {
    timeout: {
      problem: '--timeout {{value}} {{#if bare}}has no unit{{else}}is not a duration{{/if}}',
      effect,
      fix: '{{#if bare}}write {{value}}s{{else}}use the units h, m and s, as in 1h30m{{/if}}',
    },
    name: { problem: '--name is a flag of Helm 2', effect, fix: "give the release's name as the first argument" },
    stray: {
      problem: '--{{flag}} takes no word after it, so "{{value}}" is one argument too many',
      effect,
      fix: 'write --{{flag}}={{value}}',
    },
    major: { problem: 'Helm {{version}} does not have {{written}}', effect, fix: '{{instead}}' },
    postRenderer: {
      problem: 'in Helm 4, --post-renderer names a plugin and not a path',
      effect,
      fix: 'install the program as a post-renderer plugin, and give its name',
    },
    atomic: {
      problem: '`helm install` has no --atomic in Helm {{version}}',
      effect,
      fix: 'write --rollback-on-failure',
    },
    forceServerSide: {
      problem: 'Helm 4 cannot force a replacement under server-side apply, which is its default',
      effect: 'the install works, and each upgrade of a release that Helm 4 installed fails',
      fix: 'remove it, or add --server-side=false; to take over fields, use --force-conflicts',
    },
    forcePut: {
      problem:
        'force replaces {{object}} whole, which clears its {{#if job}}generated selector{{else}}bound volume{{/if}}',
      effect: 'the API server refuses that, so each upgrade fails, even one that changes nothing',
      fix: 'remove it: force never deletes and creates',
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    const refused = (invocationOf(unit)?.flags ?? []).flatMap((flag) => {
      const fault = refusedByAll(flag) ?? refusedByVersion(unit, flag);
      return fault ? [{ ...fault, at: flag.word, subject: flag.word, unit }] : [];
    });
    yield* refused;
    yield* forced(unit).filter(({ at }) => !refused.some((report) => report.at === at));
  },
});

function refusedByAll(flag: Flag): Fault | undefined {
  const { name, value, stray } = flag;
  if (name === 'name') return { message: 'name' };
  if (stray) return { message: 'stray', data: { flag: name, value: stray.text() } };
  const text = value?.string();
  if (name !== 'timeout' || !value || !text || value.unknown || parseDuration(text) !== undefined) return undefined;
  const bare = /^\d+(\.\d+)?$/.test(text);
  // Other text may be a placeholder that something fills in first.
  if (!bare && !/^\d[\w.]*$/.test(text)) return undefined;
  const fix = bare && isLiteral(flag) ? { safe: true, edits: [{ after: value.origin, text: 's' }] } : undefined;
  return { message: 'timeout', data: { value: text, bare }, fix };
}

function refusedByVersion(unit: ReleaseUnit, flag: Flag): Fault | undefined {
  const { version } = unit.release;
  if (version.assumed) return undefined;
  const { name, value } = flag;
  const major = atLeast(version, '4') ? '4' : '3';
  const related = [{ at: version.shownAt, label: `this shows Helm ${version.number}` }];
  const written = name === 'wait' ? `--wait=${value?.text()}` : `--${name}`;
  const data = { version: version.number, written, instead: INSTEAD[name] ?? 'remove it' };
  if ((majorWith(flag) ?? major) !== major) return { message: 'major', data, related };
  if (major === '3') return undefined;
  if (name === 'post-renderer' && value?.string()?.includes('/')) return { message: 'postRenderer', related };
  const lacksAtomic = !actionOf(unit, 'upgrade') && !atLeast(version, '4.1.2');
  return name === 'atomic' && lacksAtomic ? { message: 'atomic', data, related } : undefined;
}

function forced(unit: ReleaseUnit): Report<'forceServerSide' | 'forcePut'>[] {
  const upgrade = actionOf(unit, 'upgrade');
  const at = upgrade?.force.value ? upgrade.force.at : undefined;
  if (!upgrade || !at) return [];
  const { version } = unit.release;
  if (unit.deployer === 'helm-controller') {
    // Otherwise Flux upgrades a release the way it was first applied, which may have been from the client.
    if (upgrade.serverSide && unit.spec.at('upgrade', 'serverSideApply').value === 'enabled') return [];
  } else if (upgrade.serverSide && !version.assumed && !hasDoubt(unit, 'flags-unseen')) {
    return [{ message: 'forceServerSide', level: 'warning', at, subject: at, unit }];
  }
  const objects = plainObjectsOf(unit).filter(refusesPut);
  const object = objects.find(isAlwaysThere) ?? objects[0];
  if (!object) return [];
  return [
    {
      message: 'forcePut',
      data: { object: `${object.kind} ${object.name}`, job: isJob(object) },
      level: atLeast(version, '4') || !isAlwaysThere(object) ? 'warning' : 'error',
      restsOn: doubtsOfVersion(version),
      at,
      subject: at,
      related: objects.map((each) => ({ at: each.at('metadata', 'name'), label: 'cannot be replaced' })),
      unit,
      object,
    },
  ];
}

function refusesPut(object: KubeObject): boolean {
  if (isJob(object)) return keepsNameOnUpgrade(object) && object.at('spec', 'manualSelector').value !== true;
  return (
    object.is('', 'PersistentVolumeClaim') && keepsNameOnUpgrade(object) && !object.at('spec', 'volumeName').text()
  );
}

/** A Job with a TTL may be gone by the next upgrade, and an unknown name may be another. */
const isAlwaysThere = (object: KubeObject): boolean =>
  !object.at('spec', 'ttlSecondsAfterFinished').present && !object.at('metadata', 'name').unknown;
