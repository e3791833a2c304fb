/** Helps with the values that a template reads. */
import { groupBy } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import type { Path } from '../../model/origin.ts';
import type { Member } from '../../render/helm/chart/members.ts';
import { sourceOf } from '../../render/helm/engine/parse.ts';
import { type Mention, mentionsIn, mentionsWith } from '../../render/helm/reads/mentions.ts';
import type { Reads } from '../../render/helm/reads/reads.ts';
import type { Assistant, Cursor, View } from '../assistant.ts';
import { keysBelow } from './completions.ts';
import { hoverOn } from './hover.ts';
import { type ChartValue, chartIdOf } from './releases.ts';
import { defaultsOf, overridesOf, placesOfFields } from './settings.ts';
import { actionAt, type TemplateUse, usesOf, withOperand } from './templates.ts';

/** A library may be part of any number of charts, and each has to be analysed. */
const MAX_CHARTS = 10;
/** An operand up to the dot before its last key, and what is typed of that key. */
const CHAIN = /(?<![\w.$)"])((?:\$\w*)?(?:\.\w+)*)\.(\w*)$/;

export const templateAssistant: Assistant = {
  async definitions(cursor) {
    const found = await mentionedAt(cursor);
    if (!found) return [];
    const values = found.values.filter(({ keys }) => keys.length);
    const fields = [...values.flatMap(defaultsOf), ...values.flatMap(overridesOf)];
    return (await placesOfFields(found.view, fields)).map((to) => ({ from: found.span, to }));
  },

  async hover(cursor) {
    const found = await mentionedAt(cursor);
    return found && hoverOn(found.view, found.span, found.values);
  },

  async completions(cursor) {
    const action = actionAt(cursor);
    const chain = action && chainAt(cursor, action);
    if (!chain) return [];
    const view = await cursor.view();
    const reads = new Map<string, Reads>();
    const parents = chartsWith(view, cursor.file).flatMap((uses) => {
      const [{ release, file }] = uses;
      const edit = withOperand(cursor.text, action, chain.operand || '.', release.helm);
      const mentions = mentionsWith(release.chart, release.helm, edit && { file, template: edit.template });
      reads.set(chartIdOf(uses[0]), mentions.reads);
      const mention = edit && mentions.in(edit.source).find(({ end }) => end === edit.end);
      return valuesOf(uses, mention, chain.operand);
    });
    // Any other key needs `index`.
    const canFollowDot = (key: string) => /^[A-Za-z_]\w*$/.test(key);
    return keysBelow(view, parents, canFollowDot, (value) => reads.get(chartIdOf(value)) as Reads).map(
      ({ isCollection: _, ...choice }) => ({ ...choice, replaces: chain.key, text: choice.label }),
    );
  },
};

type Uses = readonly [TemplateUse, ...TemplateUse[]];

const chartsWith = (view: View, file: string): Uses[] =>
  [...groupBy(usesOf(view, file), chartIdOf).values()].slice(0, MAX_CHARTS);

/** The key at the cursor, and the operand before its dot. */
function chainAt({ text, offset }: Cursor, action: Span): { operand: string; key: Span } | undefined {
  const before = text.slice(action.start, offset);
  const [, operand, typed = ''] = CHAIN.exec(before) ?? [];
  const isInString = before.replace(/"(?:[^"\\]|\\.)*"/g, '').includes('"');
  if (operand === undefined || isInString) return undefined;
  const rest = /^\w*/.exec(text.slice(offset, action.end))?.[0] ?? '';
  return { operand, key: { start: offset - typed.length, end: offset + rest.length } };
}

async function mentionedAt(cursor: Cursor): Promise<{ view: View; span: Span; values: ChartValue[] } | undefined> {
  const { text, offset } = cursor;
  const action = actionAt(cursor);
  if (!action) return undefined;
  const view = await cursor.view();
  const chain = chainAt(cursor, action);
  const written = chain ? `${chain.operand}.${text.slice(chain.key.start, chain.key.end)}` : '';
  let span = chain?.key;
  const values = chartsWith(view, cursor.file).flatMap((uses) => {
    const [{ release, file }] = uses;
    const mention = mentionsIn(release.chart, release.helm)
      .in(sourceOf(file))
      .find(({ is, start, end }) => is !== 'computed' && start <= offset && offset <= end);
    if (mention) span = { start: mention.start, end: mention.end };
    return valuesOf(uses, mention, written);
  });
  return span && { view, span, values };
}

/** The analysis never comes to a helper that nothing calls, or into a broken file. There the text has to do. */
function valuesOf(uses: Uses, mention: Mention | undefined, written: string): ChartValue[] {
  const spelled = /^(?:\$\w*)?(?:\.\w+)*?\.Values((?:\.\w+)*)$/.exec(written)?.[1]?.split('.').slice(1);
  const pathsFor = ({ member }: TemplateUse): Path[] => {
    if (mention) return [...mention.paths].map(({ keys }) => keys);
    return spelled ? [[...callerOf(member).scope, ...spelled]] : [];
  };
  return uses.flatMap((use) => pathsFor(use).map((keys) => ({ unit: use.unit, release: use.release, keys })));
}

/** A library's helpers run on the values of the chart that calls them. */
const callerOf = (member: Member): Member =>
  member.parent && member.chart.metadata.at('type').value === 'library' ? callerOf(member.parent) : member;
