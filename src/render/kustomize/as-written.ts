import type { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { ScalarStyles, type WrittenScalar } from '../../yaml/scalar-styles.ts';

export interface AsWritten {
  /** A scalar's text: `1.10` for the number 1.1, and nothing for a null that was left blank. */
  text(field: Field): string;
  isQuoted(field: Field): boolean;
  hasPlainKey(field: Field): boolean;
}

const TIMESTAMP = /^\d{4}-\d\d-\d\dT/;

/** For an object that was turned into JSON and back. */
export const THROUGH_JSON: AsWritten = {
  text: ({ value }) => (value === undefined || (typeof value === 'object' && value) ? '' : String(value)),
  isQuoted: ({ value }) => typeof value === 'string' && /^(?:|true|false|null|[-+]?[\d.]+)$/.test(value),
  hasPlainKey: () => false,
};

/** Values do not keep their style, so a file is parsed again when one of its scalars is asked about. */
export function asWrittenIn(repository: Repository): AsWritten {
  /** The styles of the file or the string that holds this origin. */
  function stylesAround(origin: Extract<Origin, { kind: 'yaml' | 'embedded' }>): ScalarStyles {
    if (origin.kind === 'yaml')
      return repository.query(`styles ${origin.file}`, (read) => new ScalarStyles(read.textOf(origin.file) ?? ''));
    const text = scalarAt(origin.host)?.text ?? '';
    return repository.query(`embedded styles ${text}`, () => new ScalarStyles(text));
  }

  const scalarAt = (origin: Origin): WrittenScalar | undefined =>
    isInYaml(origin) ? stylesAround(origin).scalar(origin.document, origin.path) : undefined;

  return {
    text(field) {
      const { value } = field;
      if (typeof value === 'string' && !TIMESTAMP.test(value)) return value;
      if (value === undefined || (typeof value === 'object' && value !== null)) return '';
      const scalar = scalarAt(field.origin);
      // A blank stands only for null. Any other value at its place was put there by the build.
      return scalar?.isPlain && (scalar.text || value === null) ? scalar.text : String(value);
    },
    hasPlainKey: ({ origin }) => isInYaml(origin) && stylesAround(origin).hasPlainKey(origin.document, origin.path),
    isQuoted: ({ origin }) => scalarAt(origin)?.isPlain === false,
  };
}

const isInYaml = (origin: Origin) => origin.kind === 'yaml' || origin.kind === 'embedded';
