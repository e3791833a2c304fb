/** Which API versions and fields each Flux release has. */
import {
  atLeast,
  bundledKindOf,
  bundledVersionsOf,
  cachePer,
  dotted,
  existsIn,
  type Field,
  isDescribed,
  isMapping,
  type KubeObject,
  newestRelease,
  type Schema,
  type Version,
} from '../../../src/analysis/index.ts';

export interface Unserved {
  readonly because: 'removed' | 'tooNew' | 'neverServed';
  /** The Flux release that removed the version, or that added it. */
  readonly release?: string | undefined;
  /** The newest version that the release does serve, if it has the kind at all. */
  readonly served: string | undefined;
}

/** Why a release does not serve the `apiVersion` of a Flux object. `undefined` if it does, or may. */
export function unserved(object: KubeObject, flux: Version): Unserved | undefined {
  const versions = bundledVersionsOf(object);
  const written = bundledKindOf(object)?.schema;
  if (!versions.length || (written ? existsIn(flux, written) : !isDescribed('flux', flux))) return undefined;
  const served = versions.find(({ schema }) => existsIn(flux, schema))?.version;
  if (!written) return { because: 'neverServed', served };
  return written.removed && atLeast(flux, written.removed)
    ? { because: 'removed', release: written.removed, served }
    : { because: 'tooNew', release: written.since, served };
}

interface NewField {
  readonly field: Field;
  readonly name: string;
  readonly added: string;
}

/** The fields of an object that came after a release. */
export const fieldsNewerThan = (object: KubeObject, flux: Version): NewField[] =>
  atLeast(flux, newestRelease('flux')) ? [] : perRelease(object, flux.number, () => findNewFields(object, flux));

const perRelease = cachePer<KubeObject, string, NewField[]>();

function findNewFields(object: KubeObject, flux: Version): NewField[] {
  const found: NewField[] = [];
  const path: (string | number)[] = [];
  const visit = (key: string | number, value: unknown, schema: Schema | undefined): void => {
    if (!schema || value === null) return;
    path.push(key);
    if (schema.since && !atLeast(flux, schema.since))
      found.push({ field: object.at(...path), name: dotted(path).replace(/\[\d+]/g, '[]'), added: schema.since });
    else if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(index, item, schema.items);
    else if (isMapping(value))
      for (const name in value) visit(name, value[name], schema.property(name) ?? schema.values);
    path.pop();
  };
  visit('spec', object.at('spec').value, bundledKindOf(object)?.schema.property('spec'));
  return found;
}
