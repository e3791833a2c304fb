/** The entries of `healthCheckExprs`, and whether the controller ever evaluates each. */

import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { type Reference, splitApiVersion } from '../../model/object.ts';
import { isInFullView } from '../../model/rendered.ts';
import { atLeast } from '../../model/version.ts';
import type { FluxUnit, HelmReleaseUnit } from '../../model/world.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import type { Reconciled } from '../../tools/flux/kinds.ts';
import { activeChecksOf, assessesHealth, awaitedBy } from './awaited.ts';
import { meantKind } from './check-kind.ts';

export interface HealthExpression {
  readonly entry: Field;
  readonly group: string;
  /** Empty for the whole group. */
  readonly kind: string;
  readonly unused: Disuse | undefined;
}

export type Disuse =
  /** These hold for every entry of the unit. */
  | { readonly because: 'noHealthCheck' | 'legacyWaiter' | 'disableWait'; readonly at: Field }
  | { readonly because: 'emptyKind' | 'jobReader' | 'notAwaited' }
  | { readonly because: 'otherGroup'; readonly group: string };

export const healthExpressionsOf = memoize((unit: Reconciled): readonly HealthExpression[] =>
  unit.spec
    .at('healthCheckExprs')
    .items()
    .filter((entry) => entry.at('apiVersion').text() || entry.at('kind').text())
    .map((entry) => {
      const { group } = splitApiVersion(entry.at('apiVersion').text() ?? '');
      const kind = entry.at('kind').text() ?? '';
      return { entry, group, kind, unused: disuseOf(unit, { entry, group, kind }) };
    }),
);

type Target = Omit<HealthExpression, 'unused'>;

function disuseOf(unit: Reconciled, target: Target): Disuse | undefined {
  const whole = unit.deployer === 'flux' ? whenNotAssessed(unit) : whenNotPolled(unit);
  if (whole) return whole;
  if (!target.kind && !atLeast(installationOf(unit.home).version, '2.9')) return { because: 'emptyKind' };
  if (unit.deployer !== 'flux' || target.entry.at('kind').unknown || target.entry.at('apiVersion').unknown)
    return undefined;
  if (target.group === 'batch' && target.kind === 'Job' && !impersonates(unit)) return { because: 'jobReader' };
  return whenNotAwaited(unit, target);
}

function whenNotAssessed(unit: FluxUnit): Disuse | undefined {
  const at = unit.spec.at('wait');
  return assessesHealth(unit) || at.unknown ? undefined : { because: 'noHealthCheck', at };
}

function whenNotPolled(unit: HelmReleaseUnit): Disuse | undefined {
  const strategy = unit.spec.at('waitStrategy', 'name');
  const oldDefaults = installationOf(unit.home).gate('helm-controller', 'UseHelm3Defaults');
  if (strategy.value === 'legacy') return { because: 'legacyWaiter', at: strategy };
  if (!strategy.present && oldDefaults?.value) return { because: 'legacyWaiter', at: oldDefaults.at ?? strategy };
  const disabled = ['install', 'upgrade'].every((action) => unit.spec.at(action, 'disableWait').value === true);
  return disabled ? { because: 'disableWait', at: unit.spec.at('install', 'disableWait') } : undefined;
}

/**
 * Only when it impersonates an account does the controller prefer the expressions to its own status reader for Jobs.
 */
const impersonates = (unit: FluxUnit): boolean =>
  unit.spec.at('serviceAccountName').present ||
  unit.spec.at('kubeConfig').present ||
  installationOf(unit.home).flag('kustomize-controller', 'default-service-account') !== undefined;

function whenNotAwaited(unit: FluxUnit, { group, kind }: Target): Disuse | undefined {
  if (unit.wait.value && !isInFullView(unit)) return undefined;
  const awaited: readonly Pick<Reference, 'group' | 'kind'>[] = unit.wait.value
    ? awaitedBy(unit)
    : activeChecksOf(unit).flatMap((check) => [check, meantKind(unit, check) ?? check]);
  const ofKind = awaited.filter((object) => !kind || object.kind === kind);
  if (ofKind.some((object) => object.group === group)) return undefined;
  const [other] = kind ? ofKind : [];
  return other ? { because: 'otherGroup', group: other.group } : { because: 'notAwaited' };
}
