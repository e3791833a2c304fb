/** Checks values against each chart's `values.schema.json`, as Helm's `ValidateAgainstSchema` does. */
import { compareText, memoize } from '../../../base/collections.ts';
import { Field } from '../../../model/field.ts';
import { fieldAtPointer, keysInPointer } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { Downloader } from '../../remote-schema.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Member } from '../chart/members.ts';
import { isSchema } from '../chart/schema.ts';
import type { HelmMajor } from '../request.ts';
import type { Breach } from './schema/breaches.ts';
import { BUNDLE } from './schema/references.ts';

const UNREADABLE = {
  reason: 'the values are not checked against a schema that refers to other files, or that only Helm can read',
  remedy: BUNDLE,
};

interface Complaint {
  readonly cause: string;
  /** The effective values themselves, if it is about no single value. */
  readonly at: Field;
  /** The schema wants a value where there is none, or only an empty one. */
  readonly wantsValue: boolean;
}

export interface SchemaVerdict {
  readonly complaint?: Complaint;
  /** One for each schema that refers to what cannot be had, or that cannot be judged as Helm would. */
  readonly unchecked: Gap[];
}

export type SchemaCheck = (enabled: readonly Member[], effective: Field) => SchemaVerdict;

const schemaOf = memoize(({ chart }: Member) => chart.files.find(isSchema));

/** A check for any values, and for any of these members. */
export async function loadSchemas(
  context: Downloader,
  members: readonly Member[],
  helm: HelmMajor,
): Promise<SchemaCheck> {
  if (!members.some(schemaOf)) return () => ({ unchecked: [] });
  const { judgeOf } = await import('./schema/judge.ts');
  const files = members.flatMap((member) => schemaOf(member) ?? []);
  const judges = new Map(
    await Promise.all(files.map(async (file) => [file, await judgeOf(context, file, helm)] as const)),
  );
  return (enabled, effective) => {
    const unchecked = new Map<ChartFile, Gap>();
    const complaints = enabled.flatMap((member) => {
      const file = schemaOf(member);
      if (!file) return [];
      const values = effective.at(...member.scope);
      const verdict = judges.get(file)?.(values.value) ?? UNREADABLE;
      if (Array.isArray(verdict)) return verdict.map((breach) => complaintOf(breach, values));
      if (verdict instanceof Error)
        return { cause: verdict.message, at: placeIn(file, verdict.path), wantsValue: false };
      unchecked.set(file, { ...verdict, at: file.at() });
      return [];
    });
    // A missing value comes first, since giving it may settle the others.
    const [complaint] = complaints.sort(
      (a, b) => Number(b.wantsValue) - Number(a.wantsValue) || compareText(a.cause, b.cause),
    );
    return { ...(complaint && { complaint }), unchecked: [...unchecked.values()] };
  };
}

export const checkSchemas = async (
  context: Downloader,
  enabled: readonly Member[],
  effective: Field,
  helm: HelmMajor,
): Promise<SchemaVerdict> => (await loadSchemas(context, enabled, helm))(enabled, effective);

function complaintOf({ pointer, key, reason, wantsValue }: Breach, values: Field): Complaint {
  const keys = keysInPointer(pointer);
  const field = fieldAtPointer(values, pointer);
  return {
    cause: `the values break the chart's schema${keys.length ? ` at ${keys.join('.')}` : ''}: ${reason}`,
    at: key === undefined ? field : field.at(key),
    wantsValue: wantsValue || field.value === '',
  };
}

const placeIn = (file: ChartFile, path: Path): Field =>
  new Field(
    undefined,
    typeof file.place === 'string' && path.length ? { kind: 'yaml', file: file.place, document: 0, path } : file.at(),
  );
