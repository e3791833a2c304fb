import { isUnknown } from '../../model/unknown.ts';
import { atLeast } from '../../model/version.ts';
import { parseQuantity } from '../quantity.ts';
import type { Format } from './formats.ts';
import type { KeyOf, TypedField } from './typed-field.ts';

/** Faults that objects of many kinds can have. */
export type CommonFaultKind =
  | 'missing'
  | 'format'
  | 'keyFormat'
  | 'mustBe'
  | 'negative'
  | 'repeated'
  | 'noChoice'
  | 'forbidden'
  | 'nameSyntax'
  | 'nameLength'
  | 'labelLength'
  | 'labelSyntax'
  | 'repeatedContainer'
  | 'noImage'
  | 'noVolume'
  | 'twoValues'
  | 'requestAboveLimit'
  | 'fileMode';

export type JobFaultKind =
  | 'restartMissing'
  | 'restartRefused'
  | 'restartWithPolicy'
  | 'indexedName'
  | 'selectorNotManual'
  | 'selectorMismatch'
  | 'selectorInCronJob'
  | 'reservedLabel'
  | 'notString'
  | 'notNumber'
  | 'needsIndexed'
  | 'needsCompletions'
  | 'schedule'
  | 'timeZone';

/** Faults that no Job has. */
export type OtherFaultKind = 'podsNotSelected' | 'tooLarge' | 'notJson';
export type FaultKind = CommonFaultKind | JobFaultKind | OtherFaultKind | 'pasted';

/** A reason for the API server to refuse an object. */
export interface Fault {
  readonly kind: FaultKind;
  /** The value at fault, or the place of one that is missing. */
  readonly field: TypedField;
  /** What the field is, what it must be, or what it conflicts with. */
  readonly detail?: string | undefined;
  readonly advice?: string | undefined;
  /** The longest that the value may be. */
  readonly limit?: number | undefined;
  /** The field that makes this one wrong. It is absent if the conflict is with its default. */
  readonly other?: TypedField | undefined;
  /** The list that should hold what the field names. */
  readonly lacking?: TypedField | undefined;
  /** The first release of Kubernetes that accepts it. */
  readonly until?: string | undefined;
  /** An update of an object that exists would pass. */
  readonly onCreate?: boolean;
}

/** Faults that are reported at a field that is present, but are caused by another that is missing. */
const OMISSIONS: readonly FaultKind[] = [
  'noChoice',
  'noVolume',
  'needsIndexed',
  'needsCompletions',
  'selectorMismatch',
  'podsNotSelected',
];

/** Whether adding a field could mend the fault. */
export const isOmission = ({ kind, field, other }: Fault): boolean =>
  !field.present || other?.present === false || OMISSIONS.includes(kind);

type Details = Omit<Fault, 'kind' | 'field'>;

/** Collects the faults of one object. Each check passes over what is unknown or has the wrong type. */
export class Faults {
  readonly list: Fault[] = [];
  readonly #version: string;

  constructor(version: string) {
    this.#version = version;
  }

  /** Whether the target is this release of Kubernetes or a later one. */
  since(release: string): boolean {
    return atLeast(this.#version, release);
  }

  add(kind: FaultKind, field: TypedField, details: Details = {}): void {
    const { other, until } = details;
    if (field.isLegible && (other?.isLegible ?? true) && !(until && this.since(until)))
      this.list.push({ kind, field, ...details });
  }

  /**
   * Reports a missing field that the schema leaves optional. `needer` says in words what needs it, and `other` is the
   * field that does.
   */
  require(field: TypedField, needer?: string, other?: TypedField): void {
    if (!field.isSet) this.add('missing', field, { detail: needer, other });
  }

  /**
   * Reports an empty string or list. It is for fields that cannot be absent, since the schema requires them or they
   * have a default.
   */
  filled(...fields: TypedField[]): void {
    for (const field of fields) if (field.present) this.require(field);
  }

  /** `when` completes "cannot have this field". */
  forbid(field: TypedField, when: string, other?: TypedField): void {
    if (field.isSet) this.add('forbidden', field, { detail: when, other });
  }

  mustBe(field: TypedField, detail: string, other?: TypedField): void {
    this.add('mustBe', field, { detail, other });
  }

  /** The empty string passes, as an absent field does. */
  format(field: TypedField, { test, noun, advice, until, limit }: Format): void {
    const text = field.string();
    if (!text || test(text)) return;
    const isTooLong = limit !== undefined && text.length > limit;
    this.add('format', field, { detail: noun, advice, until, limit: isTooLong ? limit : undefined });
  }

  /** As `format`, where the empty string is refused too. */
  filledAs(field: TypedField, format: Format): void {
    if (field.value === '') this.require(field);
    else this.format(field, format);
  }

  key(entry: TypedField, { test, noun, advice }: Format): void {
    const key = String(entry.key);
    if (!test(key) && !isUnknown(key)) this.add('keyFormat', entry, { detail: noun, advice });
  }

  among(field: TypedField, values: readonly string[], other?: TypedField): void {
    const text = field.string();
    if (text && !values.includes(text)) this.mustBe(field, values.join(' or '), other);
  }

  range(field: TypedField, least: number, most = Number.POSITIVE_INFINITY): void {
    const number = field.number();
    if (number !== undefined && (number < least || number > most))
      this.mustBe(field, Number.isFinite(most) ? `from ${least} to ${most}` : `at least ${least}`);
  }

  /** For numbers and quantities. */
  notNegative(...fields: TypedField[]): void {
    for (const field of fields) {
      if (field.present && (field.number() ?? parseQuantity(field.string()) ?? 0) < 0)
        this.add('negative', field, { detail: String(field.key) });
    }
  }

  positive(...quantities: TypedField[]): void {
    for (const quantity of quantities)
      if ((parseQuantity(quantity.text()) ?? 1) <= 0) this.mustBe(quantity, 'more than 0');
  }

  /** Fields whose identity is `undefined` are not compared. */
  unique<P extends TypedField>(
    fields: readonly P[],
    identityOf: (field: P) => unknown = (field) => field.text() || undefined,
    kind: FaultKind = 'repeated',
  ): void {
    if (fields.length < 2) return;
    const seen = new Map<unknown, TypedField>();
    for (const field of fields) {
      const identity = identityOf(field);
      const other = seen.get(identity);
      if (other) this.add(kind, field, { other });
      else if (identity !== undefined) seen.set(identity, field);
    }
  }

  atMostOne<T>(holder: TypedField<T>, keys: readonly KeyOf<T>[]): TypedField | undefined {
    const [first, second] = holder
      .entries()
      .filter(([key, field]) => (keys as readonly string[]).includes(key) && field.isSet);
    if (first && second) this.forbid(second[1], `beside ${first[0]}`, first[1]);
    return first?.[1];
  }

  /** Reports a mapping that does not have exactly one of `keys`. An absent mapping is no fault. */
  exactlyOne<T>(holder: TypedField<T>, keys: readonly KeyOf<T>[]): void {
    if (holder.present && !this.atMostOne(holder, keys)) this.noChoice(holder, keys);
  }

  noChoice<T>(holder: TypedField<T>, keys: readonly KeyOf<T>[]): void {
    if (keys.every((key) => holder.at(key).isLegible)) this.add('noChoice', holder, { detail: keys.join(', ') });
  }
}
