import { causeOf, rethrowIfFatal } from '../host/errors.ts';
import type { Origin } from '../model/origin.ts';
import { anything, Failure, type Gap, type Rendered, rendered } from '../model/rendered.ts';

/**
 * What `build` gives. If it throws, that is a fault of synclint's own, which must not take the other units with it:
 * `recover` gets a gap, so that nothing is concluded from the objects that are now missing.
 */
async function isolate<T>(label: string, at: Origin, build: () => Promise<T>, recover: (gap: Gap) => T): Promise<T> {
  try {
    return await build();
  } catch (error) {
    rethrowIfFatal(error);
    const reason = `${label} could not be built: ${causeOf(error)}`;
    if (error instanceof Failure) return recover({ reason, remedy: 'mend this file', at: error.at, hides: anything });
    return recover({ reason, remedy: 'report this as a fault in synclint', at, hides: anything, internal: true });
  }
}

export const isolateRender = (label: string, at: Origin, render: () => Promise<Rendered>): Promise<Rendered> =>
  isolate(label, at, render, (gap) => rendered({ gaps: [gap] }));

/** For a build that gives a list, such as of units. */
export const isolateAll = <T>(label: string, at: Origin, gaps: Gap[], build: () => Promise<T[]>): Promise<T[]> =>
  isolate(label, at, build, (gap) => {
    gaps.push(gap);
    return [];
  });
