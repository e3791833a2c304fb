import { memoize } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import { digest } from '../../../host/cache.ts';
import { decode } from '../../../host/encoding.ts';
import { Field, isMapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { parseFile, parseValues, YamlError } from '../../../yaml/parse.ts';

/** Each release of a packed chart has files of its own, since they lead to its line, but their bytes are the same. */
const packedValues = memoize((bytes: Buffer) => parseValues(decode(bytes), 'kubectl'));

export const bytesDigest = memoize((bytes: Buffer) => digest([bytes]));

/** A file of a chart. It is either in the repository, or packed in an archive that some line asks for. */
export class ChartFile {
  /** Its path in its own chart. */
  readonly name: string;
  readonly bytes: Buffer;
  readonly place: string | Origin;
  #text: string | undefined;
  #mapping: Field | undefined;

  constructor(name: string, bytes: Buffer, place: string | Origin) {
    this.name = name;
    this.bytes = bytes;
    this.place = place;
  }

  get text(): string {
    this.#text ??= decode(this.bytes);
    return this.#text;
  }

  /** The bytes that Helm loads, which are without a UTF-8 byte-order mark. */
  get content(): Buffer {
    return this.bytes.subarray(this.bytes.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0);
  }

  get isPacked(): boolean {
    return typeof this.place !== 'string';
  }

  get isTemplate(): boolean {
    return this.name.startsWith('templates/');
  }

  /** The origin of a span. A packed file cannot be edited, so there it is the line that asks for the archive. */
  at({ start, end }: Span = { start: 0, end: 0 }): Origin {
    return typeof this.place === 'string' ? { kind: 'text', file: this.place, start, end } : this.place;
  }

  /** Throws a `Failure` if it is not YAML. */
  documents(): Field[] {
    const { place } = this;
    if (typeof place === 'string') return parseFile(this.text, place, 'kubectl');
    try {
      const origin: Origin = { kind: 'within', host: place, text: '' };
      return packedValues(this.bytes).map((value) => new Field(value, origin));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      throw buildFailure(`${this.name} of this packaged chart is not YAML: ${error.message}`, place);
    }
  }

  /** The mapping that it holds, which may be empty. Throws a `Failure` if it holds anything else. */
  mapping(): Field {
    this.#mapping ??= this.documents().find((document) => document.present) ?? new Field({}, this.at());
    if (!isMapping(this.#mapping.value)) throw buildFailure(`${this.name} must hold a mapping`, this.#mapping);
    return this.#mapping;
  }
}

/** Whether a field comes from the `documents` of a packed file. */
export const isPacked = ({ origin }: Field): boolean => origin.kind === 'within' && origin.text === '';
