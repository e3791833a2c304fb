import {
  compareText,
  type Event,
  eventsBefore,
  eventsOf,
  type Origin,
  type Reconciled,
  type Wait,
  waitsOf,
} from '../../../src/analysis/index.ts';

/** Each wait's `after` is the next one's `event`, and the last leads back to the first. */
type Cycle = readonly [Wait, ...Wait[]];

/** One cycle for each entry that closes one. Each starts at its first `dependsOn` entry that is in no earlier cycle. */
export function cyclesAmong(units: readonly Reconciled[]): Cycle[] {
  const closing = units
    .filter(({ spec }) => spec.at('dependsOn').present || spec.at('healthChecks').present)
    .flatMap((unit) => Object.values(eventsOf(unit)).flatMap(waitsOf))
    .filter(({ because }) => because === 'dependsOn' || because === 'healthChecks')
    .filter(({ event, after }) => eventsBefore(after).has(event))
    .sort((a, b) => compareText(a.because, b.because) || compareText(sortKeyOf(a.at?.origin), sortKeyOf(b.at?.origin)));

  const shown = new Set<Wait>();
  const cycles: Cycle[] = [];
  for (const first of closing) {
    if (shown.has(first)) continue;
    // A cycle that does not go through a parent stalls a running cluster as well as a fresh one, so it is preferred.
    const rest = shortestWay(first.after, first.event, ({ because }) => because !== 'parent');
    const cycle: Cycle = [first, ...(rest ?? shortestWay(first.after, first.event, () => true) ?? [])];
    for (const wait of cycle) shown.add(wait);
    cycles.push(cycle);
  }
  return cycles;
}

function shortestWay(from: Event, to: Event, allows: (wait: Wait) => boolean): Wait[] | undefined {
  const reachedBy = new Map<Event, Wait | undefined>([[from, undefined]]);
  for (const event of reachedBy.keys()) {
    for (const wait of waitsOf(event)) if (allows(wait) && !reachedBy.has(wait.after)) reachedBy.set(wait.after, wait);
  }
  const way: Wait[] = [];
  for (let wait = reachedBy.get(to); wait; wait = reachedBy.get(wait.event)) way.push(wait);
  return way.length ? way.reverse() : undefined;
}

/** Text that sorts by file, and within a file from top to bottom. */
function sortKeyOf(origin: Origin | undefined): string {
  if (!origin) return '';
  const file =
    'host' in origin ? sortKeyOf(origin.host) : 'file' in origin ? origin.file : origin.render.fileOf(origin.document);
  const steps = 'path' in origin ? [origin.document, ...origin.path] : [];
  return [file, ...steps.map((step) => String(step).padStart(8))].join('\0');
}
