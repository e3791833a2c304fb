import type { FluxUnit, HelmReleaseUnit, Unit } from '../../model/world.ts';

export const KUSTOMIZE_GROUP = 'kustomize.toolkit.fluxcd.io';
export const HELM_GROUP = 'helm.toolkit.fluxcd.io';
export const SOURCE_GROUP = 'source.toolkit.fluxcd.io';
export const NOTIFICATION_GROUP = 'notification.toolkit.fluxcd.io';
export const IMAGE_GROUP = 'image.toolkit.fluxcd.io';
export const OPERATOR_GROUP = 'fluxcd.controlplane.io';

/** A Kustomization or a HelmRelease. */
export type Reconciled = FluxUnit | HelmReleaseUnit;

export const isReconciled = (unit: Unit): unit is Reconciled =>
  unit.deployer === 'flux' || unit.deployer === 'helm-controller';

/** Open input has no declaration, and so no settings of its own to judge. */
export const isDeclared = (unit: Unit): unit is Reconciled => isReconciled(unit) && unit.declaration !== undefined;
