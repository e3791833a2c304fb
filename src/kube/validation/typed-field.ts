import { Field, isMapping } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';

export type KeyOf<T> = keyof T & string;
type Entry<T, K extends keyof T> = NonNullable<T[K]>;
type Item<T> = T extends readonly (infer Element)[] ? Element : unknown;

/**
 * A field that should hold a `T` of `kubernetes-types`, so that the compiler checks each key that is read. The value
 * is as untrusted as any other. It also knows its place in the final object, which an origin does not give.
 */
export class TypedField<T = unknown> extends Field {
  readonly parent: TypedField | undefined;
  readonly key: Key;

  private constructor(value: unknown, source: Field, key: Key | undefined) {
    super(value, key === undefined ? source.origin : source, key);
    this.parent = key === undefined ? undefined : (source as TypedField);
    this.key = key ?? '';
  }

  static of<T>(object: Field): TypedField<T> {
    return new TypedField(object.value, object, undefined);
  }

  override at<A extends KeyOf<T>>(a: A): TypedField<Entry<T, A>>;
  override at<A extends KeyOf<T>, B extends KeyOf<Entry<T, A>>>(a: A, b: B): TypedField<Entry<Entry<T, A>, B>>;
  override at(key: string, ...deeper: string[]): TypedField {
    const { value } = this;
    const child = new TypedField<Record<string, unknown>>(
      isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined,
      this,
      key,
    );
    return deeper.length ? child.at(...(deeper as [string])) : child;
  }

  override items(): TypedField<Item<T>>[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => new TypedField(item, this, index)) : [];
  }

  override entries(): [string, TypedField<T[keyof T]>][] {
    const { value } = this;
    return isMapping(value) ? Object.keys(value).map((key) => [key, new TypedField(value[key], this, key)]) : [];
  }

  /** Another entry of the mapping that holds this one. */
  sibling(key: string): Field {
    return (this.parent ?? this).as<Record<string, unknown>>().at(key);
  }

  /** The same field under another type: that of its kind, or one with a key that the library lacks. */
  as<Other>(): TypedField<Other> {
    return this as unknown as TypedField<Other>;
  }

  get path(): Path {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** Go cannot tell an absent field from an empty string or list. */
  get isSet(): boolean {
    return this.present && this.value !== '' && !(Array.isArray(this.value) && !this.value.length);
  }

  /**
   * Whether the field can be judged: neither it nor anything above it is unknown, and nothing above it has the wrong
   * type.
   */
  get isLegible(): boolean {
    const { parent } = this;
    if (this.unknown) return false;
    if (!parent) return true;
    return (!parent.present || typeof this.key === 'number' || isMapping(parent.value)) && parent.isLegible;
  }
}
