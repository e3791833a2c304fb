/** The releases that a template file is part of, and the action at a cursor in it. */
import { groupBy, memoize } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { TemplateError } from '../../render/gotemplate/errors.ts';
import type { Source } from '../../render/gotemplate/syntax/tree.ts';
import type { Member } from '../../render/helm/chart/members.ts';
import { tryParse } from '../../render/helm/engine/parse.ts';
import type { MemberFile } from '../../render/helm/release/release.ts';
import type { HelmMajor } from '../../render/helm/request.ts';
import { lineAround } from '../../yaml/lines.ts';
import type { Cursor, View } from '../assistant.ts';
import { releasesIn, type UnitRelease } from './releases.ts';

const MAX_OPEN_BLOCKS = 20;
const OPENER = /^\{\{-?\s*((?:else\s+)?(?:if|with|range))\s/;

/** A template file, in one use of its chart by one release. */
export interface TemplateUse extends UnitRelease, MemberFile {}

export const mayBeTemplate = ({ file, text }: Cursor): boolean =>
  /(?:^|\/)templates\//.test(file) && text.includes('{{');

const templatesByPlace = memoize((members: readonly Member[]) =>
  groupBy(
    members.flatMap((member) => member.chart.files.flatMap((file) => (file.isTemplate ? [{ member, file }] : []))),
    ({ file }) => file.place,
  ),
);

export const usesOf = ({ world }: View, file: string): TemplateUse[] =>
  releasesIn(world).flatMap((deployed) =>
    (templatesByPlace(deployed.release.members).get(file) ?? []).map((found) => ({ ...deployed, ...found })),
  );

/** The action that holds the cursor, unless it is a comment. One that is not closed yet ends with the cursor's line. */
export function actionAt(cursor: Cursor): Span | undefined {
  const { text, offset } = cursor;
  const start = mayBeTemplate(cursor) && offset >= 2 ? text.lastIndexOf('{{', offset - 2) : -1;
  if (start < 0 || /^\{\{-?\s*\/\*|\}\}/.test(text.slice(start, offset))) return undefined;
  const [close, next] = [text.indexOf('}}', offset), text.indexOf('{{', offset)];
  const isClosed = close >= 0 && (next < 0 || close < next);
  return { start, end: isClosed ? close + 2 : lineAround(text, offset).end };
}

/**
 * The template with only `operand` in the place of a half-typed action, and where that ends. The action may have opened
 * a block, and the blocks around it may have no `end` yet.
 */
export function withOperand(text: string, action: Span, operand: string, helm: HelmMajor) {
  const [before, after] = [text.slice(0, action.start), text.slice(action.end)];
  const opener = OPENER.exec(text.slice(action.start, action.end))?.[1];
  // With `not`, the dot in its block is no value, so the keys that are read there are not taken for the operand's.
  const keywords = opener ? [`${opener} not `, ''] : [''];
  const endings = Array.from({ length: MAX_OPEN_BLOCKS }, (_, count) => '{{end}}'.repeat(count));
  const tries = [
    ...keywords.map((keyword) => ({ keyword, rest: after })),
    ...endings.map((rest) => ({ keyword: keywords[0], rest })),
  ];
  for (const { keyword, rest } of tries) {
    const head = `${before}{{ ${keyword}${operand}`;
    const source: Source = { text: `${head} }}${rest}` };
    const template = tryParse(source, helm);
    if (!(template instanceof TemplateError)) return { source, template, end: head.length };
  }
  return undefined;
}
