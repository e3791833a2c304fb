/** What `synclint diff` finds. All of it is plain data, and holds no value of a Secret. */
import type { BaseFlaws } from './base-flaws.ts';
import type { Coverage, ReportedGap, UnseenChange } from './result.ts';

/** What a deployer does about a change. */
export interface Consequence {
  readonly kind:
    | 'restarts'
    | 'no-restart'
    | 'reruns'
    | 'recreated'
    | 'pruned'
    | 'left-behind'
    | 'refused'
    | 'held'
    | 'adopted';
  /** One sentence. */
  readonly text: string;
  readonly losesData?: boolean | undefined;
}

/** Why a difference is folded away. */
export type Noise = 'version-label' | 'checksum' | 'random' | 'ignored' | 'sops-metadata';

/** The key of a mapping, the index of a list's item, or the fields by which an item is known: `{ "name": "web" }`. */
export type PathStep = string | number | Readonly<Record<string, string>>;

export interface FieldValue {
  /** A JSON pointer into that side's object, as `synclint render` prints it. */
  readonly pointer: string;
  readonly value: unknown;
}

export interface FieldChange {
  /** Under `reordered`, the values are the keys of the items that both sides of a list have. */
  readonly change: 'added' | 'changed' | 'removed' | 'reordered';
  readonly path: readonly PathStep[];
  readonly before?: FieldValue | undefined;
  readonly after?: FieldValue | undefined;
  /** Some of a value is secret, and `***` stands for that part. */
  readonly masked?: true | undefined;
  readonly folded?: Noise | undefined;
}

export interface EditedLine {
  readonly file: string;
  readonly line: number;
  /** Absent where the line may hold a secret. */
  readonly text?: string | undefined;
  /** The line is gone, and its number is the one that it had at the base. */
  readonly removed?: true | undefined;
}

/** Where a change is deployed. */
export interface Destination {
  /** Named after its roots. Absent for a chart or manifests that nothing in the repository deploys. */
  readonly cluster?: string | undefined;
  /** Absent for a manifest that no unit applies, such as a root Application. */
  readonly unit?: string | undefined;
}

/** One change to one object, wherever it repeats. */
export interface ObjectChange {
  /** A `moved` object is the same, but another unit applies it. */
  readonly change: 'added' | 'changed' | 'removed' | 'moved';
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly name: string;
  readonly destinations: readonly Destination[];
  /** The unit that applied it at the base, if that is another. */
  readonly movedFrom?: string | undefined;
  /** For an object that is added or removed, there is one, and its path is empty. */
  readonly fields: readonly FieldChange[];
  readonly causes: readonly EditedLine[];
  /** Each has `only` if it does not hold for all destinations. */
  readonly consequences: readonly (Consequence & { readonly only?: readonly Destination[] | undefined })[];
}

export interface ObjectCounts {
  readonly added: number;
  readonly changed: number;
  readonly removed: number;
  readonly moved: number;
}

export interface UnitChange extends Destination {
  readonly change: 'added' | 'changed' | 'removed';
  /** Its cluster's root is commented out, archived or test data. */
  readonly isRetired: boolean;
  readonly objects: ObjectCounts;
  /** What follows for the unit as a whole, such as a failed build or a hook that runs again. */
  readonly consequences: readonly Consequence[];
}

/** A chart or an image that changes its version. One that is new has no `from`, and one that is dropped no `to`. */
export interface VersionMove {
  readonly name: string;
  /** For an image that comes from another repository now. */
  readonly previousName?: string | undefined;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly destinations: readonly Destination[];
}

/** Objects that are rendered on one side only, because the other side failed or was not seen. */
export interface Uncompared extends Destination {
  readonly objects: number;
  readonly reason: string;
}

export interface DiffSummary extends Coverage, ObjectCounts {
  readonly units: number;
  /** The differences that are folded away, in all destinations. */
  readonly folded: Readonly<Partial<Record<Noise, number>>>;
}

export interface DiffSide {
  /** The commit. Absent for the work tree. */
  readonly id?: string | undefined;
  readonly name: string;
}

export interface Diff {
  readonly base: DiffSide & BaseFlaws;
  readonly head: DiffSide;
  /** Something differs, be it only what is folded or what could not be seen. */
  readonly hasChanges: boolean;
  /** An object counts once for each destination. */
  readonly summary: DiffSummary;
  readonly units: readonly UnitChange[];
  readonly charts: readonly VersionMove[];
  readonly images: readonly VersionMove[];
  /** The gravest first. */
  readonly objects: readonly ObjectChange[];
  readonly uncompared: readonly Uncompared[];
  readonly unseenChanges: readonly UnseenChange[];
  /** These two are as in the result of a lint of the head. */
  readonly gaps: readonly ReportedGap[];
  readonly passedOver: readonly string[];
  readonly internalErrors: readonly string[];
}
