/** Finds the places in files that hold values, by the origins of what each release gives to its chart. */
import { groupBy, memoize, uniqueBy } from '../../base/collections.ts';
import { basename, dirname, isYamlFile } from '../../base/path.ts';
import { type Field, writtenOrigins } from '../../model/field.ts';
import { startsWith } from '../../model/field-path.ts';
import type { Key, Origin, Path } from '../../model/origin.ts';
import type { Release } from '../../render/helm/release/release.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { YamlCursor } from '../../yaml/cursor.ts';
import type { View } from '../assistant.ts';
import { handedOn } from './handed-on.ts';
import { type ChartValue, releasesIn } from './releases.ts';

/** In an address, the step into a string that holds YAML. */
const INSIDE = '\0inside';

/** Under these keys, deployers take values. */
export const VALUES_KEY = /^values(?:Object|Inline)?$/;

interface Address {
  readonly file: string;
  /** The index of the document and the path in it, and the same again after each `INSIDE`. */
  readonly steps: Path;
}

/** What is written at an address is the value at `keys`. */
interface Site extends Address {
  readonly keys: Path;
}

export function addressOf(origin: Origin): Address | undefined {
  if (origin.kind === 'yaml') return { file: origin.file, steps: [origin.document, ...origin.path] };
  if (origin.kind !== 'embedded') return undefined;
  const { host, document, path } = origin;
  // A generator makes a whole file into one string.
  if (host.kind === 'text' && host.start === 0) return { file: host.file, steps: [document, ...path] };
  const outer = addressOf(host);
  return outer && { file: outer.file, steps: [...outer.steps, INSIDE, document, ...path] };
}

export const stepsTo = ({ document, path, inner }: YamlCursor): Path => [
  document,
  ...path,
  ...(inner ? [INSIDE, ...stepsTo(inner)] : []),
];

const sitesOf = memoize(({ members, request }: Release): ReadonlyMap<string, readonly Site[]> => {
  const sites = [
    ...members.flatMap(({ chart, scope }) => {
      // A file with nothing in it gives no origin.
      const file = chart.files.find(({ name }) => name === 'values.yaml')?.place;
      const own = typeof file === 'string' ? [{ file, steps: [0], keys: scope }] : [];
      return [...own, ...sitesIn(chart.defaults, scope)];
    }),
    ...request.values.flatMap((layer) => (layer.kind === 'values' ? sitesIn(layer.values, []) : [])),
  ];
  const distinct = uniqueBy(sites, (site) => JSON.stringify([site.file, site.steps, site.keys]));
  return groupBy(distinct, ({ file }) => file);
});

/** That of the field, and of each part of it that was written elsewhere, as by a patch. */
function sitesIn(field: Field, keys: Path, hasOwnOrigin = true): Site[] {
  const address = hasOwnOrigin ? addressOf(field.origin) : undefined;
  const own = address ? [widened({ ...address, keys })] : [];
  const { value } = field;
  if (typeof value !== 'object' || value === null) return own;
  const moved = writtenOrigins.get(value);
  const children: [Key, Field][] = Array.isArray(value) ? [...field.items().entries()] : field.entries();
  return [...own, ...children.flatMap(([key, child]) => sitesIn(child, [...keys, key], moved?.has(key) ?? false))];
}

/** A patch that sets `spec.values.a.b` shows that all of its `spec.values` are values. A field that is copied does not. */
function widened(site: Site): Site {
  const { steps, keys } = site;
  const outer = steps.slice(0, Math.max(steps.length - keys.length, 0));
  const isRoot = outer.length === 1 || outer.at(-2) === INSIDE || VALUES_KEY.test(String(outer.at(-1)));
  return isRoot && startsWith(steps.slice(outer.length), keys) ? { ...site, steps: outer, keys: [] } : site;
}

const sitesByFile = memoize(({ world, repository }: View) => {
  const all = releasesIn(world).flatMap((deployed) =>
    [...sitesOf(deployed.release)].map(([file, sites]) => ({ deployed, file, sites })),
  );
  return groupBy(all, ({ file }) => repository.tree.realPath(file));
});

/** What is written at an address is this value of each of these releases. */
export function valuesAt(view: View, { file, steps }: Address): ChartValue[] {
  const given = sitesByFile(view).get(file);
  const values = !given
    ? valuesAside(view, file, steps.slice(1))
    : given.flatMap(({ deployed, sites }) => {
        const around = sites.filter((site) => startsWith(steps, site.steps));
        const depth = around.reduce((deepest, site) => Math.max(deepest, site.steps.length), 0);
        const nearest = around.filter((site) => site.steps.length === depth);
        return nearest.map(({ keys }) => ({ ...deployed, keys: [...keys, ...steps.slice(depth)] }));
      });
  return values.filter(({ keys }) => !keys.includes(INSIDE)).flatMap((value) => [...handedOn(value), value]);
}

/** A file such as `values-prod.yaml` or `ci/full.yaml` is meant for its chart, though nothing in view gives it to that. */
function valuesAside({ world }: View, file: string, keys: Path): ChartValue[] {
  const isForTests = basename(dirname(file)) === 'ci' && isYamlFile(file);
  if (!isForTests && !GUESSES.otherValuesFile.test(basename(file))) return [];
  const isForUnseenChart = world.units().some(({ charts, inputs }) => !charts.length && inputs.includes(file));
  if (isForUnseenChart || /\.schema\.ya?ml$/.test(file)) return [];
  const directory = isForTests ? dirname(dirname(file)) : dirname(file);
  return releasesIn(world)
    .filter(({ release: { request } }) => request.chart.kind === 'local' && request.chart.path === directory)
    .map((deployed) => ({ ...deployed, keys, isAside: true }));
}
