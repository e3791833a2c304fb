import { shownUrl } from '../../base/url.ts';
import { Miss } from '../../host/network/miss.ts';
import type { Mapping } from '../../model/field.ts';
import type { GivenSchema, VersionedKind } from '../../model/given-schemas.ts';
import type { Gap } from '../../model/rendered.ts';
import { type Downloader, remoteSchema } from '../../render/remote-schema.ts';
import { type Addresser, addresserOf } from './template.ts';

const KEYWORDS = ['$schema', '$ref', 'properties', 'allOf', 'anyOf', 'oneOf', 'x-kubernetes-preserve-unknown-fields'];

const isSchema = (document: Mapping): boolean => document.type === 'object' || KEYWORDS.some((key) => key in document);

/** A URL of `--schemas`. Rules cannot wait, so it has only what was loaded before they run. */
export class RemoteCatalogue {
  readonly #addressOf: Addresser;
  readonly #schemas = new Map<string | undefined, GivenSchema>();

  constructor(url: string, kubeVersion: string | undefined) {
    this.#addressOf = addresserOf(url, shownUrl(url), kubeVersion);
  }

  find(kind: VersionedKind): GivenSchema | undefined {
    return this.#schemas.get(this.#addressOf(kind));
  }

  /** Gives a gap unless it is now known whether the catalogue has the kind. */
  async load(context: Downloader, kind: VersionedKind): Promise<Omit<Gap, 'at'> | undefined> {
    const url = this.#addressOf(kind);
    if (url === undefined) return undefined;
    const answer = await remoteSchema(context, url, isSchema);
    const [subject, file] = [`the schema of ${kind.kind}`, shownUrl(url)];
    if (!answer) return { reason: `${subject} may be at ${file}`, remedy: 'run with --fetch', download: 'needed' };
    if (!(answer instanceof Miss)) this.#schemas.set(url, { file, written: answer, isJsonSchema: true });
    else if (answer.is === 'failed')
      return {
        reason: `${subject} could not be downloaded from ${file}: ${answer.cause}`,
        remedy: 'check that address, or add its CRD with --schemas',
        download: 'failed',
      };
    return undefined;
  }
}
