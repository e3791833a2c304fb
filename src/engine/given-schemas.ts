/** Reads the directories of `--schemas`. A catalogue has thousands of files, so one is read only when a kind needs it. */

import { getOrMake, groupBy } from '../base/collections.ts';
import { basename, childPath, dirname, isYamlFile } from '../base/path.ts';
import { diskTree } from '../host/disk-tree.ts';
import { causeOf, UsageError } from '../host/errors.ts';
import { walk } from '../host/tree.ts';
import { onUserFile } from '../host/user-files.ts';
import { isCrd, kindDefinedBy, schemaServedBy } from '../kube/crds.ts';
import { isMapping } from '../model/field.ts';
import type { FindGivenSchema, GivenSchema } from '../model/given-schemas.ts';
import { kindId, objectsIn } from '../model/object.ts';
import { attempt, Failure } from '../model/rendered.ts';
import { Repository } from '../snapshot/repository.ts';
import { positionAt } from '../yaml/lines.ts';

export interface SchemaDirectory {
  /** Absolute. */
  readonly path: string;
  /** For messages. */
  readonly name: string;
}

type Wanted = Parameters<FindGivenSchema>[0];

/** `widget_v1.json` or `widget-example-v1.json`. */
const KUBECONFORM_NAME = /[-_]v\d+(?:(?:alpha|beta)\d+)?\.json$/;
/** `example.com`, but not `v1.31.0-standalone`. */
const GROUP_NAME = /\.[a-z]+$/;

/** The first directory that has a schema wins. */
export function openGivenSchemas(directories: readonly SchemaDirectory[]): FindGivenSchema {
  const catalogues = directories.map((directory) => new Catalogue(directory));
  const found = new Map<string, GivenSchema | undefined>();
  return (wanted) =>
    getOrMake(found, `${kindId(wanted)}/${wanted.version}`, () =>
      catalogues.reduce<GivenSchema | undefined>((schema, catalogue) => schema ?? catalogue.find(wanted), undefined),
    );
}

class Catalogue {
  readonly #name: string;
  readonly #files: Repository;
  readonly #jsonSchemas: ReadonlyMap<string, readonly string[]>;
  readonly #manifests: readonly string[];

  constructor({ path, name }: SchemaDirectory) {
    const tree = diskTree(path);
    // A chart's templates and a checkout's workflows are not schemas, and need not be YAML.
    const enters = (directory: string) => !/^(?:\.|templates$)/.test(basename(directory));
    const files = [...walk(tree, '.', enters)].filter((file) => isYamlFile(file) || file.endsWith('.json'));
    if (!files.length) throw new UsageError(`${name}: it is not a directory that holds CRDs or JSON schemas`);
    this.#name = name;
    this.#files = new Repository({ tree, files });
    this.#manifests = files.filter((file) => !KUBECONFORM_NAME.test(file));
    this.#jsonSchemas = groupBy(
      files.filter((file) => KUBECONFORM_NAME.test(file)),
      (file) => basename(file).toLowerCase(),
    );
  }

  find(wanted: Wanted): GivenSchema | undefined {
    return this.#fromCrd(wanted) ?? this.#fromJsonSchema(wanted);
  }

  #fromCrd(wanted: Wanted): GivenSchema | undefined {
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

  #fromJsonSchema({ group, kind, version }: Wanted): GivenSchema | undefined {
    const named = (name: string) => this.#jsonSchemas.get(`${name}.json`.toLowerCase()) ?? [];
    const folderOf = (file: string) => basename(dirname(file));
    const candidates = [
      ...named([kind, group.split('.')[0], version].filter(Boolean).join('-')),
      ...named(`${kind}_${version}`),
    ];
    // Two groups may each have a kind of one name.
    const file =
      candidates.find((each) => folderOf(each) === group) ??
      candidates.find((each) => !GROUP_NAME.test(folderOf(each)));
    return file === undefined ? undefined : { file: this.#shown(file), written: this.#json(file), isJsonSchema: true };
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
