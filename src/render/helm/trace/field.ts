import type { Span } from '../../../base/span.ts';
import { isMapping } from '../../../model/field.ts';
import type { Labelled, Origin, Path } from '../../../model/origin.ts';
import { isPacked } from '../chart/file.ts';
import { valueAt } from '../probes/compare.ts';
import type { Rendering } from '../run/rendering.ts';
import { mentions, prints } from '../templates/lexer.ts';
import { actionsUnder, isInDefine } from '../templates/outline.ts';
import { spellPath } from '../values/merge.ts';
import type { Mark } from './insert-markers.ts';
import { type Trail, trailOf } from './marked-output.ts';
import { copiedFrom, type Feed, feedsOf } from './values.ts';

interface Traced {
  readonly at: Origin;
  readonly related: readonly Labelled[];
}

/** The template line that writes a field, or the key that encloses it, and the values that feed it. */
export async function traceField(rendering: Rendering, document: number, path: Path): Promise<Traced> {
  const { plan } = rendering.task;
  const trail = await trailOf(rendering, document, path);
  if (!trail) return { at: plan.request.at, related: [] };
  const last = trail.steps.at(-1);
  const value = valueAt(rendering.output.documents[document]?.value, path);
  const isOwnLine = last?.depth === path.length;
  const isScalar = value !== undefined && !isMapping(value) && !Array.isArray(value);
  const actions = last ? actionsUnder(last.mark) : trail.file.actions;
  const isComputed = value !== undefined && (!isOwnLine || (isScalar && actions.some(prints)));
  const feeds = isComputed
    ? await feedsOf(rendering, { document, path, actions, isOwnLine, member: trail.member })
    : [];
  const file = last?.mark.file ?? trail.file;
  if (file.isPacked) return inPackedChart(trail, feeds, value);
  const span = last ? spanOf(last.mark, isOwnLine && isScalar) : trail.file.actions.find(prints);
  const [feed] = feeds;
  if (feed && feeds.length === 1 && feed.field.value === value && declaresHook(path, isOwnLine))
    return { at: feed.field.origin, related: [{ at: file.at(span), label: 'the template writes it here' }] };
  return { at: file.at(span), related: (await Promise.all(feeds.map(withUpstream))).flat() };
}

/** A value that another chart writes into an Application is edited in that chart's values. */
async function withUpstream(feed: Feed): Promise<Labelled[]> {
  const { origin } = feed.field;
  const upstream =
    origin.kind === 'template'
      ? (await origin.render.trace(origin.document, origin.path)).related
      : (await copiedFrom(feed.field)).map(labelled);
  return [...upstream, labelled(feed)];
}

/** A hook is declared where its words are written, which may be in the values. */
function declaresHook(path: Path, isOwnLine: boolean): boolean {
  const key = String(path.at(-1));
  return isOwnLine ? key === 'helm.sh/hook' : key.startsWith('helm.sh/hook');
}

/** As `traceField`, but for a field from a helper: the first call of one under the nearest key of the object's own file. */
export async function traceCaller(rendering: Rendering, document: number, path: Path): Promise<Traced> {
  const [traced, trail] = await Promise.all([
    traceField(rendering, document, path),
    trailOf(rendering, document, path),
  ]);
  if (!trail || trail.file.isPacked) return traced;
  const own = trail.steps.findLast(({ mark }) => mark.file === trail.file && !isInDefine(mark));
  if (own?.depth === path.length) return traced;
  const actions = own ? actionsUnder(own.mark) : trail.file.actions;
  const call = actions.find((action) => mentions(action, 'include', 'template'));
  if (!call) return traced;
  const inHelper = trail.steps.at(-1) === own ? [] : [{ at: traced.at, label: 'the helper writes it here' }];
  return { at: trail.file.at(call), related: [...inHelper, ...traced.related] };
}

const labelled = ({ path, field }: Feed): Labelled => ({ at: field.origin, label: `the value ${spellPath(path)}` });

/** A packed file cannot be edited, but a value that was set outside it can, and so can the dependency. */
function inPackedChart({ file, member }: Trail, feeds: readonly Feed[], value: unknown): Traced {
  const entry = member.entry?.at('name');
  const at = entry && !isPacked(entry) ? entry.origin : file.at();
  const whole = feeds.find(({ field }) => field.text() === undefined || field.text() === String(value));
  const reads = whole ? `, which reads the value ${spellPath(whole.path)}` : '';
  const inPackage = { at, label: `${file.name} of the packaged chart ${member.chart.name}${reads}` };
  if (whole && !isPacked(whole.field)) return { at: whole.field.origin, related: [inPackage] };
  return { at, related: [inPackage, ...feeds.filter(({ field }) => !isPacked(field)).map(labelled)] };
}

function spanOf({ start, valueStart, end }: Mark, ofValue: boolean): Span {
  return ofValue && valueStart < end ? { start: valueStart, end } : { start, end };
}
