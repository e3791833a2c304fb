import { dirname } from '../../../base/path.ts';
import { Field, isMapping, type Mapping } from '../../../model/field.ts';
import { type Origin, startOf } from '../../../model/origin.ts';
import { anything, attempt, buildFailure, Failure, type Gap } from '../../../model/rendered.ts';
import { OPEN } from '../../../render/gotemplate/data.ts';
import { mergeValues } from '../../../render/helm/values/merge.ts';
import { filesNamed } from '../../../scripts/shell/directories.ts';
import { Excerpt } from '../../../scripts/shell/excerpt.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { renderString, renderYaml, withoutSecrets } from './template.ts';

/** What a helmfile is read with. */
export interface Environment {
  readonly name: string;
  /** State values that beat the file's own: from the command line, or from the helmfile that lists this one. */
  readonly overrides: readonly Field[];
  /** Some of those could not be read. */
  readonly partial: boolean;
}

/** The top-level blocks that give the values with which the rest of their own document is rendered. */
const EARLY_BLOCK = /^(?:environments|values|bases):.*(?:\n(?:[ \t#-].*|\r?$))*/gm;

/** Only helmfile has these, so a file that uses one is a template even where quotes make it YAML as it stands. */
const HELMFILE_ACTION =
  /^[^#\n]{0,200}\{\{[^}\n]{0,200}(?:(?<![\w.$])(?:env|requiredEnv|exec) |\.Environment\.|\.StateValues\.)/m;

/** A release's own strings are rendered later, and only then is `.Release` there. */
const usesHelmfileActions = (text: string): boolean =>
  HELMFILE_ACTION.test(text) && !/\{\{-?\s*\.Release\./.test(text.replace(/`[^`]*`/g, ''));

/** One helmfile with its bases, under one environment. */
export class State {
  readonly directory: string;
  readonly files = new Set<string>();
  readonly gaps: Gap[] = [];
  readonly #repository: Repository;
  readonly #environment: Environment;
  readonly #documents: Field[] = [];
  readonly #values: { readonly own: Field[]; readonly ofEnvironment: Field[] } = { own: [], ofEnvironment: [] };
  readonly #environmentNames = new Set<string>();
  readonly #start: Origin;
  #partial: boolean;

  constructor(repository: Repository, file: string, environment: Environment) {
    this.directory = dirname(file);
    this.#repository = repository;
    this.#environment = environment;
    this.#partial = environment.partial;
    this.#start = startOf(file);
    const failure = attempt(() => this.#read(file));
    if (!failure) return;
    this.#documents.length = 0;
    this.#addGap(`helmfile ${file} ${failure.kind === 'build' ? '' : 'is not YAML: '}${failure.message}`, failure.at);
  }

  get environmentName(): string {
    return this.#environment.name;
  }

  get environmentNames(): string[] {
    return [...this.#environmentNames];
  }

  /** A top-level key, merged over all documents. */
  setting(key: string): Field {
    return this.#merged(this.#documents.flatMap((document) => document.at(key).ifPresent() ?? []));
  }

  /** The items of a top-level list, over all documents. */
  list(key: string): Field[] {
    return this.#documents.flatMap((document) => document.at(key).items());
  }

  get values(): Field {
    return this.#merged([...this.#values.own, ...this.#values.ofEnvironment, ...this.#environment.overrides]);
  }

  /** What its templates see. */
  get data(): Mapping {
    const { value } = this.values;
    const Values = this.#partial ? opened(value) : value;
    const Environment = { Name: this.#environment.name, Values, [OPEN]: true };
    return { Values, StateValues: Values, Environment, [OPEN]: true };
  }

  /** The files that an entry of `bases`, `helmfiles` or `values` names. */
  filesNamedBy(entry: Field): string[] {
    return filesNamed(this.#repository, entry.text() ?? '', this.directory);
  }

  /** One of a release's strings, with its template run. */
  render(field: Field, data: Mapping): Field {
    return renderString(this.#repository, this.directory, field, data);
  }

  /** Each document of a values file, rendered if it is a template. Throws a `Failure`. */
  valuesIn(file: string, data = this.data): Field[] {
    const documents = file.endsWith('.gotmpl')
      ? this.#parts(file).map((part) => renderYaml(this.#repository, part, data))
      : this.#repository.documents(file, 'kubectl');
    return documents.filter(({ value }) => isMapping(value)).map(withoutSecrets);
  }

  /** The mappings that a list of state values gives, and whether that is all of them. */
  readValues(list: Field): { layers: Field[]; partial: boolean } {
    const read = list.items().flatMap((entry): (Field[] | Failure | undefined)[] => {
      if (isMapping(entry.value)) return [[withoutSecrets(entry)]];
      const files = this.filesNamedBy(entry);
      for (const file of files) this.files.add(file);
      return files.length ? files.map((file) => attempt(() => this.valuesIn(file))) : [undefined];
    });
    return {
      layers: read.filter((each) => Array.isArray(each)).flat(),
      partial: list.unknown || !read.every(Array.isArray),
    };
  }

  #read(file: string): undefined {
    this.files.add(file);
    // Since helmfile 1.0 only `.gotmpl` files are templates, so one that is YAML as it stands is taken as that.
    const text = this.#repository.textOf(file) ?? '';
    const isTemplate = file.endsWith('.gotmpl') || usesHelmfileActions(text);
    const plain = isTemplate ? undefined : attempt(() => this.#repository.documents(file, 'kubectl'));
    if (plain instanceof Failure && !text.includes('{{')) throw plain;
    if (plain && !(plain instanceof Failure)) {
      for (const document of plain) this.#add(document);
      return;
    }
    for (const part of this.#parts(file)) {
      const early = part
        .matches(EARLY_BLOCK)
        .map((block) => attempt(() => renderYaml(this.#repository, block, this.data)));
      for (const block of early) if (block instanceof Field) this.#prepare(block);
      this.#add(renderYaml(this.#repository, part, this.data));
    }
  }

  #parts(file: string): Excerpt[] {
    const text = Excerpt.ofFile(file, this.#repository.text(file));
    let start = 0;
    return [...`${text.text}\n---`.matchAll(/^---[ \t\r]*$/gm)].map(({ 0: separator, index }) => {
      const part = text.slice(Math.min(start, text.text.length), Math.min(index, text.text.length));
      start = index + separator.length;
      return part;
    });
  }

  #add(document: Field): void {
    for (const base of document.at('bases').items()) {
      if (!this.filesNamedBy(base).length) throw buildFailure(`has a base that cannot be seen: ${base.text()}`, base);
    }
    const releases = document.at('releases');
    if (releases.unknown) throw buildFailure('has releases that are only known when it runs', releases);
    this.#prepare(document);
    this.#documents.push(document);
  }

  #prepare(document: Field): void {
    for (const base of document
      .at('bases')
      .items()
      .flatMap((entry) => this.filesNamedBy(entry))) {
      if (!this.files.has(base)) this.#read(base);
    }
    for (const [name] of document.at('environments').entries()) this.#environmentNames.add(name);
    const environment = document.at('environments', this.#environment.name);
    for (const [into, list] of [
      [this.#values.own, document.at('values')],
      [this.#values.ofEnvironment, environment.at('values')],
    ] as const) {
      const { layers, partial } = this.readValues(list);
      into.push(...layers);
      this.#partial ||= partial;
    }
    this.#partial ||= environment.at('secrets').present;
  }

  #merged(layers: readonly Field[]): Field {
    return layers.length ? layers.reduce(mergeValues) : new Field({}, this.#start);
  }

  #addGap(reason: string, at: Origin): void {
    this.gaps.push({
      reason,
      remedy: 'pipe `helmfile template` into `synclint --deployer helm -`',
      at,
      hides: anything,
    });
  }
}

/** A key that is missing at any depth may be in what was not read. */
function opened(value: unknown): unknown {
  if (!isMapping(value)) return value;
  return { ...Object.fromEntries(Object.entries(value).map(([key, item]) => [key, opened(item)])), [OPEN]: true };
}
