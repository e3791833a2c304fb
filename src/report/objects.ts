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

/** Why some of a unit's objects may be missing from that stream. None of it is escaped. */
export const problemsOf = ({ label, failures, gaps }: RenderedUnit): string[] => [
  ...failures.map((message) => `${label} does not build: ${message}`),
  ...gaps.map((reason) => `${label} was not seen in full: ${reason}`),
];
