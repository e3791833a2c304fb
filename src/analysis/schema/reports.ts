/** What the reports of the rules on schemas have in common. */

import type { Field } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import type { Level } from '../../model/level.ts';
import type { Fix, Report } from '../../model/rule.ts';
import { mayDestroy } from '../typos.ts';
import { applierOf, blockedByRefusalOf, refusesUnknownFields } from './applied.ts';
import type { Examined, UnknownField } from './examine.ts';
import type { Meant } from './meant.ts';

/** `isRefused` says whether the apply fails. A schema from another cluster proves less. */
export function verdictOn(examined: Examined, isRefused: boolean) {
  const { unit, object, definition } = examined;
  const level: Level = isRefused && definition.standing !== 'foreign' ? 'error' : 'warning';
  return {
    unit,
    object,
    level,
    related: [{ at: definition.at, label: 'its CRD' }],
    blocks: level === 'error' ? blockedByRefusalOf(examined) : undefined,
  };
}

const problem = '{{object}} has no field {{key}}';
const effect =
  '{{#if needed}}{{meant}} is required, so the API server refuses the {{kind}}' +
  '{{else if refused}}the API server refuses the {{kind}} from {{applier}}' +
  '{{else if dropped}}under {{applier}} the field is dropped, and has no effect' +
  '{{else}}{{applier}} refuses the {{kind}}; any other way of applying it drops the field{{/if}}';

/** The messages that `unknownFieldReport` fills. */
export const UNKNOWN_FIELD_MESSAGES = {
  misspelt: { problem, effect, fix: 'rename it to {{meant}}' },
  misplaced: { problem, effect, fix: 'it belongs {{#if home}}under {{home}}{{else}}at the top level{{/if}}' },
  unknown: { problem, effect, fix: 'remove it, or look up its name in {{source}}' },
};

export function unknownFieldReport(
  examined: Examined,
  { path, meant, isNeeded, isAlwaysDropped }: Omit<UnknownField, 'is'>,
): Report<keyof typeof UNKNOWN_FIELD_MESSAGES> {
  const { object, definition } = examined;
  const refuses = refusesUnknownFields(examined);
  const field = object.at(...path);
  const refused = refuses === true && !isAlwaysDropped;
  const slip = [object.kind, refused, ...path.filter((key) => typeof key === 'string')].join(' ');
  const isMisplaced = meant?.by === 'place';
  return {
    ...verdictOn(examined, refused || isNeeded),
    message: !meant ? 'unknown' : isMisplaced ? 'misplaced' : 'misspelt',
    data: {
      kind: object.kind,
      object: object.shortTitle,
      source: definition.source,
      key: dotted(path),
      meant: meant && dotted(isMisplaced ? meant.path : meant.path.slice(-1)),
      home: meant && dotted(meant.path.slice(0, -1)),
      applier: applierOf(examined).name,
      needed: isNeeded,
      refused,
      dropped: refuses === false || isAlwaysDropped,
    },
    at: field.keyOrigin,
    subject: field,
    // Manifests are copied from app to app, with their slips.
    cause: field.origin.kind === 'template' ? undefined : { key: slip, label: `in ${object.shortTitle} too` },
    fix: meant && !isMisplaced && !object.at(...meant.path).present ? renaming(field, meant) : undefined,
  };
}

function renaming(field: Field, { path, by }: Meant): Fix {
  const text = String(path.at(-1));
  return { safe: by === 'slip' && !mayDestroy(text, field.value), edits: [{ replace: field.keyOrigin, text }] };
}
