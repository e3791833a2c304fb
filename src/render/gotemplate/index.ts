/** Runs one template on data that may be partly unknown, as ApplicationSets and helmfiles need. */

import { cachePer } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import type { Mapping } from '../../model/field.ts';
import { mapOf } from './data.ts';
import type { Functions } from './function.ts';
import { Run } from './run/run.ts';
import type { Options } from './run/state.ts';
import { given, type Piece, type Traced } from './run/traced.ts';
import { parseTemplate } from './syntax/parse.ts';
import type { Template } from './syntax/tree.ts';
import { GoMap } from './values.ts';

export interface Output {
  readonly text: string;
  /** What `text` is made of, in order, each with the text or action of the template that wrote it. */
  readonly pieces: readonly { readonly text: string; readonly span: Span }[];
  readonly remarks: readonly Remark[];
}

/** Something that did not stop the template, but that its caller may want to report. */
export interface Remark {
  readonly is: /** `<no value>` was printed. */
    | 'no-value'
    /** A whole map was printed. */
    | 'map'
    /** A function gave an unknown value, since only the real tool can tell its result. */
    | 'declined'
    /** A block depends on an unknown value, so one unknown word was printed in its place. */
    | 'undecided';
  readonly span: Span;
  /** The function, or the dotted key that is missing. */
  readonly subject?: string | undefined;
}

const parsed = cachePer<Functions, string, Template>();

/** Throws a `TemplateError`. */
export function renderTemplate(
  text: string,
  data: Mapping,
  options: Pick<Options, 'functions' | 'missingKey'>,
): Output {
  const { body, defines } = parsed(options.functions, text, () => parseTemplate({ text }, options.functions));
  const run = new Run({ ...options, templates: defines, unknowns: 'undecided' });
  const { value, pieces } = run.execute(body, given(mapOf(data)));
  // A remark on a text that `tpl` ran has no span in this one.
  const remarks = run.remarks.map(({ is, place, subject }) => ({
    is,
    subject,
    span: place.source.text === text ? spanOf(place) : { start: 0, end: 0 },
  }));
  return {
    text: value,
    pieces: pieces.map((piece) => ({ text: piece.text, span: spanOf(piece.place) })),
    remarks: [...remarks, ...pieces.flatMap(remarksOn)],
  };
}

const spanOf = ({ start, end }: Span): Span => ({ start, end });

function remarksOn({ printed, text, place }: Piece): Remark[] {
  if (printed?.value instanceof GoMap) return [{ is: 'map', span: spanOf(place) }];
  const subject =
    printed && (printed.value === undefined || text.includes('<nil>')) ? missingKeyOf(printed) : undefined;
  return printed && (printed.value === undefined || subject) ? [{ is: 'no-value', span: spanOf(place), subject }] : [];
}

/** The dotted key that was looked up in vain, for a value or for one of the arguments that it was made of. */
export function missingKeyOf(traced: Traced): string | undefined {
  if (traced.is === 'result') return traced.args.map(missingKeyOf).find(Boolean);
  const isMissing = traced.is === 'entry' && (traced.value ?? null) === null;
  return isMissing && 'keys' in traced.place ? traced.place.keys.join('.') : undefined;
}
