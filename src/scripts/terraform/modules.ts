/** A module is the configuration files of one directory. */
import { getOrMake, groupBy } from '../../base/collections.ts';
import { basename, dirname, resolvePath } from '../../base/path.ts';
import { startOf } from '../../model/origin.ts';
import { anything, attempt, buildFailure, Failure, type Gap } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { isConfiguration } from './files.ts';
import type { HclParser } from './parser.ts';
import type { Block, Body, Expression } from './syntax.ts';

export interface Module {
  readonly directory: string;
  readonly files: readonly string[];
  /** With the override files applied. */
  readonly blocks: readonly Block[];
  readonly variables: ReadonlyMap<string, Block>;
  readonly locals: Body['attributes'];
  /** The attributes of resources that only repeat an argument, by reference: `helm_release.shop.namespace`. */
  readonly echoes: ReadonlyMap<string, Expression>;
}

const LOCAL_SOURCE = /\bsource\s*=\s*"(\.\.?(?:\/[^"]*)?)"/g;

const isOverride = (file: string): boolean => /(^|_)override\.(tf|tofu)/.test(basename(file));

/** Parses each file when it is first needed, and keeps a gap for each that cannot be read. */
export class Modules {
  readonly repository: Repository;
  readonly gaps: Gap[] = [];
  readonly #parser: HclParser;
  readonly #files: ReadonlyMap<string, readonly string[]>;
  readonly #modules = new Map<string, Module>();
  readonly #parsed = new Map<string, Body | Expression | undefined>();

  constructor(repository: Repository, parser: HclParser) {
    this.repository = repository;
    this.#parser = parser;
    const all = new Set(repository.files.filter(isConfiguration));
    // OpenTofu reads `a.tofu` in place of `a.tf`.
    this.#files = groupBy(
      [...all].filter((file) => !/\.tf$/.test(file) || !all.has(file.replace(/tf$/, 'tofu'))).sort(),
      dirname,
    );
  }

  /** For each directory, those whose text seems to call it as a module. */
  callers(): Map<string, string[]> {
    const callers = new Map<string, string[]>();
    for (const [directory, files] of this.#files) {
      const sources = files.flatMap((file) => [...(this.repository.textOf(file) ?? '').matchAll(LOCAL_SOURCE)]);
      for (const called of new Set(sources.flatMap(([, source = '']) => resolvePath(directory, source) ?? [])))
        getOrMake(callers, called, () => []).push(directory);
    }
    return callers;
  }

  has(directory: string): boolean {
    return this.#files.has(directory);
  }

  at(directory: string): Module {
    return getOrMake(this.#modules, directory, () => {
      const files = this.#files.get(directory) ?? [];
      const blocksIn = (some: readonly string[]) => some.flatMap((file) => this.body(file)?.blocks ?? []);
      const overrides = files.filter(isOverride);
      // An override that cannot be read could change anything.
      const isReadable = overrides.every((file) => this.body(file));
      const written = isReadable ? blocksIn(files.filter((file) => !isOverride(file))) : [];
      const later = blocksIn(overrides);
      const blocks = written.map((block) => later.reduce(overridden, block));
      const ofType = (wanted: string, among: readonly Block[]) => among.filter(({ type }) => type === wanted);
      return {
        directory,
        files,
        blocks,
        echoes: new Map(ofType('resource', blocks).flatMap(echoesOf)),
        variables: new Map(ofType('variable', blocks).map((block) => [block.labels[0] ?? '', block])),
        locals: new Map(ofType('locals', [...written, ...later]).flatMap(({ attributes }) => [...attributes])),
      };
    });
  }

  body(file: string): Body | undefined {
    return this.#parse('body', file) as Body | undefined;
  }

  template(file: string): Expression | undefined {
    return this.#parse('template', file) as Expression | undefined;
  }

  #parse(as: 'body' | 'template', file: string): Body | Expression | undefined {
    const key = `hcl ${as}\0${file}`;
    return getOrMake(this.#parsed, key, () => {
      const result = attempt(() =>
        this.repository.query(key, (read) => {
          if (as === 'body' && file.endsWith('.json')) throw buildFailure('it is in JSON syntax', startOf(file));
          return this.#parser[as](file, read.text(file));
        }),
      );
      if (!(result instanceof Failure)) return result;
      const remedy =
        'check it with `terraform validate`, or list the chart with its values under `charts` in .synclint.yaml';
      this.gaps.push({ reason: `${file} is not read: ${result.message}`, remedy, at: result.at, hides: anything });
      return undefined;
    });
  }
}

/** Releases mostly take their namespace, and the names of Secrets, from such attributes. */
function echoesOf({ labels, attributes, blocks }: Block): [string, Expression][] {
  const [type = ''] = labels;
  const echo = (body: Body['attributes'] | undefined, key: string, as: string): [string, Expression][] => {
    const value = body?.get(key)?.value;
    return value ? [[`${labels.join('.')}.${as}`, value]] : [];
  };
  if (attributes.has('count') || attributes.has('for_each')) return [];
  if (type === 'helm_release') return ['name', 'namespace'].flatMap((key) => echo(attributes, key, key));
  const metadata = type.startsWith('kubernetes_')
    ? blocks.find((block) => block.type === 'metadata')?.attributes
    : undefined;
  return [
    ...['name', 'namespace'].flatMap((key) => echo(metadata, key, `metadata.0.${key}`)),
    ...(/^kubernetes_namespace(_v1)?$/.test(type) ? echo(metadata, 'name', 'id') : []),
  ];
}

/** The type of the blocks that a nested block stands for. */
export const generatedType = ({ type, labels }: Block): string => (type === 'dynamic' ? (labels[0] ?? '') : type);

/** An override replaces each attribute that it writes, and all nested blocks of each type that it writes. */
function overridden(block: Block, override: Block): Block {
  if (override.type !== block.type || override.labels.join() !== block.labels.join()) return block;
  const replaced = new Set(override.blocks.map(generatedType));
  return {
    ...block,
    attributes: new Map([...block.attributes, ...override.attributes]),
    blocks: [...block.blocks.filter((nested) => !replaced.has(generatedType(nested))), ...override.blocks],
  };
}
