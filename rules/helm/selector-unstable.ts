import {
  callerOf,
  defineRule,
  type Field,
  fixedPartsOf,
  holdsVersion,
  isForced,
  isPlain,
  type KubeObject,
  originId,
  type Unit,
} from '../../src/analysis/index.ts';

const where = '{{part}} of {{kind}} {{name}} cannot be changed, but {{key}} in it';
const fix = 'use only labels that never change there, such as the name and the instance';
const refused = 'is refused as an immutable change, until someone deletes the {{kind}}';

export default defineRule({
  id: 'helm/selector-unstable',
  level: 'warning',
  supersedes: ['helm/unstable-output'],
  messages: {
    version: { problem: `${where} holds a version`, effect: `the install works, and the next version ${refused}`, fix },
    revision: {
      problem: `${where} differs from one revision of the release to the next`,
      effect: `the install works, and every upgrade ${refused}`,
      fix,
    },
    unstable: {
      problem: `${where} comes from the clock or chance`,
      effect: `the install works, and every later render ${refused}`,
      fix,
    },
  },
  *checkUnit(unit) {
    if (!unit.charts.length) return;
    for (const object of unit.objects) {
      const parts = fixedPartsOf(object).filter((part) => part.derivation);
      if (!parts.length || !isPlain(unit, object) || (unit.deployer === 'argo' && isForced(unit, object))) continue;
      for (const { part, path, field } of parts.flatMap(changingFields)) {
        const message = causeOf(field, object, unit);
        if (!message) continue;
        yield {
          message,
          data: {
            part,
            kind: object.kind,
            name: object.name,
            key: path.findLast((key) => typeof key === 'string') ?? 'a field',
          },
          at: callerOf(field),
          unit,
          object,
          subject: field,
          level: message === 'version' ? 'warning' : 'error',
          // A selector is rewritten once, however many of its labels change.
          cause: { key: `${message} ${originId(object.origin)}`, label: String(path.at(-1) ?? part) },
        };
      }
    }
  },
});

/**
 * The fields that change in an immutable part. If there are none, an upgrade adds one, so the part itself is reported.
 */
function changingFields(whole: Field) {
  const part = Array.isArray(whole.value) ? 'volumeClaimTemplates' : 'the selector';
  const leaves = [...whole.leaves()].filter(([, field]) => field.derivation);
  return leaves.length ? leaves.map(([path, field]) => ({ part, path, field })) : [{ part, path: [], field: whole }];
}

/** Why a field changes. There is no fault if the name changes for the same reason, since that makes a new workload. */
function causeOf(field: Field, object: KubeObject, unit: Unit): 'unstable' | 'revision' | 'version' | undefined {
  const { unstable, revision, version } = field.derivation ?? {};
  const name = object.at('metadata', 'name').derivation ?? {};
  if ((name.unstable && !name.unstable.guarded) || name.revision || object.provenance.only === 'install')
    return undefined;
  if (unstable && !unstable.guarded) return 'unstable';
  if (revision) return 'revision';
  const versions = unit.charts.flatMap((chart) => chart.versions ?? []);
  return version && !name.version && versions.some((known) => holdsVersion(field.text() ?? '', known))
    ? 'version'
    : undefined;
}
