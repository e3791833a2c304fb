/** Which API versions and fields each Flux release has, from the CRDs of its controllers. */
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { atLeast, type Version } from '../../model/version.ts';
import { HELM_GROUP, IMAGE_GROUP, KUSTOMIZE_GROUP, NOTIFICATION_GROUP, SOURCE_GROUP } from './kinds.ts';

/** The first release that serves a version, and the first that no longer does. */
interface Span {
  readonly added?: string;
  readonly removed?: string;
}

/** Newest first. */
type Versions = Readonly<Record<string, Span>>;

/** The releases that the tables describe. An older or newer one may serve versions that they do not list. */
const [OLDEST, FIRST_UNKNOWN] = ['2.0', '2.10'];

const betas = (removed: string, added?: string): Versions => ({
  v1beta2: { added, removed },
  v1beta1: { removed: '2.7' },
});

const VERSIONS: Readonly<Record<string, Readonly<Record<string, Versions>>>> = {
  [KUSTOMIZE_GROUP]: { Kustomization: { v1: {}, ...betas('2.8') } },
  [SOURCE_GROUP]: {
    GitRepository: { v1: {}, ...betas('2.8') },
    HelmRepository: { v1: { added: '2.3' }, ...betas('2.8') },
    HelmChart: { v1: { added: '2.3' }, ...betas('2.8') },
    Bucket: { v1: { added: '2.4' }, ...betas('2.8') },
    OCIRepository: { v1: { added: '2.6' }, v1beta2: { removed: '2.8' } },
    ExternalArtifact: { v1: { added: '2.7' } },
  },
  [HELM_GROUP]: {
    HelmRelease: { v2: { added: '2.3' }, v2beta2: { added: '2.2', removed: '2.8' }, v2beta1: { removed: '2.7' } },
  },
  [NOTIFICATION_GROUP]: {
    Alert: { v1beta3: { added: '2.2' }, ...betas('2.9') },
    Provider: { v1beta3: { added: '2.2' }, ...betas('2.9') },
    Receiver: { v1: {}, ...betas('2.9') },
  },
  [IMAGE_GROUP]: {
    ImageRepository: { v1: { added: '2.7' }, ...betas('2.9') },
    ImagePolicy: { v1: { added: '2.7' }, ...betas('2.9') },
    ImageUpdateAutomation: { v1: { added: '2.7' }, ...betas('2.9', '2.3') },
  },
};

/** Fields of `spec` by the release that added them. `*` stands for each item of a list. */
const FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  [`${KUSTOMIZE_GROUP}/Kustomization`]: {
    '2.3': 'namePrefix nameSuffix',
    '2.5': 'healthCheckExprs deletionPolicy',
    '2.7': 'dependsOn.*.readyExpr ignoreMissingComponents',
    '2.9': 'ignore buildMetadata postBuild.substituteStrategy',
  },
  [`${HELM_GROUP}/HelmRelease`]: {
    '2.2': 'driftDetection',
    '2.3': 'chartRef',
    '2.7': 'dependsOn.*.readyExpr commonMetadata install.strategy upgrade.strategy',
    '2.8': 'healthCheckExprs waitStrategy',
    '2.9': 'postRenderStrategy valuesFrom.*.literal',
  },
};

export interface Unserved {
  readonly because: 'removed' | 'tooNew' | 'neverServed';
  /** The one that removed the version, or that added it. */
  readonly release?: string | undefined;
  /** The newest version that the release does serve, if it has the kind at all. */
  readonly served: string | undefined;
}

/** Why a release does not serve the `apiVersion` of a Flux object. `undefined` if it does, or may. */
export function unserved({ group, kind, version }: KubeObject, flux: Version): Unserved | undefined {
  const versions = Object.entries(VERSIONS[group] ?? {}).find(([name]) => name === kind)?.[1];
  if (!versions) return undefined;
  const serves = ({ added, removed }: Span) => (!added || atLeast(flux, added)) && !(removed && atLeast(flux, removed));
  const spans = Object.entries(versions);
  const span = spans.find(([name]) => name === version)?.[1];
  if (span ? serves(span) : !atLeast(flux, OLDEST) || atLeast(flux, FIRST_UNKNOWN)) return undefined;
  const served = spans.find(([, other]) => serves(other))?.[0];
  if (!span) return { because: 'neverServed', served };
  const isRemoved = span.removed && atLeast(flux, span.removed);
  return isRemoved
    ? { because: 'removed', release: span.removed, served }
    : { because: 'tooNew', release: span.added, served };
}

interface NewField {
  readonly field: Field;
  readonly name: string;
  readonly added: string;
}

/** The fields of an object that came after a release. */
export function fieldsNewerThan(object: KubeObject, flux: Version): NewField[] {
  return Object.entries(FIELDS[`${object.group}/${object.kind}`] ?? {})
    .filter(([added]) => !atLeast(flux, added))
    .flatMap(([added, paths]) =>
      paths.split(' ').flatMap((path) => {
        const name = `spec.${path.replaceAll('.*', '[]')}`;
        return fieldsAt(object.at('spec'), path).map((field) => ({ field, name, added }));
      }),
    );
}

const fieldsAt = (root: Field, path: string): Field[] =>
  path
    .split('.')
    .reduce((fields, step) => fields.flatMap((field) => (step === '*' ? field.items() : field.at(step))), [root])
    .filter((field) => field.present);
