/** The schemas of Kubernetes, Flux and Argo CD, which scripts/schemas/write.mjs generates. */
import { compareText, getOrMake, groupBy } from '../../base/collections.ts';
import type { Mapping } from '../../model/field.ts';
import { type GroupKind, kindId, splitApiVersion } from '../../model/object.ts';
import { atLeast, type Version } from '../../model/version.ts';
import data from './bundled.json' with { type: 'json' };
import { type Dialect, type Lifetime, Schema } from './schema.ts';

const PRODUCTS = ['kube', 'flux', 'argo'] as const;
export type Product = (typeof PRODUCTS)[number];

/** One version of a kind. */
export interface BundledKind extends GroupKind {
  readonly version: string;
  readonly product: Product;
  readonly schema: Schema;
}

const definitions: Mapping = data.definitions;
const dialect: Dialect = { resolve: (name) => definitions[name] };
const schemas = new Map<string, Schema>();

export const bundledKinds: readonly BundledKind[] = PRODUCTS.flatMap((product) =>
  Object.entries(data[product]).map(([id, written]) => {
    const slash = id.lastIndexOf('/');
    return {
      ...splitApiVersion(id.slice(0, slash)),
      kind: id.slice(slash + 1),
      product,
      get schema() {
        return getOrMake(schemas, id, () => new Schema(written, dialect));
      },
    };
  }),
);

/** A stable version comes before its betas, and a later beta before an earlier one. */
const byPreference = (a: BundledKind, b: BundledKind): number =>
  Number(a.version.includes('beta')) - Number(b.version.includes('beta')) || compareText(b.version, a.version);

const VERSIONS = groupBy(bundledKinds.toSorted(byPreference), kindId);

/** The preferred one first. */
export const bundledVersionsOf = (kind: GroupKind): readonly BundledKind[] => VERSIONS.get(kindId(kind)) ?? [];

export const bundledKindOf = (object: GroupKind & { readonly version: string }): BundledKind | undefined =>
  bundledVersionsOf(object).find(({ version }) => version === object.version);

export const OBJECT_META = new Schema(definitions['meta.v1.ObjectMeta'], dialect);

/** These mean the same to JavaScript as to Go, and cannot make it backtrack for ever as a stranger's could. */
export const bundledPatterns: ReadonlyMap<string, RegExp> = new Map(
  Object.keys(data.patterns).map((pattern) => [pattern, new RegExp(pattern)]),
);

export const newestRelease = (product: Product): string => data.releases[product][1] ?? '';

/** Whether the schemas describe this release. An older or newer one may have what they lack. */
export const isDescribed = (product: Product, { number }: Version): boolean =>
  atLeast(number, data.releases[product][0] ?? '') && atLeast(newestRelease(product), number.split('.', 2).join('.'));

export const existsIn = (release: Version | string, { since, removed }: Lifetime): boolean =>
  (!since || atLeast(release, since)) && !(removed && atLeast(release, removed));

const RESOURCES = new Map<string, readonly string[]>(Object.entries(data.resources));

/** The resources and subresources, such as `pods/log`, that some release serves by default in a built-in group. */
export const resourcesOf = (group: string): readonly string[] => RESOURCES.get(group) ?? [];
