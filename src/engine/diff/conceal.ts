/** Hides what is secret in the values that a diff shows. Unlike a quoted line, they do not give away its length. */
import type { ObjectPair } from '../../analysis/diff/objects.ts';
import { toBase64 } from '../../base/text.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';
import { isUnknown, showUnknowns } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import type { Project } from '../project.ts';
import { CREDENTIAL, valueMaskOf } from '../secrets/values.ts';
import { dataOf, givesValues, holds, secretInputsOf, unescaped } from './secret-inputs.ts';

export const HIDDEN = '***';
const SECRET_KEYS: readonly Key[] = ['data', 'stringData', 'binaryData'];
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SECRET_KIND = /kind["']?:\s*["']?Secret\b/;
const SECRET_DATA = /\b(?:data|stringData)["']?:/;
/** A short or plain word, such as `critical`, is hidden only where it is given. Elsewhere it would garble the diff. */
const RECOGNISABLE = /^(?=.{6})(?:.*[^a-z]|.{12})/s;

/** How the values at and below a field are treated. */
type Exposure = 'open' | 'input' | 'secret';

/** The old and the new value under one key of a Secret. A side that lacks the key is empty. */
type SecretChange = readonly [string, string];

export class Concealer {
  readonly #project: Project;
  readonly #masks: readonly ((text: string) => string)[];
  readonly #inputs = new Map<Field | undefined, readonly string[]>();
  readonly #spreading: readonly string[];
  readonly #changes: readonly SecretChange[];
  readonly #hidden: Set<string>;

  /** `pairs` are all the objects that differ. */
  constructor(project: Project, worlds: readonly World[], pairs: readonly ObjectPair[]) {
    this.#project = project;
    this.#masks = worlds.map(valueMaskOf);
    const spreading = pairs.flatMap((pair) => {
      const { own, spreading } = secretInputsOf(pair);
      const inputs = longestFirst(own);
      for (const side of [pair.before, pair.after]) this.#inputs.set(side?.object, inputs);
      return spreading;
    });
    const words = longestFirst(spreading).filter((text) => RECOGNISABLE.test(text));
    this.#spreading = words.flatMap((word) => [toBase64(word), word]);
    this.#hidden = new Set([...this.#inputs.values()].flat());
    this.#changes = pairs
      .filter(({ before, after }) => (after ?? before)?.object.is('', 'Secret'))
      .flatMap(({ before, after }) => changesIn(dataOf(before?.object), dataOf(after?.object)));
  }

  /** The value at `path`, fit to print. */
  valueAt(object: Field, path: Path): unknown {
    const exposure = path.reduce<Exposure>(
      (outer, key, depth) => exposureOf(object.at(...path.slice(0, depth)), key, outer),
      'open',
    );
    return this.#value(object.at(...path), exposure, this.#inputs.get(object) ?? []);
  }

  /** The key of a mapping. */
  key(key: string): string {
    return this.#spreading.includes(key) ? HIDDEN : showUnknowns(key);
  }

  /** A name or a message. */
  text(text: string): string {
    const shown = showUnknowns(this.#project.shownText(text));
    const masked = withoutWords(
      this.#masks.reduce((rest, mask) => mask(rest), shown),
      this.#spreading,
    );
    return masked === shown ? shown : masked.replace(/\*{4,}/g, HIDDEN);
  }

  /** Whether a text was hidden in one of the values so far, or is a part of what changes in a Secret. */
  isSecret(text: string): boolean {
    return (
      this.#hidden.has(text) || this.#changes.some(([before, after]) => holds(before, text) !== holds(after, text))
    );
  }

  #value(field: Field, exposure: Exposure, inputs: readonly string[]): unknown {
    const child = (key: Key) => this.#value(field.at(key), exposureOf(field, key, exposure), inputs);
    if (Array.isArray(field.value)) return field.value.map((_, index) => child(index));
    if (isMapping(field.value))
      return Object.fromEntries(Object.keys(field.value).map((key) => [this.key(key), child(key)]));
    const text = field.text();
    if (text === undefined) return field.value;
    if (exposure === 'secret' || (SECRET_KIND.test(text) && SECRET_DATA.test(text))) {
      this.#hidden.add(text);
      return HIDDEN;
    }
    const open = exposure === 'input' ? withoutWords(text, inputs) : text;
    const shown = this.text(open).replace(CREDENTIAL, (_, key) => key + HIDDEN);
    return shown === text ? field.value : shown;
  }
}

const longestFirst = (texts: readonly string[]): string[] => [...new Set(texts)].sort((a, b) => b.length - a.length);

/** Hides each word where it stands alone, and not as a part of a longer one. */
const withoutWords = (text: string, words: readonly string[]): string =>
  words.reduce(
    (rest, word) =>
      rest.replaceAll(word, (_, at: number) =>
        /[a-z\d]/i.test(rest.charAt(at - 1) + rest.charAt(at + word.length)) ? word : HIDDEN,
      ),
    text,
  );

/** Whether a value that is fit to print lacks something. */
export const isMasked = (shown: unknown, value: unknown): boolean =>
  (JSON.stringify(shown) ?? '').includes(HIDDEN) && JSON.stringify(shown) !== JSON.stringify(value);

function exposureOf(holder: Field, key: Key, outer: Exposure): Exposure {
  if (outer === 'secret' || holdsSecret(holder, key)) return 'secret';
  return givesValues(holder, key) ? 'input' : outer;
}

/** A Secret may also lie inside another object, such as a ResourceSet or a patch. */
function holdsSecret(holder: Field, key: Key): boolean {
  if (holder.at('kind').value === 'Secret' && SECRET_KEYS.includes(key)) return true;
  const text = holder.at(key).text();
  if (key === 'patch' && holder.at('target', 'kind').value === 'Secret')
    return /\b(data|stringData)\b/.test(JSON.stringify(holder.at(key).value));
  if (text === undefined || isUnknown(text)) return false;
  // An ExternalSecret's `secretKey` is only the name of a key.
  if (key === 'secretKey' && holder.at('remoteRef').present) return false;
  const name = key === 'value' ? holder.at('name').text() : key;
  const [credential] = `${name}: ${text}`.matchAll(CREDENTIAL);
  return key === LAST_APPLIED || (credential !== undefined && credential.index < String(name).length);
}

const changesIn = (before: Map<string, string>, after: Map<string, string>): SecretChange[] =>
  [...new Set([...before.keys(), ...after.keys()])]
    .map((key): SecretChange => [unescaped(before.get(key) ?? ''), unescaped(after.get(key) ?? '')])
    .filter(([old, now]) => old !== now);
