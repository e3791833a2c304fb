import { memoizeAsync } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Gap } from '../../model/rendered.ts';
import { celReaderFor } from '../../tools/cel/reader.ts';

/** The expressions in a `spec` that Flux may accept, but that the parser here cannot read. */
export const celGaps = memoizeAsync(async (spec: Field): Promise<readonly Gap[]> => {
  const fieldsOf = (list: string, ...keys: string[]) =>
    spec
      .at(list)
      .items()
      .flatMap((entry) => keys.map((key) => entry.at(key)));
  const fields = [
    ...fieldsOf('healthCheckExprs', 'current', 'failed', 'inProgress'),
    ...fieldsOf('dependsOn', 'readyExpr'),
  ];
  const read = await celReaderFor(fields);
  return fields
    .filter((field) => read(field)?.is === 'unsupported')
    .map(({ origin }) => ({
      reason: 'this expression uses CEL that synclint cannot read',
      remedy: 'write it without optional entries, quoted fields and message literals',
      at: origin,
    }));
});
