/** The templates of kubeconform's `-schema-location`. Follows `New` and `schemaPath` of its package `registry`. */
import { UsageError } from '../../host/errors.ts';
import type { VersionedKind } from '../../model/given-schemas.ts';
import { TemplateError } from '../../render/gotemplate/errors.ts';
import { functionsOf } from '../../render/gotemplate/function.ts';
import { BUILTINS } from '../../render/gotemplate/functions/builtins.ts';
import { renderTemplate } from '../../render/gotemplate/index.ts';

/** What is added to an address that names no JSON file. */
const LAYOUT = '/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json';
const OPTIONS = { functions: functionsOf(BUILTINS), missingKey: 'error' } as const;

/** Gives a kind's address, or `undefined` if its name could lead elsewhere. */
export type Addresser = (kind: VersionedKind) => string | undefined;

/** `name` is for messages. Throws a `UsageError` if the template is faulty. */
export function addresserOf(written: string, name: string, kubeVersion: string | undefined): Addresser {
  const text = /json(?:$|\?)/.test(written) ? written : written.replace(/\/*(?=\?|$)/, LAYOUT);
  const addressOf = (kind: VersionedKind) => {
    const data = dataOf(kind, kubeVersion);
    try {
      return renderTemplate(text, data, OPTIONS).text;
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const keys = Object.keys(data).map((key) => `{{.${key}}}`);
      throw new UsageError(`${name}: ${error.message}; a template of schemas takes ${keys.join(', ')}`);
    }
  };
  addressOf({ group: 'apps', kind: 'Deployment', version: 'v1' });
  return (kind) => ([kind.group || 'core', kind.kind, kind.version].every(isPlainName) ? addressOf(kind) : undefined);
}

const isPlainName = (name: string): boolean => /^[a-z\d][a-z\d.-]*$/i.test(name);

function dataOf({ group, kind, version }: VersionedKind, kubeVersion: string | undefined) {
  const [major, minor = 0, patch = 0] = /\d+(?:\.\d+)*/.exec(kubeVersion ?? '')?.[0].split('.') ?? [];
  return {
    Group: group || version,
    ResourceKind: kind.toLowerCase(),
    ResourceAPIVersion: version,
    KindSuffix: (group ? `-${group.split('.')[0]}-${version}` : `-${version}`).toLowerCase(),
    NormalizedKubernetesVersion: major ? `v${major}.${minor}.${patch}` : 'master',
    // Only the strict schemas refuse an unknown field.
    StrictSuffix: '-strict',
  };
}
