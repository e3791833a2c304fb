import { getOrMake } from '../../base/collections.ts';
import { dirname, resolvePath } from '../../base/path.ts';
import type { Span } from '../../base/span.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';
import { generatorInputs } from '../../render/kustomize/generator-data.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { YamlText } from '../../yaml/locate.ts';
import { entriesOf, itemsOf, kindOf, nodesIn, scalarText, spanOf, valuesAt } from '../../yaml/nodes.ts';
import type { Place } from '../locator.ts';
import { maskLiterals, stars } from './template-code.ts';
import { maskCredentials } from './values.ts';

const WRITES_SECRET = /kind["']?:\s*["']?Secret\b|secretGenerator/;
const KEY = /^[\s-]*(?:["']?([\w./-]+)["']?(?::(?=\s|$)|=(?=[^=\s])))?/;
/** Keys whose values are safe to show: those that identify an object, and annotations and labels with a prefix. */
const PUBLIC_KEY = /^(?:apiVersion|kind|name|namespace|type)$|\//;
/** In Terraform, a string after a key that names a credential, or after a `name` that does. */
const HCL_CREDENTIAL =
  /((?:pass\w*|token|(?:api|access|secret|private)[_-]?key|client[_-]?secret)"?\s*(?:,\s*value\s*)?=\s*")((?:[^"\\]|\\.)*)/gi;

/**
 * Masks the secrets in a quoted source line by their position, such as under a Secret's `data`. This catches what a
 * search for known values misses: short values, and those in files that did not build.
 */
export class LineMask {
  readonly #repository: Repository;
  readonly #sensitive: readonly Field[];
  readonly #documents = new Map<Span, readonly Span[] | undefined>();

  constructor(repository: Repository, sensitive: readonly Field[]) {
    this.#sensitive = sensitive;
    this.#repository = repository;
  }

  /** The text of `line`. Masks keep their length, so columns stay right. */
  line({ file, path }: Pick<Place, 'file' | 'path'>, yaml: YamlText, line: Span, rule: string): string {
    const text = this.#withoutSensitive(file, yaml.text.slice(line.start, line.end), line.start);
    const isSecret =
      this.#repository.query('secret generator files', generatorFilesIn).has(file) ||
      // A broken file that is no manifest may hold values for a chart's Secret.
      (rule === 'input/unreadable' && !/^kind:/m.test(yaml.text)) ||
      (rule === 'input/build-failed' && feedsSecret(this.#repository, path));
    const hide = (part: string) => maskLiterals(part, this.#repository.isChartContent(file));
    if (isSecret) return maskValue(text, hide);
    const spans = this.#secretSpans(yaml, line);
    const masked = spans
      ? spans.reduce((rest, span) => maskSpan(rest, span.start - line.start, span.end - line.start, hide), text)
      : PUBLIC_KEY.test(KEY.exec(text)?.[1] ?? '')
        ? text
        : maskValue(text, hide);
    return maskCredentials(masked);
  }

  #withoutSensitive(file: string, line: string, offset: number): string {
    const spans = this.#sensitive.flatMap(({ origin }) =>
      origin.kind === 'text' && origin.file === file ? [origin] : [],
    );
    const masked = spans.reduce((rest, { start, end }) => maskSpan(rest, start - offset, end - offset, stars), line);
    return /\.(tf|tofu|tfvars)$/.test(file)
      ? masked.replace(HCL_CREDENTIAL, (_, key, value) => key + stars(value))
      : masked;
  }

  /** `undefined` if the line's document writes a Secret, but does not parse. */
  #secretSpans(yaml: YamlText, line: Span): readonly Span[] | undefined {
    const index = yaml.spans.findLastIndex(({ start }) => start <= line.start);
    const span = yaml.spans[index];
    if (!span) return [];
    return getOrMake(this.#documents, span, () => {
      if (!WRITES_SECRET.test(yaml.text.slice(span.start, span.end))) return [];
      const document = yaml.document(index);
      if (!document || document.errors.length) return undefined;
      return nodesIn(document).flatMap((node) => secretSpansOf(node, yaml.text));
    });
  }
}

function maskSpan(text: string, start: number, end: number, hide: (part: string) => string): string {
  const from = Math.max(start, 0);
  return end <= from ? text : text.slice(0, from) + hide(text.slice(from, end)) + text.slice(end);
}

/** All of a line but its key. */
const maskValue = (line: string, hide: (part: string) => string): string =>
  maskSpan(line, KEY.exec(line)?.[0].length ?? 0, line.length, hide);

/** The files that a `secretGenerator` reads, whether or not its build works. */
function generatorFilesIn(repository: Repository): ReadonlySet<string> {
  const kustomizations = repository.files.filter(
    (file) => isKustomizationFile(file) && repository.mentions(file, 'secretGenerator'),
  );
  return new Set(
    kustomizations.flatMap((file) =>
      (repository.documentsOf(file)?.[0]?.at('secretGenerator').items() ?? [])
        .flatMap(generatorInputs)
        .map(([, path]) => repository.tree.realPath(resolvePath(dirname(file), path) ?? '')),
    ),
  );
}

/** The paths of the values that some template writes into a Secret's data. */
function secretValuePathsIn(repository: Repository): string[] {
  const templates = repository.files.filter((file) => repository.isChartContent(file));
  const data = templates
    .flatMap((file) => repository.textOf(file)?.split(/^---/m) ?? [])
    .filter((document) => WRITES_SECRET.test(document))
    .flatMap((document) => document.split(/^(?:data|stringData):/m).slice(1));
  return [...new Set(data.flatMap((text) => text.match(/(?<=\.Values)\.[\w.]+/g) ?? []))];
}

const feedsSecret = (repository: Repository, path: Path): boolean =>
  path.length > 0 &&
  repository.query('secret value paths', secretValuePathsIn).some((fed) => `.${path.join('.')}.`.includes(`${fed}.`));

/** Where a node writes the data of a Secret, the literals of a generator, or a patch to a Secret. */
function secretSpansOf(node: unknown, text: string): Span[] {
  const afterKey = (literal: Span) => ({
    ...literal,
    start: literal.start + text.slice(literal.start, literal.end).indexOf('=') + 1,
  });
  const literals = valuesAt(node, 'secretGenerator')
    .flatMap(itemsOf)
    .flatMap((generator) => valuesAt(generator, 'literals'))
    .flatMap(itemsOf);
  const whole = [...secretData(node), ...secretPatches(node), ...(isEmbeddedSecret(node) ? [node] : [])];
  return [...spansOf(whole), ...spansOf(literals).map(afterKey)];
}

const spansOf = (nodes: readonly unknown[]): Span[] => nodes.flatMap((node) => spanOf(node) ?? []);

const hasKindSecret = (node: unknown): boolean => valuesAt(node, 'kind').some((kind) => scalarText(kind) === 'Secret');

const secretData = (node: unknown): unknown[] =>
  (hasKindSecret(node) ? valuesAt(node, 'data', 'stringData') : []).flatMap((data) =>
    kindOf(data) === 'mapping' ? entriesOf(data).map(({ value }) => value) : [data],
  );

/** A patch may be a string or a collection, and `String` gives a collection as JSON. */
const secretPatches = (node: unknown): unknown[] =>
  valuesAt(node, 'patch').filter((patch) => {
    const isOfSecret = valuesAt(node, 'target').some(hasKindSecret) || WRITES_SECRET.test(String(patch));
    return isOfSecret && /\b(data|stringData)\b/.test(String(patch));
  });

function isEmbeddedSecret(node: unknown): boolean {
  const manifest = scalarText(node) ?? '';
  return WRITES_SECRET.test(manifest) && /^\s?(data|stringData):/m.test(manifest);
}
