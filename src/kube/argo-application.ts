/** How Argo CD reads an Application's `spec`, and writes it back. */
import { type Field, isMapping } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import type { SourceTool } from '../model/units/argo.ts';
import { bundledVersionsOf } from './schema/bundled.ts';
import { Schema } from './schema/schema.ts';

export const APPLICATION =
  bundledVersionsOf({ group: 'argoproj.io', kind: 'Application' })[0]?.schema ?? new Schema({});

/** Fields that are pointers or raw JSON in Argo CD's Go types, which its CRD does not show. */
const POINTERS: ReadonlySet<unknown> = new Set(
  'automated backoff enabled factor managedNamespaceMetadata parameters plugin retry revisionHistoryLimit source sourceHydrator target valuesObject'.split(
    ' ',
  ),
);

/** Whether Argo CD writes a field back even when it is empty. Of the two `parameters`, only a plugin's is kept. */
export const isKept = (holder: Schema, key: string): boolean =>
  holder.required.includes(key) || (POINTERS.has(key) && !(key === 'parameters' && holder.property('valueFiles')));

export const isApplication = (object: KubeObject): boolean => object.is('argoproj.io', 'Application');

export const isApplicationSet = (object: KubeObject): boolean => object.is('argoproj.io', 'ApplicationSet');

/** The cluster that Argo CD itself runs in. */
export const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };

export const SOURCE_TOOLS: readonly SourceTool[] = ['helm', 'kustomize', 'directory', 'plugin'];

/** Whether this is one of Go's zero values. Null does not count, since it never reaches the cluster. */
export const isEmptyValue = ({ value }: Field): boolean =>
  value === false ||
  value === 0 ||
  value === '' ||
  (typeof value === 'object' && !!value && !Object.keys(value).length);

/** Options that only modify another one. Argo CD removes a `kustomize` block that has nothing else. */
const QUALIFIER = /^(?:force|label|commonAnnotationsEnvsubst)/;

/** Whether Argo CD removes this `helm`, `kustomize`, `directory` or `syncPolicy` block when it reads the Application. */
export function isEmptyBlock(block: Field, key: string, holder: Schema | undefined): boolean {
  const schema = holder?.property(key);
  if (holder && isKept(holder, key)) return !block.present;
  if (!schema?.isClosed) return !block.present || isEmptyValue(block);
  return block
    .entries()
    .every(([inner, field]) => !schema.property(inner) || QUALIFIER.test(inner) || isEmptyBlock(field, inner, schema));
}

/** Before this release `NormalizeApplicationSpec` works on a copy of each entry of `sources`, so their empty blocks stay. */
export const CLEANS_SOURCES = '3.5.2';

export const isEmptyTool = (source: Field, tool: SourceTool): boolean =>
  isEmptyBlock(source.at(tool), tool, APPLICATION.at('spec', 'source'));

/** The sources that count: `sources` replaces `source`. */
export function sourcesIn(spec: Field): Field[] {
  const sources = spec.at('sources').items();
  return sources.length ? sources : isMapping(spec.at('source').value) ? [spec.at('source')] : [];
}
