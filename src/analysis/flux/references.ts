/** The references from one Flux object to another, apart from `dependsOn` and health checks. */
import { flatMap } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Reference } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import type { FluxController } from '../../tools/flux/installation.ts';
import { IMAGE_GROUP, isDeclared, NOTIFICATION_GROUP, type Reconciled, SOURCE_GROUP } from '../../tools/flux/kinds.ts';
import { type Use, usesOf } from '../needs/supplies.ts';
import { type ClusterObject, objectsOfKind } from './objects.ts';

/** Its namespace defaults to the referrer's. */
export interface Link extends Reference {
  readonly from: ClusterObject;
  readonly entry: Field;
  /** The key that it stands under, such as `sourceRef`. */
  readonly key: string;
}

/** A ConfigMap or Secret that a Kustomization or HelmRelease reads. */
export type Input = Link & Use;

interface LinkKind {
  readonly path: Path;
  readonly group: string;
  /** For an entry that names none. */
  readonly kind?: string;
}

const SOURCE = { path: ['sourceRef'], group: SOURCE_GROUP };

const LINKS: Readonly<Record<string, { readonly controller: FluxController; readonly links: readonly LinkKind[] }>> = {
  Kustomization: { controller: 'kustomize-controller', links: [SOURCE] },
  HelmRelease: {
    controller: 'helm-controller',
    links: [
      { ...SOURCE, path: ['chart', 'spec', 'sourceRef'] },
      { ...SOURCE, path: ['chartRef'] },
    ],
  },
  HelmChart: { controller: 'source-controller', links: [SOURCE] },
  ImageUpdateAutomation: { controller: 'image-automation-controller', links: [{ ...SOURCE, kind: 'GitRepository' }] },
  ImagePolicy: {
    controller: 'image-reflector-controller',
    links: [{ path: ['imageRepositoryRef'], group: IMAGE_GROUP, kind: 'ImageRepository' }],
  },
  Alert: {
    controller: 'notification-controller',
    links: [{ path: ['providerRef'], group: NOTIFICATION_GROUP, kind: 'Provider' }],
  },
};

export const controllerOf = ({ from }: Link): FluxController | undefined => LINKS[from.object.kind]?.controller;

/** References to sources, Providers and ImageRepositories. */
export function linksIn(world: World): Link[] {
  const referrers = [
    ...flatMap(world.units().filter(isDeclared), placeOf),
    ...objectsOfKind(world, SOURCE_GROUP, 'HelmChart'),
    ...objectsOfKind(world, IMAGE_GROUP, 'ImageUpdateAutomation'),
    ...objectsOfKind(world, IMAGE_GROUP, 'ImagePolicy'),
    ...objectsOfKind(world, NOTIFICATION_GROUP, 'Alert'),
  ];
  return flatMap(referrers, linksOf);
}

/** Those of one Flux object. */
export const linksOf = (from: ClusterObject): Link[] =>
  flatMap(LINKS[from.object.kind]?.links ?? [], ({ path, group, kind }) =>
    link(from, from.object.at('spec', ...path), String(path.at(-1)), group, kind),
  );

/** The ConfigMaps and Secrets in `substituteFrom` or `valuesFrom` that are not optional. */
export const requiredInputsOf = (unit: Reconciled): Input[] =>
  flatMap(placeOf(unit), (from) =>
    usesOf(from.cluster, unit.parent, from.object)
      .filter(({ kind, optional }) => kind && !optional)
      .map((use) => ({
        ...use,
        namespace: from.object.namespace,
        from,
        key: unit.deployer === 'flux' ? 'substituteFrom' : 'valuesFrom',
      })),
  );

const placeOf = (unit: Reconciled): ClusterObject[] =>
  unit.declaration ? [{ object: unit.declaration, cluster: unit.home, unit }] : [];

function link(from: ClusterObject, entry: Field, key: string, group: string, usualKind?: string): Link[] {
  const name = entry.at('name').text();
  const kind = entry.at('kind').text() ?? usualKind;
  const namespace = entry.at('namespace').text() || from.object.namespace;
  return name && kind ? [{ from, entry, key, group, kind, namespace, name }] : [];
}
