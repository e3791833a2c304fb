/** Reads the directories of `--schemas`. A catalogue has thousands of files, so one is read only when a kind needs it. */

import { groupBy } from '../../base/collections.ts';
import { basename, childPath, dirname, isYamlFile, resolvePath } from '../../base/path.ts';
import { diskTree } from '../../host/disk-tree.ts';
import { causeOf, UsageError } from '../../host/errors.ts';
import { walk } from '../../host/tree.ts';
import { onUserFile } from '../../host/user-files.ts';
import { isCrd, kindDefinedBy, schemaServedBy } from '../../kube/crds.ts';
import { isMapping } from '../../model/field.ts';
import type { GivenSchema, VersionedKind } from '../../model/given-schemas.ts';
import { kindId, objectsIn } from '../../model/object.ts';
import { attempt, Failure } from '../../model/rendered.ts';
import { Repository } from '../../snapshot/repository.ts';
import { positionAt } from '../../yaml/lines.ts';
import type { SchemaDirectory } from './location.ts';
import { type Addresser, addresserOf } from './template.ts';

/** `widget_v1.json` or `widget-example-v1.json`. */
const KUBECONFORM_NAME = /[-_]v\d+(?:(?:alpha|beta)\d+)?\.json$/;
/** `example.com`, but not `v1.31.0-standalone`. */
const GROUP_NAME = /\.[a-z]+$/;

export class Catalogue {
  readonly #name: string;
  readonly #files: Repository;
  readonly #jsonSchemas: ReadonlyMap<string, readonly string[]>;
  readonly #manifests: readonly string[];
  readonly #addressOf: Addresser | undefined;

  constructor({ path, name, template }: SchemaDirectory, kubeVersion: string | undefined) {
    const tree = diskTree(path);
    // A chart's templates and a checkout's workflows are not schemas, and need not be YAML.
    const enters = (directory: string) => !/^(?:\.|templates$)/.test(basename(directory));
    const files = template
      ? []
      : [...walk(tree, '.', enters)].filter((file) => isYamlFile(file) || file.endsWith('.json'));
    if (template ? tree.kind('.') !== 'directory' : !files.length)
      throw new UsageError(`${name}: it is not a directory that holds CRDs or JSON schemas`);
    this.#name = name;
    this.#addressOf = template ? addresserOf(template, childPath(name, template), kubeVersion) : undefined;
    this.#files = new Repository({ tree, files });
    this.#manifests = files.filter((file) => !KUBECONFORM_NAME.test(file));
    this.#jsonSchemas = groupBy(
      files.filter((file) => KUBECONFORM_NAME.test(file)),
      (file) => basename(file).toLowerCase(),
    );
  }

  find(wanted: VersionedKind): GivenSchema | undefined {
    const fromCrd = this.#fromCrd(wanted);
    if (fromCrd) return fromCrd;
    const file = this.#addressOf ? this.#fileAt(this.#addressOf(wanted)) : this.#fileNamedAfter(wanted);
    return file === undefined ? undefined : { file: this.#shown(file), written: this.#json(file), isJsonSchema: true };
  }

  #fileAt(address: string | undefined): string | undefined {
    const file = address && resolvePath('.', address.replaceAll('\\', '/'));
    return file && this.#files.kind(file) === 'file' ? file : undefined;
  }

  #fromCrd(wanted: VersionedKind): GivenSchema | undefined {
    for (const file of this.#manifests) {
      const text = this.#text(file);
      if (!['CustomResourceDefinition', wanted.group, wanted.kind].every((word) => text.includes(word))) continue;
      const documents = attempt(() => this.#files.documents(file, 'kubectl'));
      if (documents instanceof Failure) {
        const { line } = positionAt(text, documents.at.kind === 'text' ? documents.at.start : 0);
        throw new UsageError(`${this.#shown(file)}:${line}: ${documents.message}`);
      }
      const [written] = objectsIn(documents)
        .filter((crd) => isCrd(crd) && kindId(kindDefinedBy(crd)) === kindId(wanted))
        .flatMap((crd) => schemaServedBy(crd, wanted.version) ?? []);
      if (written) return { file: this.#shown(file), written, isJsonSchema: false };
    }
    return undefined;
  }

  #fileNamedAfter({ group, kind, version }: VersionedKind): string | undefined {
    const named = (name: string) => this.#jsonSchemas.get(`${name}.json`.toLowerCase()) ?? [];
    const folderOf = (file: string) => basename(dirname(file));
    const candidates = [
      ...named([kind, group.split('.')[0], version].filter(Boolean).join('-')),
      ...named(`${kind}_${version}`),
    ];
    // Two groups may each have a kind of one name.
    return (
      candidates.find((each) => folderOf(each) === group) ?? candidates.find((each) => !GROUP_NAME.test(folderOf(each)))
    );
  }

  #json(file: string): object {
    const text = this.#text(file);
    try {
      const written: unknown = JSON.parse(text);
      if (isMapping(written)) return written;
    } catch (error) {
      throw new UsageError(`${this.#shown(file)}: it is not JSON: ${causeOf(error)}`);
    }
    throw new UsageError(`${this.#shown(file)}: a schema must be a JSON object`);
  }

  #text(file: string): string {
    return onUserFile(this.#shown(file), () => this.#files.text(file));
  }

  #shown(file: string): string {
    return childPath(this.#name, file);
  }
}
