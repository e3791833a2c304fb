import { dirname } from '../../../base/path.ts';
import { Field, isMapping, type Mapping } from '../../../model/field.ts';
import { type Origin, startOf } from '../../../model/origin.ts';
import { anything, attempt, buildFailure, Failure, type Gap } from '../../../model/rendered.ts';
import { asWrittenIn } from '../../../render/kustomize/as-written.ts';
import { filesNamed } from '../../../scripts/shell/directories.ts';
import type { Excerpt } from '../../../scripts/shell/excerpt.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { Dialect } from '../../../yaml/dialects.ts';
import { fallsBack, mergeBase, mergeListed, mergeSettings, mergeStateValues, withSharedMappings } from './merge.ts';
import { EARLY_BLOCK, lateKeyIn, mixesEnvironmentsAndReleases, partsOf, usesHelmfileActions } from './parts.ts';
import {
  type Environment,
  type Listed,
  mergedValues,
  noStateValues,
  overridden,
  type StateValues,
  templateData,
  withFallback,
} from './state-values.ts';
import { renderHelmfile, renderString, renderYaml, withoutSecrets } from './template.ts';
import { withGoTypes } from './typed.ts';

const PIPE_IT = 'pipe `helmfile template` into `synclint --deployer helm -`';

/** One helmfile with its bases, under one environment. Follows helmfile's `desiredStateLoader.load`. */
export class State {
  readonly directory: string;
  readonly environment: Environment;
  readonly files = new Set<string>();
  readonly gaps: Gap[] = [];
  readonly environmentNames = new Set<string>();
  /** helmfile passes over a file that does not declare the environment. */
  lacksEnvironment = false;
  readonly #repository: Repository;
  readonly #empty: Field;
  #settings: Field;
  #values: StateValues;
  /** Before helmfile 1.0 a part was rendered twice, and so saw the values that it declares itself. */
  #seesOwnValues = false;

