/** Follows Helm's `processDependencyImportValues`. */
import { memoize } from '../../../base/collections.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import { causedBy } from '../../../model/write.ts';
import { defaultsOf } from '../chart/defaults.ts';
import { keptDependencies, keyOfDependency, keyOfMember, type Member } from '../chart/members.ts';
import { type Coalescer, type Defaults, tooManyValues } from './coalesce.ts';
import { Table } from './table.ts';

const MAX_VALUES = 3_000_000;

/** The dotted paths of each item of a dependency's `import-values`. The parent `.` is the top. */
export const importsOf = (entry: Field): { child: string; parent: string }[] =>
  entry
    .at('import-values')
    .items()
    .flatMap((item) => {
      if (typeof item.value === 'string') return [{ child: `exports.${item.value}`, parent: '.' }];
      const [child = '<nil>', parent = '<nil>'] = [item.at('child').text(), item.at('parent').text()];
      return isMapping(item.value) ? [{ child, parent }] : [];
    });

/**
 * The defaults of a member and of those below it. A chart that lists dependencies takes in all of their defaults,
 * whether or not it imports any, which changes what a null does later.
 */
export function withImports(member: Member, enabled: ReadonlySet<Member>, coalescer: Coalescer): Defaults {
  const subcharts = member.children
    .filter((child) => enabled.has(child))
    .map((child) => withImports(child, enabled, coalescer));
  const own = { key: keyOfMember(member), values: defaultsOf(member.chart, coalescer.helm), subcharts };
  const entries = keptDependencies(member, enabled);
  if (!entries.length) return own;
  const merged = new Table(coalescer.chart(own, causedBy(own.values, {}), 'merge'));
  const imported = new Table(causedBy(own.values, {}));
  for (const entry of entries) {
    const key = member.followsDependencies ? keyOfDependency(entry) : entry.at('name').text();
    for (const { child, parent } of importsOf(entry)) {
      const table = merged.below(`${key}.${child}`.split('.'));
      // Helm shares the child's map with the parent, unless it is empty.
      if (table)
        coalescer.tables(imported, nested(parent, table.entries.size ? table : new Table(table.home)), 'merge');
    }
  }
  if (imported.isUntouched) return { ...own, values: merged.home };
  const result = new Table(coalescer.toField(merged));
  const { home } = result;
  coalescer.tables(result, imported, 'merge');
  result.home = home;
  const values = coalescer.toField(result);
  if (sizeOf(values.value as object) > MAX_VALUES) throw tooManyValues(own.values);
  return { ...own, values };
}

const nested = (path: string, table: Table): Table =>
  (path === '.' ? [] : path.split('.')).reduceRight(
    (inner, key) => new Table(causedBy(table.home, {}), new Map([[key, inner]])),
    table,
  );

/** A shared part counts each time, since imports can double the values at each level of subcharts. */
const sizeOf: (container: object) => number = memoize((container) =>
  Object.values(container).reduce((size, part) => size + (typeof part === 'object' && part ? sizeOf(part) : 1), 1),
);
