/** Says why a text is not YAML in terms of what was typed, and never quotes it: it may be a Secret's. */
import { loadAll } from 'js-yaml';
import { lineAround } from './lines.ts';

/** `limit` is one of our own. `uncertain` is a rare form that Go's parser may take, or read another way. */
type YamlErrorKind = 'syntax' | 'limit' | 'uncertain';

/** Why some text is not YAML, and where in it. */
export class YamlError extends Error {
  readonly offset: number;
  readonly kind: YamlErrorKind;

  constructor(message: string, offset = 0, kind: YamlErrorKind = 'syntax') {
    super(message);
    this.offset = offset;
    this.kind = kind;
  }
}

/** Characters that come from pasting or from an editor. The parser reports them on the same line or the next. */
const STRAY_CHARACTERS: readonly (readonly [RegExp, string])[] = [
  [/^```/m, 'it holds a Markdown code fence'],
  [/(?<=^ {0,80}|[:-])[\u00a0\u2007\u202f\u3000]/m, 'this is a no-break or wide space, where YAML needs a plain one'],
  [/\uFEFF/, 'there is a byte-order mark in the middle of the file'],
  [/(?<=^ {0,80})\t/m, 'this line is indented with a tab, where YAML needs spaces'],
];

const REWORDED: readonly (readonly [RegExp, string])[] = [
  [/^unidentified alias/, '`*` starts an alias here, and no anchor has that name; quote the value'],
  [/\btag\b/, '`!` starts a tag here, and the value does not fit it; quote the value'],
  [/^null byte/, 'it holds a zero byte; if it is UTF-16 without a byte-order mark, save it as UTF-8'],
  [/non-printable|valid JSON character/, 'it holds a control character'],
];

const LOOK_BACK = 400;

/** Turns js-yaml's `reason` and `offset` into an error that names the likely cause. */
export function explained(text: string, reason: string, offset: number): YamlError {
  const conflict = text.search(/^<{7} /m);
  if (conflict >= 0) return new YamlError('it holds an unresolved merge conflict', conflict);
  const reworded = REWORDED.find(([pattern]) => pattern.test(reason));
  if (reworded) return new YamlError(reworded[1], offset);
  const line = lineAround(text, offset);
  const start = Math.max(lineAround(text, Math.max(line.start - 1, 0)).start, offset - LOOK_BACK);
  const nearby = text.slice(start, Math.min(line.end, offset + LOOK_BACK));
  for (const [pattern, cause] of STRAY_CHARACTERS) {
    const index = nearby.search(pattern);
    if (index >= 0) return new YamlError(cause, start + index);
  }
  if (reason.includes('multiline key'))
    return new YamlError('this line has no key; add a colon after one, or indent the line', lastNodeStart(text));
  return new YamlError(reason, offset);
}

/** The parser takes a line without a colon for the start of a key, and fails only where that ends, perhaps far below. */
function lastNodeStart(text: string): number {
  let start = 0;
  try {
    loadAll(text, null, {
      json: true,
      listener(event, { position }) {
        if (event === 'open') start = position;
      },
    });
  } catch {
    // This is the error that is being explained.
  }
  return start;
}
