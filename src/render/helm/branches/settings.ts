/** The changes to a chart's defaults that a search tries, and the flags of Helm that make them. */
import { type Field, isMapping } from '../../../model/field.ts';
import { startsWith } from '../../../model/field-path.ts';
import type { Key, Path } from '../../../model/origin.ts';
import { causedBy } from '../../../model/write.ts';
import type { Block } from '../../gotemplate/syntax/tree.ts';
import { Release } from '../release/release.ts';
import { spellPath } from '../values/merge.ts';

export interface Setting {
  readonly path: Path;
  readonly value: unknown;
  /**
   * `asked`: a condition asks for just this value. `typed`: it asks for this type. `guessed`: its shape is our guess.
   * `foreign`: it only differs from all that the chart compares it with, so it may well be invalid.
   * `api`: it is no value, and `path` holds an API version that the cluster has.
   */
  readonly is: 'asked' | 'typed' | 'guessed' | 'foreign' | 'api';
  /** The blocks that it was given for. */
  readonly takes?: readonly Block[];
  /** It takes no branch, and only gives what the chart then needs. */
  readonly isCompanion?: boolean;
}

export type Flag = readonly [name: 'set' | 'set-json' | 'api-versions', text: string];

/** The setting that gave the value at a path, if any did. */
export const settingOf = (settings: readonly Setting[], path: Path): Setting | undefined =>
  settings.findLast((setting) => startsWith(path, setting.path));

/** Later settings go over earlier ones. Lists do not merge, so one that is changed is given whole. */
function valuesOf(settings: readonly Setting[], defaults: Field, under: unknown = {}): Record<string, unknown> {
  const own = new Set<unknown>();
  const put = (given: unknown, usual: unknown, path: Path, depth: number, value: unknown): unknown => {
    const key = path[depth];
    if (key === undefined) return value;
    const start = given ?? (typeof key === 'number' ? usual : undefined);
    if (typeof key === 'number' && !(Array.isArray(start) && key < start.length)) return given;
    const copy = own.has(start)
      ? start
      : typeof key === 'number'
        ? [...(start as unknown[])]
        : { ...(isMapping(start) && start) };
    const holder = copy as Record<Key, unknown>;
    const child = put(childOf(holder, key), childOf(usual, key), path, depth + 1, value);
    if (child === undefined || key === '__proto__') return given;
    holder[key] = child;
    own.add(holder);
    return holder;
  };
  let values = under;
  for (const { is, path, value } of settings) if (is !== 'api') values = put(values, defaults.value, path, 0, value);
  return values as Record<string, unknown>;
}

const childOf = (holder: unknown, key: Key): unknown =>
  typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
    ? (holder as Record<Key, unknown>)[key]
    : undefined;

const apisIn = (settings: readonly Setting[]): string[] =>
  settings.flatMap(({ is, path }) => (is === 'api' ? String(path[0]) : []));

/** It leaves out Helm's own merge, which costs more than running a template. `releaseOfFlags` has the last word. */
export function releaseWith(base: Release, settings: readonly Setting[]): Release {
  const { context, request, chart, values } = base;
  const apiVersions = apisIn(settings);
  const effective = causedBy(request.at, valuesOf(settings, base.effective, base.effective.value));
  return new Release(context, apiVersions.length ? { ...request, apiVersions } : request, chart, {
    from: base,
    values,
    effective,
  });
}

export function flagsOf(settings: readonly Setting[], defaults: Field): Flag[] {
  const flagsBelow = (value: unknown, path: Path): Flag[] => {
    const entries = isMapping(value) ? Object.entries(value) : [];
    const isWhole = settings.some((setting) => setting.path.length === path.length && startsWith(path, setting.path));
    if (!path.length || (entries.length && (entries.length === 1 || !isWhole)))
      return entries.flatMap(([key, child]) => flagsBelow(child, [...path, key]));
    // `--set` makes an integer of a number, where a values file makes a float.
    const isPlain =
      typeof value === 'boolean' ||
      (typeof value === 'string' && /^(?!(?:true|false|null)$)[a-z][\w./-]*$/i.test(value));
    return [
      isPlain ? ['set', `${spellPath(path)}=${value}`] : ['set-json', `${spellPath(path)}=${JSON.stringify(value)}`],
    ];
  };
  // What only stands in for the defaults of a missing subchart is of least interest.
  const isFiller = ([, text]: Flag) => Number(text.endsWith('={}'));
  return [
    ...flagsBelow(valuesOf(settings, defaults), []).sort((a, b) => isFiller(a) - isFiller(b)),
    ...apisIn(settings).map((api): Flag => ['api-versions', api]),
  ];
}

/** The release that Helm makes of these flags. Throws a `Failure` if it refuses them. */
export function releaseOfFlags({ context, request, chart }: Release, flags: readonly Flag[]): Release {
  const values = flags.flatMap(([kind, text]) =>
    kind === 'api-versions' ? [] : { kind, assignment: causedBy(request.at, text) },
  );
  const apiVersions = flags.flatMap(([kind, text]) => (kind === 'api-versions' ? text : []));
  return new Release(context, { ...request, values, apiVersions }, chart);
}

const quoted = (word: string): string => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** For a POSIX shell. */
export const spellFlags = (flags: readonly Flag[]): string =>
  flags.map(([name, text]) => `--${name} ${quoted(text)}`).join(' ');
