import {
  compareVersions,
  isVersion,
  MAX_LENGTH,
  parseVersion,
  satisfies,
  type Version,
} from '../../../../base/semver.ts';
import { CallError, Declined } from '../../errors.ts';
import { type Functions, fn } from '../../function.ts';
import { type GoFunction, Integer, type IntegerType, int, Struct, type StructType, type Value } from '../../values.ts';
import { methodsOf } from './methods.ts';

const UINT64: IntegerType = { name: 'uint64', kind: 'uint64' };

class VersionValue extends Struct {
  readonly version: Version;
  readonly original: string;

  constructor(type: StructType, original: string) {
    super(type);
    const version = parseVersion(checked(original));
    if (!version) throw new CallError('the version is not a semantic version');
    this.version = version;
    this.original = original;
  }
}

function checked(text: string): string {
  if (text.length > MAX_LENGTH) throw new Declined(`a version or constraint of more than ${MAX_LENGTH} characters`);
  return text;
}

const textOf = ({ major, minor, patch, prerelease, metadata }: Version): string =>
  `${major}.${minor}.${patch}${prerelease && `-${prerelease}`}${metadata && `+${metadata}`}`;

const getter = (get: (version: Version) => Value) => fn(['any'], (self) => get((self as VersionValue).version));

const comparison = (judge: (order: number) => Value) =>
  fn(['any', 'any'], (self, other) => {
    if (other === null) throw new Declined('a comparison with a nil version');
    if (!(other instanceof VersionValue) || !other.type.isPointer) throw new CallError('it needs a version');
    return judge(compareVersions((self as VersionValue).version, other.version));
  });

/** A changed version keeps the `v` of the original, and is no pointer. */
function changed(self: Value, change: (version: Version) => Partial<Version>): VersionValue {
  const { version, original } = self as VersionValue;
  return new VersionValue(VALUE, (original[0] === 'v' ? 'v' : '') + textOf({ ...version, ...change(version) }));
}

const increment = (change: (version: Version) => Partial<Version>) =>
  fn(['any'], (self) => changed(self, (version) => ({ prerelease: '', metadata: '', ...change(version) })));

const setter = (part: 'prerelease' | 'metadata') =>
  fn(['any', 'string'], (self, text) => {
    if (text.includes('+')) throw new CallError(`the ${part} holds a plus sign`);
    return changed(self, () => ({ [part]: text }));
  });

const OF_VALUES = {
  String: getter(textOf),
  Value: getter(textOf),
  Major: getter(({ major }) => new Integer(major, UINT64)),
  Minor: getter(({ minor }) => new Integer(minor, UINT64)),
  Patch: getter(({ patch }) => new Integer(patch, UINT64)),
  Prerelease: getter(({ prerelease }) => prerelease),
  Metadata: getter(({ metadata }) => metadata),
  IncMajor: increment(({ major }) => ({ major: major + 1n, minor: 0n, patch: 0n })),
  IncMinor: increment(({ minor }) => ({ minor: minor + 1n, patch: 0n })),
  IncPatch: increment(({ patch, prerelease }) => ({ patch: prerelease ? patch : patch + 1n })),
  SetPrerelease: setter('prerelease'),
  SetMetadata: setter('metadata'),
};

const OF_POINTERS = {
  ...OF_VALUES,
  Original: fn(['any'], (self) => (self as VersionValue).original),
  Compare: comparison(int),
  Equal: comparison((order) => order === 0),
  LessThan: comparison((order) => order < 0),
  LessThanEqual: comparison((order) => order <= 0),
  GreaterThan: comparison((order) => order > 0),
  GreaterThanEqual: comparison((order) => order >= 0),
};

const typeOf = (name: string, methods: Functions): StructType => ({
  name,
  methods,
  isPointer: name[0] === '*',
  toJson: (self) => textOf((self as VersionValue).version),
});

const VALUE = typeOf('semver.Version', methodsOf(OF_VALUES, 'MarshalJSON MarshalText'));
const POINTER = typeOf(
  '*semver.Version',
  methodsOf(OF_POINTERS, 'MarshalJSON MarshalText Scan UnmarshalJSON UnmarshalText'),
);

export const SEMVER: Readonly<Record<string, GoFunction>> = {
  semver: fn(['string'], (text) => new VersionValue(POINTER, text)),
  semverCompare: fn(['string', 'string'], (constraint, version, call) => {
    call.spend(constraint.length / 2);
    const result = satisfies(checked(version), checked(constraint));
    if (result !== undefined) return result;
    throw new CallError(isVersion(version) ? 'the constraint is malformed' : 'the version is not a semantic version');
  }),
};
