import { hasDoubt } from '../model/doubt.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { Unit } from '../model/world.ts';
import { dumpDocument } from '../yaml/dump.ts';
import { inert } from './escape.ts';

/** The units' objects as one YAML stream, each under a comment that names its unit. */
export function objectStream(units: readonly Unit[]): string {
  return units
    .flatMap((unit) => {
      const header = `---\n# ${inert(showUnknowns(hasDoubt(unit, 'open-input') ? unit.label : `${unit.label} in ${unit.cluster.name}`))}\n`;
      return unit.objects.map((object) => header + dumpDocument(object.value, showUnknowns));
    })
    .join('');
}
