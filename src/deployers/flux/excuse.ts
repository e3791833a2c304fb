import { anything, type Rendered } from '../../model/rendered.ts';

/** A build that is only partly in view may fail for want of the rest. Given such a `cause`, its failures are gaps. */
export function excusing(built: Rendered, cause: string | undefined, remedy: string): Rendered {
  const excused = cause ? built.failures.filter((failure) => failure.kind === 'build') : [];
  if (!excused.length) return built;
  const gaps = excused.map(({ message, at }) => ({ reason: `${message}, but ${cause}`, remedy, at, hides: anything }));
  const failures = built.failures.filter((failure) => !excused.includes(failure));
  return { ...built, failures, gaps: [...built.gaps, ...gaps] };
}
