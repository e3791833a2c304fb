/** Tells the faults of our made-up values from those of the chart, by trying to do better. */
import { uniqueBy } from '../../../base/collections.ts';
import { type Field, isMapping, typeName } from '../../../model/field.ts';
import { touches } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { valueAt } from '../release/documents.ts';
import type { Flaw } from './documents.ts';
import { type Fault, stopsHelm } from './fault.ts';
import type { Samples } from './samples.ts';
import { type Setting, settingOf } from './settings.ts';
import { solve } from './solve.ts';
import type { Trial, Trials } from './trial.ts';
import { isMadeUp, twinOf, wordFor, wordsIn } from './words.ts';

const MAX_MENDS = 40;
const MAX_SUSPECTS = 4;

export interface Tools {
  readonly trials: Trials;
  readonly samples: Samples;
}

/** Mends whatever stops Helm, for as long as that works. */
export function settled(tools: Tools, start: Trial): Trial {
  let trial = start;
  for (let count = 0; trial.stop && trial.stop.is !== 'costly' && count < MAX_MENDS; count++) {
    const next = mended(tools, trial, trial.stop);
    if (!next) break;
    trial = next;
  }
  return trial;
}

/** The same trial without the fault, if a value that was left empty, or another shape of a made-up one, gives that. */
export function mended(tools: Tools, trial: Trial, fault: Fault): Trial | undefined {
  for (const mend of mendsFor(tools.samples, trial, fault)) {
    if (tools.trials.isSpent) return undefined;
    const next = tools.trials.run(trial.source, [...trial.settings, mend, ...twinsOf(mend, trial)]);
    if (isBetter(next, trial, fault, mend, tools.trials.base.effective.at(...mend.path))) return next;
  }
  return undefined;
}

/** Both entries of a made-up list or map have the same shape. */
function twinsOf(mend: Setting, { settings, release }: Trial): Setting[] {
  const path = twinOf(mend.path);
  if (!path || !settingOf(settings, path) || !release.effective.at(...path.slice(0, -1)).present) return [];
  const value: unknown = typeof mend.value === 'string' && !mend.value.includes('\n') ? wordFor(path) : mend.value;
  return [{ ...mend, path, value }];
}

function isBetter(next: Trial, trial: Trial, fault: Fault, { path, value }: Setting, usual: Field): boolean {
  if (next.stop && !stopsHelm(fault)) return false;
  const isNew = ({ id }: Fault) => !trial.faults.some((old) => old.id === id);
  const blames = (other: Fault) => other.suspects().some((suspect) => touches(suspect, path));
  const isSame = (other: Fault) => other.id === fault.id && (other.is !== 'refused' || other.cause === fault.cause);
  if (fault.is === 'fails' || fault.is === 'refused') {
    if (!next.stop) return true;
    // What it lacks next may be a key of what it was just given, or another argument of the same call.
    const isStillIt = next.stop.suspects().some((suspect) => suspect.join() === path.join());
    return (
      !isStillIt &&
      (!isSame(next.stop) || (next.stop.suspects().length > 0 && !trial.release.effective.at(...path).present))
    );
  }
  if (next.faults.some((other) => isSame(other) || (isNew(other) && blames(other)))) return false;
  // Made-up keys are no fields of Kubernetes. That speaks against a map only where the default is a list.
  const isOfOtherType = usual.present && typeName(usual.value) !== typeName(value);
  const words = wordsIn(value);
  const isOfIt = ({ object, path }: Flaw) =>
    wordsIn([path.at(-1), valueAt(object, path)]).some((word) => words.includes(word));
  return !next.misfits.some((misfit) => (misfit.is === 'type' || isOfOtherType) && isOfIt(misfit));
}

const isEmpty = (value: unknown): boolean =>
  (value ?? '') === '' || (typeof value === 'object' && !Object.keys(value ?? {}).length);

/** Whether a user might well give something else here: nothing is given, or what is given is our guess. */
function isOpen(path: Path, { settings, release }: Trial, fault: Fault): boolean {
  const { value } = release.effective.at(...path);
  const setting = settingOf(settings, path);
  if (!setting) return isEmpty(value);
  // A function that took the value's type has something against its content, which no other shape mends.
  if (fault.is === 'fails' && !isEmpty(value) && /^index fails: the index|^semver/.test(fault.cause)) return false;
  // A default of `false` may only mean that there is no text.
  return (
    setting.path.length < path.length ||
    setting.is === 'guessed' ||
    setting.is === 'typed' ||
    (value === true && stopsHelm(fault))
  );
}

function otherForms(samples: Samples, path: Path, { settings, release }: Trial, fault: Fault): Setting[] {
  const { value } = release.effective.at(...path);
  const setting = settingOf(settings, path);
  const is = setting?.path.length === path.length ? setting.is : 'guessed';
  // A key that is written twice can only be our doing if it is one that we chose.
  const mayHelp = (form: unknown) =>
    fault.is !== 'repeated' || isEmpty(value) || (isMapping(form) && Object.keys(form).every(isMadeUp));
  const [likeliest, ...others] = samples.formsAt(path);
  // One scalar is most likely mended by another.
  const isOfOtherSort = (form: unknown) => Number((typeof form === 'object') !== (typeof likeliest === 'object'));
  return [...(fault.lacksMap ? [{}] : []), likeliest, ...others.sort((a, b) => isOfOtherSort(a) - isOfOtherSort(b))]
    .filter((form) => fault.mayPass?.(form) ?? true)
    .filter((form) => is !== 'typed' || typeName(form) === typeName(value))
    .filter((form) => mayHelp(form) && JSON.stringify(form) !== JSON.stringify(value))
    .map((form) => ({ path, value: form, is, isCompanion: true }));
}

function* mendsFor(samples: Samples, trial: Trial, fault: Fault): Generator<Setting> {
  const { settings, tests } = trial;
  const suspects = uniqueBy(
    fault.suspects().flatMap((path) => ownersOf(path, settings)),
    (path) => path.join(),
  );
  for (const path of suspects.filter((each) => isOpen(each, trial, fault)).slice(0, MAX_SUSPECTS))
    yield* otherForms(samples, path, trial, fault);
  if (fault.is !== 'refused') return;
  // A `fail` stands under the condition that its author does not want to hold.
  for (const { tested } of tests.slice(-2).reverse()) {
    const way = solve(tested, samples);
    if (way && !settings.some(({ path }) => path.join() === way.path.join())) yield { ...way, isCompanion: true };
  }
}

/** A value, and the made-up one that it is a part of. */
function ownersOf(path: Path, settings: readonly Setting[]): Path[] {
  const setting = settingOf(settings, path);
  const isPart =
    setting && setting.path.length < path.length && (isMapping(setting.value) || Array.isArray(setting.value));
  return isPart ? [path, setting.path] : [path];
}