  constructor(repository: Repository, file: string, environment: Environment) {
    this.directory = dirname(file);
    this.environment = environment;
    this.#repository = repository;
    this.#empty = new Field({}, startOf(file));
    this.#values = noStateValues(environment, startOf(file));
    let read = attempt(() => this.#read(file));
    if (read instanceof Failure && !this.#seesOwnValues && read.message.includes('there is no key')) {
      this.#seesOwnValues = true;
      this.#values = noStateValues(environment, startOf(file));
      this.gaps.length = 0;
      read = attempt(() => this.#read(file));
    }
    this.#settings = read instanceof Failure ? this.#empty : read;
    if (read instanceof Failure) {
      const reason = `helmfile ${file} ${read.kind === 'build' ? '' : 'is not YAML: '}${read.message}`;
      this.gaps.push({ reason, remedy: PIPE_IT, at: read.at, hides: anything });
    }
    const namespace = this.setting('namespace');
    if (environment.namespace && namespace.text())
      this.addGap('helmfile refuses --namespace beside namespace', namespace.origin);
    if (this.#seesOwnValues) this.#values = overridden(this.#values, environment);
    const isBare =
      !this.environmentNames.size && !environment.overrides && !environment.assigned && !environment.partial;
    this.lacksEnvironment =
      environment.name !== 'default' && !(read instanceof Failure) && (this.lacksEnvironment || isBare);
  }

  /** A top-level key, merged over all parts. */
  setting(key: string): Field {
    return this.#settings.at(key);
  }

  list(key: string): Field[] {
    return this.setting(key).items();
  }

  get values(): Field {
    return mergedValues(this.#values, this.environment);
  }

  /** Some state values could not be read. */
  get isPartial(): boolean {
    return this.#values.partial;
  }

  /** What its templates see. */
  get data(): Mapping {
    return templateData(this.#values, this.environment);
  }

  /** The namespace that the command or the file gives to all releases. */
  get namespace(): string | undefined {
    return this.environment.namespace || this.setting('namespace').text() || undefined;
  }

  /** The files that an entry of `bases`, `helmfiles` or `values` names. */
  filesNamedBy(entry: Field): string[] {
    return filesNamed(this.#repository, entry.text() ?? '', this.directory);
  }

  /** One of a release's strings, with its template run. */
  render(field: Field, data: Mapping): Field {
    return renderString(this.#repository, this.directory, field, data, (failure) =>
      this.addGap(failure.message, failure.at),
    );
  }

  /** Each document of a values file, rendered if it is a template. Throws a `Failure`. */
  valuesIn(file: string, data: Mapping, dialect: Dialect): Field[] {
    const documents = file.endsWith('.gotmpl')
      ? partsOf(this.#repository, file).map((part) => renderYaml(this.#repository, part, data, dialect))
      : this.#repository.documents(file, dialect);
    return documents.filter(({ value }) => isMapping(value)).map(withoutSecrets);
  }

  /** Follows `LoadEnvironmentValues`. Of a file, only the first document counts. Given the state values so far as `fallback`, earlier entries win. */
  readValues(list: Field, data: Mapping, fallback?: Field): Listed {
    let values: Field | undefined;
    let partial = list.unknown;
    const add = ([layer]: readonly Field[]) => {
      if (layer && values) values = fallback ? mergeStateValues(layer, values) : mergeListed(values, layer);
      else values ??= layer;
    };
    for (const entry of list.items()) {
      const files = this.filesNamedBy(entry);
      if (isMapping(entry.value)) add([withoutSecrets(entry)]);
      else partial ||= !files.length;
      for (const file of files) {
        if (fallback && values) values = withSharedMappings(values, fallback);
        const layers = this.#stateValuesIn(file, fallback && values ? withFallback(data, values) : data);
        partial ||= !layers;
        add(layers ?? []);
      }
    }
    return { values, partial };
  }

  /** For a fault that leaves the rest of the file readable. */
  addGap(reason: string, at: Origin): void {
    this.gaps.push({ reason, remedy: `correct that, or ${PIPE_IT}`, at });
  }

  #stateValuesIn(file: string, data: Mapping): Field[] | undefined {
    this.files.add(file);
    const read = attempt(() => this.valuesIn(file, data, 'plain'));
    if (!(read instanceof Failure)) return read;
    this.addGap(`the state values in ${file} cannot be read: ${read.message}`, read.at);
    return undefined;
  }

  /** `readers` are the files that have this one as a base. */
  #read(file: string, readers: readonly string[] = []): Field {
    this.files.add(file);
    let merged = this.#empty;
    // A later part replaces a list, even that of the releases. Only a bare `---` starts a part.
    const lists = this.#repository.mentions(file, /^---[ \t]/m) ? 'append' : 'replace';
    for (const part of this.#parts(file)) {
      this.#values = overridden(this.#values, this.environment);
      const own = part instanceof Field ? part : this.#render(part, [...readers, file]);
      if (!isMapping(own.value)) continue;
      const releases = own.at('releases');
      if (releases.unknown) throw buildFailure('has releases that are only known when it runs', releases);
      merged = mergeSettings(merged, this.#load(own, [...readers, file]), lists);
      const declared = merged.at('environments').entries();
      if (!readers.length && declared.length && !declared.some(([name]) => name === this.environment.name))
        this.lacksEnvironment = true;
    }
    return merged;
  }

  /** Since helmfile 1.0 only `.gotmpl` files are templates, so one that is YAML as it stands is taken as that. */
  #parts(file: string): (Field | Excerpt)[] {
    const repository = this.#repository;
    const text = repository.textOf(file) ?? '';
    const isTemplate = file.endsWith('.gotmpl') || usesHelmfileActions(text);
    const plain = isTemplate ? undefined : attempt(() => repository.documents(file, 'plain'));
    if (plain instanceof Failure && !text.includes('{{')) throw plain;
    const late = lateKeyIn(repository, file);
    if (late) this.addGap(`helmfile refuses ${late.text} after releases`, late.origin);
    const parts = partsOf(repository, file);
    this.#seesOwnValues ||= parts.some(mixesEnvironmentsAndReleases);
    if (plain && !(plain instanceof Failure))
      return plain.map((each) => withGoTypes(each, asWrittenIn(repository).text));
    this.#seesOwnValues ||= !file.endsWith('.gotmpl');
    return parts;
  }

  #render(part: Excerpt, readers: readonly string[]): Field {
    const render = (text: Excerpt) => renderHelmfile(this.#repository, this.directory, text, this.data);
    if (!this.#seesOwnValues) return render(part);
    for (const block of part.matches(EARLY_BLOCK).map((text) => attempt(() => render(text))))
      if (block instanceof Field) this.#load(block, readers);
    this.#values = overridden(this.#values, this.environment);
    return render(part);
  }

  /** Lays a part over its bases, and takes in its state values. */
  #load(part: Field, readers: readonly string[]): Field {
    const before = this.#values;
    const bases = part
      .at('bases')
      .items()
      .flatMap((entry) => {
        const files = this.filesNamedBy(entry);
        if (!files.length) throw buildFailure(`has a base that cannot be seen: ${entry.text()}`, entry);
        return files
          .filter((file) => !readers.includes(file))
          .map((file) => {
            const base = this.#read(file, readers);
            if (!this.#seesOwnValues) this.#values = before;
            return base;
          });
      });
    const merged = [...bases, part].reduce(mergeBase);
    for (const [name] of merged.at('environments').entries()) this.environmentNames.add(name);
    const environment = merged.at('environments', this.environment.name);
    const data = { ...this.data, Namespace: '' };
    const [own, listed] = [
      this.readValues(merged.at('values'), data),
      this.readValues(environment.at('values'), data, fallsBack(environment) ? this.values : undefined),
    ];
    const { defaults, ofEnvironment, partial } = this.#values;
    this.#values = {
      defaults: own.values ? mergeListed(defaults, own.values) : defaults,
      ofEnvironment: listed.values ? mergeStateValues(ofEnvironment, listed.values) : ofEnvironment,
      partial: partial || own.partial || listed.partial || environment.at('secrets').present,
    };
    return merged;
  }
}
