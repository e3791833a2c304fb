import type { RenderedUnit } from '../model/rendering.ts';
import { dumpDocument } from '../yaml/dump.ts';
import { inert } from './escape.ts';

/** The units' objects as one YAML stream, each under a comment that names its unit. */
export const objectStream = (units: readonly RenderedUnit[]): string =>
  units
    .flatMap(({ label, cluster, objects }) => {
      const header = `---\n# ${inert(cluster === undefined ? label : `${label} in ${cluster}`)}\n`;
      return objects.map((object) => header + dumpDocument(object, String));
    })
    .join('');
