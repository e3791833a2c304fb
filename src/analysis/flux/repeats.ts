import { fileOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { markerFields } from '../../tools/flux/markers.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { Job } from '../jobs.ts';

const HOUR = 3600;

/** Whether a Job has a TTL, after which Flux runs it again, and shows that this does no harm. */
export function mayRepeat({ object, ttl }: Job, { repository }: World): boolean {
  if (!ttl) return false;
  // Whoever marks one Job for `force` has accepted that it runs again now and then, though not at every interval.
  const isForced = markerFields(object, 'force').some((field) => /^(?:enabled|true)$/i.test(field.text() ?? ''));
  return (isForced && ttl.seconds >= HOUR) || repository.mentions(fileOf(object.origin), GUESSES.repeatableWork);
}
