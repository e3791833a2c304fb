import { dump } from 'js-yaml';
import { showUnknowns } from '../model/unknown.ts';
import type { Unit } from '../model/world.ts';
import { inert } from './escape.ts';

/** The units' objects as one YAML stream, each under a comment that names its unit. */
export function objectStream(units: readonly Unit[]): string {
  const replacer = (_: string, value: unknown) => (typeof value === 'string' ? showUnknowns(value) : value);
  return units
    .flatMap((unit) => {
      const header = `---\n# ${inert(showUnknowns(unit.open ? unit.label : `${unit.label} in ${unit.cluster.name}`))}\n`;
      return unit.objects.map((object) => header + dump(object.value, { lineWidth: -1, noRefs: true, replacer }));
    })
    .join('');
}
