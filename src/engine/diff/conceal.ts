/** Hides what is secret in the values that a diff shows. Unlike a quoted line, they do not give away its length. */
import { fromBase64 } from '../../base/text.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Key, Path } from '../../model/origin.ts';
import { isUnknown, showUnknowns } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import type { Project } from '../project.ts';
import { CREDENTIAL, valueMaskOf } from '../secrets/values.ts';

const HIDDEN = '***';
const SECRET_KEYS: readonly Key[] = ['data', 'stringData', 'binaryData'];
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** Under these, a declaration gives values to a chart or a build, which may write them into a Secret. */
const INPUT_KEYS: readonly Key[] = ['values', 'valuesObject', 'parameters', 'substitute', 'inputs', 'elements'];
const EMBEDDED_SECRET = /(?=.*kind["']?:\s*["']?Secret\b).*\b(?:data|stringData)["']?:/s;
/** A shorter text is in a Secret's value by chance. */
const SHORTEST_PART = 4;

/** How the values at and below a field are treated. */
type Exposure = 'open' | 'input' | 'secret';

/** The old and the new value under one key of a Secret. A side that lacks the key is empty. */
type SecretChange = readonly [string, string];

export class Concealer {
  readonly #project: Project;
  readonly #masks: readonly ((text: string) => string)[];
  readonly #hidden = new Set<string>();
  readonly #changes: readonly SecretChange[];

  /** `secrets` are those that differ, each as its old and new version. */
  constructor(project: Project, worlds: readonly World[], secrets: readonly (readonly (KubeObject | undefined)[])[]) {
    this.#masks = worlds.map(valueMaskOf);
    this.#project = project;
    this.#changes = secrets.flatMap(([before, after]) => changesIn(dataOf(before), dataOf(after)));
  }

  /** The value at `path`, fit to print. */
  valueAt(object: KubeObject, path: Path): unknown {
    const [holder, key] = [object.at(...path.slice(0, -1)), path.at(-1)];
    const exposure = path.reduce<Exposure>(
      (outer, step, depth) => exposureOf(object.at(...path.slice(0, depth)), step, outer),
      'open',
    );
    return this.#value(key === undefined ? object : holder.at(key), exposure);
  }

  /** A name or a message. */
  text(text: string): string {
    const shown = showUnknowns(this.#project.shownText(text));
    const masked = this.#masks.reduce((rest, mask) => mask(rest), shown);
    return masked === shown ? shown : masked.replace(/\*{4,}/g, HIDDEN);
  }

  /** Whether a text was hidden in one of the values so far, or would be as a chart's value. */
  isSecret(text: string): boolean {
    return this.#hidden.has(text) || this.#feedsSecret(text);
  }

  /** Whether a text is, or is a part of, what changes in a Secret. */
  #feedsSecret(text: string): boolean {
    if (!text || text === 'true' || text === 'false') return false;
    return this.#changes.some(
      ([before, after]) =>
        text === before ||
        text === after ||
        (text.length >= SHORTEST_PART && before.includes(text) !== after.includes(text)),
    );
  }

  #value(field: Field, exposure: Exposure): unknown {
    const child = (key: Key) => this.#value(field.at(key), exposureOf(field, key, exposure));
    if (Array.isArray(field.value)) return field.value.map((_, index) => child(index));
    if (isMapping(field.value))
      return Object.fromEntries(Object.keys(field.value).map((key) => [showUnknowns(key), child(key)]));
    const text = field.text();
    if (text === undefined) return field.value;
    if (exposure === 'secret' || EMBEDDED_SECRET.test(text) || (exposure === 'input' && this.#feedsSecret(text))) {
      this.#hidden.add(text);
      return HIDDEN;
    }
    const shown = this.text(text).replace(CREDENTIAL, (_, key) => key + HIDDEN);
    return shown === text ? field.value : shown;
  }
}

/** Whether a value that is fit to print lacks something. */
export const isMasked = (shown: unknown, value: unknown): boolean =>
  (JSON.stringify(shown) ?? '').includes(HIDDEN) && JSON.stringify(shown) !== JSON.stringify(value);

function exposureOf(holder: Field, key: Key, outer: Exposure): Exposure {
  if (outer === 'secret' || holdsSecret(holder, key)) return 'secret';
  return INPUT_KEYS.includes(key) ? 'input' : outer;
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

function dataOf(secret: KubeObject | undefined): Map<string, string> {
  const under = (key: string, decode: (text: string) => string) =>
    (secret?.at(key).entries() ?? []).map(([name, field]) => [name, decode(field.text() ?? '').trim()] as const);
  return new Map([...under('data', fromBase64), ...under('stringData', String)]);
}

const changesIn = (before: Map<string, string>, after: Map<string, string>): SecretChange[] =>
  [...new Set([...before.keys(), ...after.keys()])]
    .map((key): SecretChange => [before.get(key) ?? '', after.get(key) ?? ''])
    .filter(([old, now]) => old !== now);
