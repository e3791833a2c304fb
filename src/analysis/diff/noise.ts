/** The differences that tell a reviewer nothing. A rule here must be sure: what it folds is hardly ever read. */
import { memoize } from '../../base/collections.ts';
import { fromBase64 } from '../../base/text.ts';
import type { Noise } from '../../model/diff.ts';
import type { Path } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import { type Pair, stableName } from '../changes/pairs.ts';
import { isLeftOutOfComparison } from '../ignored-fields.ts';
import type { FieldDifference } from './fields.ts';
import type { PlacedObject } from './objects.ts';

const VERSION_LABELS = ['helm.sh/chart', 'chart', 'app.kubernetes.io/version'];
const CHECKSUM_KEY = /checksum|hash|md5|sha(?:1|256)/i;
const DIGEST = /^[\da-f]{16,}$/;
const SHA256 = /^[\da-f]{64}$/;
/** The letters and digits that stand in for chance, in render/gotemplate/functions/sprig/chance.ts. */
const STAND_IN = /[a-l]{4,}|[1-4]{4,}/g;
const PEM = /^(?:-----BEGIN [A-Z ]+-----[\w+/=\s]+-----END [A-Z ]+-----\s*)+$/;

export function noiseOf(difference: FieldDifference, objects: Pair<PlacedObject>): Noise | undefined {
  const { object, unit, cluster } = objects.after;
  const { path, before, after } = difference;
  if (path[0] === 'sops' && objects.before.object.at('sops').present && object.at('sops').present)
    return 'sops-metadata';
  const [oldText, newText] = [before.string(), after.string()];
  const noise =
    oldText !== undefined && newText !== undefined
      ? noiseInText({ before: oldText, after: newText }, difference, objects)
      : undefined;
  if (noise || !unit) return noise;
  const isIgnored =
    after.value === undefined
      ? isLeftOutOfComparison(cluster.world, unit, objects.before.object, difference.oldPath)
      : isLeftOutOfComparison(cluster.world, unit, object, path);
  return isIgnored ? 'ignored' : undefined;
}

function noiseInText(texts: Pair<string>, difference: FieldDifference, objects: Pair<PlacedObject>): Noise | undefined {
  const { path } = difference;
  const both = (pattern: RegExp) => pattern.test(texts.before) && pattern.test(texts.after);
  if (isMetadata(path)) {
    const key = String(path.at(-1));
    if ((VERSION_LABELS.includes(key) && both(/\d/)) || followsChartVersion(texts, objects)) return 'version-label';
    if (both(CHECKSUM_KEY.test(key) ? DIGEST : SHA256)) return 'checksum';
  }
  if (isHashedName(texts, objects)) return 'checksum';
  return isRandom(texts, difference) ? 'random' : undefined;
}

/** A label or annotation. Those of a claim template cannot change, so there they matter. */
const isMetadata = (path: Path): boolean =>
  path.at(-3) === 'metadata' &&
  (path.at(-2) === 'labels' || path.at(-2) === 'annotations') &&
  !path.includes('volumeClaimTemplates');

/** Charts have labels of their own for it, such as `mimir-5.1.0`. */
function followsChartVersion(texts: Pair<string>, { before, after }: Pair<PlacedObject>): boolean {
  const spellings = (unit: Unit | undefined, text: string) =>
    (unit?.charts ?? []).filter(({ name, version }) => text === `${name}-${version.replaceAll('+', '_')}`);
  return spellings(before.unit, texts.before).length > 0 && spellings(after.unit, texts.after).length > 0;
}

const hashedNames = memoize(
  ({ objects }: Unit) =>
    new Map(objects.flatMap((object) => (object.isHashed ? [[object.name, stableName(object)]] : []))),
);

/** The name of a generated ConfigMap or Secret, whose own change is shown. */
function isHashedName(texts: Pair<string>, { before, after }: Pair<PlacedObject>): boolean {
  const stem = before.unit && hashedNames(before.unit).get(texts.before);
  return stem !== undefined && stem === (after.unit && hashedNames(after.unit).get(texts.after));
}

/**
 * A stand-in for chance follows its place in the template, so it differs whenever that file does. The text around it
 * must be the same.
 */
function isRandom(texts: Pair<string>, { before, after }: FieldDifference): boolean {
  if (![before, after].every(({ derivation }) => derivation?.unstable?.source === 'chance')) return false;
  const fixedPartOf = (text: string) =>
    PEM.test(text) ? 'PEM' : text.replace(STAND_IN, (word) => 'a'.repeat(word.length));
  return [String, fromBase64].some((decode) => fixedPartOf(decode(texts.before)) === fixedPartOf(decode(texts.after)));
}
