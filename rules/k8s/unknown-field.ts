import {
  atLeast,
  defineRule,
  type Examined,
  examinedIn,
  isApplication,
  isApplicationSet,
  type Path,
  startsWith,
  UNKNOWN_FIELD_MESSAGES,
  unknownFieldReport,
} from '../../src/analysis/index.ts';

const { problem, effect } = UNKNOWN_FIELD_MESSAGES.unknown;

export default defineRule({
  id: 'k8s/unknown-field',
  level: 'error',
  messages: {
    ...UNKNOWN_FIELD_MESSAGES,
    tooNew: { problem: `${problem} before release {{since}}`, effect, fix: 'remove it, or upgrade the cluster' },
    removed: { problem: `${problem} since release {{removed}}`, effect, fix: 'remove it' },
  },
  objects: examinedIn,
  *checkObject(examined) {
    const { product, release = '' } = examined.definition;
    for (const field of examined.unknownFields) {
      if (!isApplicationSetting(examined, field.path)) yield unknownFieldReport(examined, field);
    }
    for (const fault of examined.faults) {
      if (fault.is !== 'otherRelease') continue;
      const { since, removed } = fault.schema;
      const isTooNew = since !== undefined && !atLeast(release, since);
      // `flux/api-version` reports these.
      if (isTooNew && product === 'flux') continue;
      const report = unknownFieldReport(examined, {
        ...fault,
        meant: undefined,
        isNeeded: false,
        isAlwaysDropped: false,
      });
      yield { ...report, message: isTooNew ? 'tooNew' : 'removed', data: { ...report.data, since, removed } };
    }
  },
});

/** `argo/setting-ignored` reports these, on each Application that is a unit. */
function isApplicationSetting({ object, cluster }: Examined, path: Path): boolean {
  const isSetting =
    isApplication(object) || (isApplicationSet(object) && startsWith(path, ['spec', 'template', 'spec']));
  return isSetting && cluster.declaredBy(object).some(({ declaration }) => declaration && isApplication(declaration));
}
