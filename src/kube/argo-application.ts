/** The shape of an Argo CD Application's `spec`, as its CRD and Go types have it. */
import { type Field, isMapping } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import type { SourceTool } from '../model/units/argo.ts';

export interface Shape {
  /** A `map` has keys of the user's choice. Nothing inside an `any` is Argo CD's business. */
  readonly type: 'string' | 'boolean' | 'number' | 'list' | 'struct' | 'map' | 'any';
  readonly fields?: ReadonlyMap<string, Shape>;
  readonly item?: Shape;
  /** Argo CD writes it back even when it is empty. */
  readonly kept?: boolean;
}

const string: Shape = { type: 'string' };
const boolean: Shape = { type: 'boolean' };
const number: Shape = { type: 'number' };
const map: Shape = { type: 'map' };
const kept = (shape: Shape): Shape => ({ ...shape, kept: true });
const any = kept({ type: 'any' });
const list = (item: Shape): Shape => ({ type: 'list', item });
const strings = list(string);
const struct = (fields: Record<string, Shape>): Shape => ({ type: 'struct', fields: new Map(Object.entries(fields)) });
const each = (shape: Shape, names: string) => Object.fromEntries(names.split(' ').map((name) => [name, shape]));

const pair = each(kept(string), 'name value');
const jsonnetVariables = list(struct({ ...pair, code: boolean }));

const helm = struct({
  ...each(string, 'kubeVersion namespace releaseName values version'),
  ...each(boolean, 'ignoreMissingValueFiles passCredentials skipCrds skipSchemaValidation skipTests'),
  ...each(strings, 'apiVersions valueFiles'),
  fileParameters: list(struct(each(string, 'name path'))),
  parameters: list(struct({ ...each(string, 'name value'), forceString: boolean })),
  valuesObject: any,
});

const kustomize = struct({
  ...each(string, 'kubeVersion namePrefix nameSuffix namespace version'),
  ...each(boolean, 'commonAnnotationsEnvsubst forceCommonAnnotations forceCommonLabels ignoreMissingComponents'),
  ...each(boolean, 'labelIncludeTemplates labelWithoutSelector'),
  ...each(strings, 'apiVersions components images'),
  ...each(map, 'commonAnnotations commonLabels'),
  patches: list(
    struct({
      ...each(string, 'patch path'),
      options: map,
      target: kept(struct(each(string, 'annotationSelector group kind labelSelector name namespace version'))),
    }),
  ),
  replicas: list(struct({ name: kept(string), count: any })),
});

const source = struct({
  repoURL: kept(string),
  ...each(string, 'chart name path ref tagPrefix targetRevision'),
  helm,
  kustomize,
  directory: struct({
    ...each(string, 'exclude include'),
    ...each(boolean, 'disableExtensionFilter recurse'),
    jsonnet: struct({ extVars: jsonnetVariables, tlas: jsonnetVariables, libs: strings }),
  }),
  plugin: kept(struct({ name: string, env: list(struct(pair)), parameters: any })),
});

const backoff = kept(struct({ ...each(string, 'duration maxDuration'), factor: kept(number) }));

export const APPLICATION_SPEC: Shape = struct({
  project: kept(string),
  source: kept(source),
  sources: list(source),
  sourceHydrator: any,
  destination: kept(struct(each(string, 'name namespace server'))),
  syncPolicy: struct({
    automated: kept(struct({ ...each(boolean, 'allowEmpty prune selfHeal'), enabled: kept(boolean) })),
    managedNamespaceMetadata: kept(struct(each(map, 'annotations labels'))),
    retry: kept(struct({ backoff, limit: number, refresh: boolean })),
    syncOptions: strings,
  }),
  ignoreDifferences: list(
    struct({
      kind: kept(string),
      ...each(string, 'group name namespace'),
      ...each(strings, 'jqPathExpressions jsonPointers managedFieldsManagers'),
    }),
  ),
  info: list(struct(pair)),
  revisionHistoryLimit: kept(number),
});

export const isApplication = (object: KubeObject): boolean => object.is('argoproj.io', 'Application');

export const isApplicationSet = (object: KubeObject): boolean => object.is('argoproj.io', 'ApplicationSet');

/** The cluster that Argo CD itself runs in. */
export const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };

export const SOURCE_TOOLS: readonly SourceTool[] = ['helm', 'kustomize', 'directory', 'plugin'];

/** Go's zero values. Null is not one: it never reaches the cluster. */
export const isEmptyValue = ({ value }: Field): boolean =>
  value === false ||
  value === 0 ||
  value === '' ||
  (typeof value === 'object' && !!value && !Object.keys(value).length);

/** Options that only qualify another, and so do not keep a `kustomize` block alive. */
const QUALIFIER = /^(?:force|label|commonAnnotationsEnvsubst)/;

/** Whether Argo CD removes this `helm`, `kustomize`, `directory` or `syncPolicy` block when it reads the Application. */
export function isEmptyBlock(block: Field, shape: Shape | undefined): boolean {
  if (shape?.kept) return !block.present;
  if (shape?.type !== 'struct') return !block.present || isEmptyValue(block);
  return block.entries().every(([key, field]) => {
    const inner = shape.fields?.get(key);
    return !inner || QUALIFIER.test(key) || isEmptyBlock(field, inner);
  });
}

export const isEmptyTool = (sourceField: Field, tool: SourceTool): boolean =>
  isEmptyBlock(sourceField.at(tool), source.fields?.get(tool));

/** The sources that count: `sources` replaces `source`. */
export function sourcesIn(spec: Field): Field[] {
  const sources = spec.at('sources').items();
  return sources.length ? sources : isMapping(spec.at('source').value) ? [spec.at('source')] : [];
}
