import { isMapping } from '../../../model/field.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { parseValues, YamlError } from '../../../yaml/parse.ts';

/** What a scalar becomes when its new text is no longer YAML. */
export const NOT_YAML = Symbol('not YAML');

const NEEDS_ESCAPES = /[^\x20-\x7e\xa0-\ud7ff\ue000-\ufffd]/;
const NEEDS_QUOTES = /^[ #,[\]{}&*!|>'"%@`]|^[-?] |^---|^\.\.\.|: | #|[ :]$/;
/** A word that reads as itself, which saves starting a parser. */
const SURELY_TEXT = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*$/i;

/**
 * Flux prints an object as YAML, changes the text and parses it again. This does the same to one string. How the
 * manifest quoted it plays no part: Go's printer quotes only what would not read back without quotes.
 */
export function reprint(text: string, change: (printed: string) => string, inList = false): unknown {
  if (text.includes('\n')) return change(text);
  const changed = change(print(text));
  if (SURELY_TEXT.test(changed)) return changed;
  // What is unknown could be an opening quote, so nothing follows from the rest.
  if (isUnknown(/^\w*/.exec(changed)?.[0])) return change(text);
  try {
    const [document] = parseValues(`${inList ? '-' : 'key:'} ${changed}`, 'kubectl');
    return isMapping(document) ? document.key : Array.isArray(document) ? document[0] : NOT_YAML;
  } catch (error) {
    if (error instanceof YamlError) return NOT_YAML;
    throw error;
  }
}

function print(text: string): string {
  if (NEEDS_ESCAPES.test(text)) return JSON.stringify(text);
  return NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}
