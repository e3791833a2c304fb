/** Follows values through a chart that writes them into an Application or a HelmRelease, as an app of apps does. */
import { cachePer, groupBy, memoize } from '../../base/collections.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import { type Origin, type Path, rootOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import type { Release } from '../../render/helm/release/release.ts';
import { renderingOf } from '../../render/helm/release/rendering.ts';
import { TracedDocument } from '../../render/helm/trace/document.ts';
import { type ChartValue, releasesIn, type UnitRelease } from './releases.ts';

/** Each try has to find a line in the parent's output. */
const MAX_TRIES = 5;

export const isTemplated = (origin: Origin): boolean => rootOf(origin).kind === 'template';

/** It is neither empty nor a template, so a chart copies it as it is. */
const isLiteral = (leaf: Field): boolean => Boolean(leaf.text()) && !leaf.text()?.includes('{{');

function firstScalarIn(field: Field): [Path, Field] | undefined {
  for (const [path, leaf] of field.leaves()) if (isLiteral(leaf)) return [path, leaf];
  return undefined;
}

/** The value of the parent chart of which a field is a copy, judged by where its scalar at `path` came from. */
function originalOf(field: Field, path: Path): { keys: Path; field: Field } | undefined {
  const leaf = field.at(...path);
  const root = rootOf(leaf.origin);
  const rendering = root.kind === 'template' ? renderingOf(root.render) : undefined;
  if (root.kind !== 'template' || !rendering?.renderer.isEngine) return undefined;
  const inner = leaf.origin.kind === 'embedded' ? leaf.origin.path : [];
  const inputs = new TracedDocument(rendering, root.document).valuesOf(root.path, inner);
  const [input, ...others] = inputs.filter((each) => each.field.text() === leaf.text());
  const keys = input?.path.slice(0, Math.max(input.path.length - path.length, 0));
  if (!input || !keys?.length || others.length || dotted([...keys, ...path]) !== dotted(input.path)) return undefined;
  return { keys, field: rendering.release.effective.at(...keys) };
}

/** Where a value is edited. If a template wrote it, that is the value that the template copied, or else its line. */
export function editedAt(field: Field): Origin {
  if (!isTemplated(field.origin)) return field.keyOrigin;
  const [path] = firstScalarIn(field) ?? [];
  const original = path && originalOf(field, path);
  return original ? editedAt(original.field) : rootOf(field.origin);
}

const childrenIn = memoize((world: World) =>
  groupBy(
    releasesIn(world).filter(({ release }) => templatedLayersOf(release).length),
    ({ unit }) => unit.parent,
  ),
);

const templatedLayersOf = ({ request }: Release): Field[] =>
  request.values.flatMap((layer) => (layer.kind === 'values' && isTemplated(layer.values.origin) ? layer.values : []));

/** The same value in the releases that are given a mapping around it, such as `apps[3].values`, as their values. */
export function handedOn(parent: ChartValue): ChartValue[] {
  const { unit, keys } = parent;
  const children = childrenIn(unit.cluster.world).get(unit);
  if (!children || parent.isAside) return [];
  return keys.flatMap((_, at) => {
    const outer = keys.slice(0, at + 1);
    const found = receivers(children, dotted(outer), () => receiversOf(parent.release, outer, children));
    return found.map((child) => ({ ...child, keys: keys.slice(outer.length) }));
  });
}

const receivers = cachePer<readonly UnitRelease[], string, UnitRelease[]>();

function receiversOf({ effective }: Release, keys: Path, children: readonly UnitRelease[]): UnitRelease[] {
  const mapping = effective.at(...keys);
  const [path] = (isMapping(mapping.value) && firstScalarIn(mapping)) || [];
  if (!path) return [];
  const scalars = [...mapping.leaves()].filter(([, leaf]) => isLiteral(leaf));
  const holdsAll = (layer: Field) => scalars.every(([inner, leaf]) => layer.at(...inner).text() === leaf.text());
  const beside = effective.at(...keys.slice(0, -1)).entries();
  const names = [...keys, ...beside.map(([, field]) => field.value)];
  const isNamed = ({ unit }: UnitRelease) => Number(names.includes(unit.name));
  return children
    .flatMap((child) => templatedLayersOf(child.release).flatMap((layer) => (holdsAll(layer) ? { child, layer } : [])))
    .sort((a, b) => isNamed(b.child) - isNamed(a.child))
    .slice(0, MAX_TRIES)
    .filter(({ layer }) => dotted(originalOf(layer, path)?.keys ?? []) === dotted(keys))
    .map(({ child }) => child);
}
