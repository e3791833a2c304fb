import { cachePer } from '../../../base/collections.ts';
import type { Field } from '../../../model/field.ts';
import type { Chart } from '../chart/load.ts';
import { type Member, membersOf } from '../chart/members.ts';
import type { HelmMajor } from '../request.ts';
import { Coalescer, type Defaults } from './coalesce.ts';
import { disabledBelow } from './dependencies.ts';
import { withImports } from './import-values.ts';

export interface Resolved {
  /** The members that render, parents first. The same members give the same list. */
  readonly enabled: readonly Member[];
  /** The `.Values` of the top chart. */
  readonly effective: Field;
}

const prepared = cachePer<Chart, string, { enabled: readonly Member[]; defaults: Defaults }>();

/** Follows Helm's `ProcessDependencies` and `CoalesceValues`. Throws a `Failure` at a value that Helm refuses. */
export function resolveValues(chart: Chart, values: Field, helm: HelmMajor): Resolved {
  const members = membersOf(chart);
  const [top] = members;
  const coalescer = new Coalescer(helm);
  const disabled = new Set(disabledBelow(top, values, coalescer));
  const { enabled, defaults } = prepared(chart, [helm, ...[...disabled].map(({ prefix }) => prefix)].join(), () => {
    const kept = new Set([top]);
    for (const member of members)
      if (member.parent && kept.has(member.parent) && !disabled.has(member)) kept.add(member);
    return { enabled: [...kept], defaults: withImports(top, kept, coalescer) };
  });
  return { enabled, effective: coalescer.chart(defaults, values, 'coalesce') };
}
