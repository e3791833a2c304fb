/** Writes the comment that hides one rule at a line, in a way that leaves what is deployed as it is. */
import { isDeepStrictEqual } from 'node:util';
import { isMakefile, isYamlFile } from '../base/path.ts';
import { splice, type TextEdit } from '../base/span.ts';
import type { Repository } from '../snapshot/repository.ts';
import { lineAround } from '../yaml/lines.ts';
import { documentSpans } from '../yaml/stream.ts';
import { tryParse } from '../yaml/try-parse.ts';
import { isTemplate } from './is-template.ts';

export interface IgnoreEdit extends TextEdit {
  /** The line cannot have a comment above it, so this one hides the rule in its whole YAML document. */
  readonly isForDocument?: boolean;
}

/** The start of a literal block that holds YAML, in which a comment is a comment too. */
const BLOCK_OF_YAML = /^[ -]*(?:patch|values|templatePatch): +\|/;
/** Its scripts run in CI. One in a manifest is part of a pod, which a comment would restart. */
const PIPELINE = /(^|\/)\.(github|gitlab)/;

/** There is none for JSON, which has no comments, nor for a file that SOPS has sealed. */
export function ignoreEdit(repository: Repository, file: string, offset: number, rule: string): IgnoreEdit | undefined {
  const text = repository.textOf(file) ?? '';
  if (file.endsWith('.json') || /^sops:/m.test(text)) return undefined;
  const directive = `synclint-ignore ${rule}`;
  const { start } = lineAround(text, offset);
  if (isTemplate(repository, file)) return inTemplate(text, start, directive);
  const edit = lineAbove(text, startOfCommand(text, start), `# ${directive}`);
  // make would print a comment that is indented as a recipe.
  if (isMakefile(file)) return { ...edit, text: edit.text.trimStart() };
  const block = blockHeaderAround(text, start);
  const isInCode = BLOCK_OF_YAML.test(block) || (PIPELINE.test(file) && block.includes('|'));
  if (!isYamlFile(file) || isInCode || isDeepStrictEqual(tryParse(text), tryParse(splice(text, [edit])))) return edit;
  const document = documentSpans(text).findLast((span) => span.start <= start)?.start ?? 0;
  const firstKey = document + Math.max(text.slice(document).search(/^(?!---|%)[^\s#]/m), 0);
  return { ...lineAbove(text, firstKey, `# ${directive}`), isForDocument: true };
}

function lineAbove(text: string, start: number, comment: string): TextEdit {
  const indent = /^[ \t]*/.exec(text.slice(start, lineAround(text, start).end))?.[0];
  return { start, end: start, text: `${indent}${comment}\n` };
}

/**
 * The comment takes the line's indentation and trims the line end and indentation after it. So the output stays the
 * same to the byte, and no checksum of it restarts a pod.
 */
function inTemplate(text: string, start: number, directive: string): TextEdit | undefined {
  const before = text.slice(0, start);
  if (before.lastIndexOf('{{') > before.lastIndexOf('}}')) return undefined;
  const trimsBefore = /^\s*\{\{- /.test(text.slice(start));
  return lineAbove(text, start, `{{${trimsBefore ? '- ' : ''}/* ${directive} */ -}}`);
}

/** A shell allows no comment between the continued lines of a command. */
function startOfCommand(text: string, start: number): number {
  const above = start > 0 ? lineAround(text, start - 1) : undefined;
  return above && text[above.end - 1] === '\\' ? startOfCommand(text, above.start) : start;
}

/** The first line of the nearest block scalar around a line, or nothing. */
function blockHeaderAround(text: string, start: number): string {
  let indent = text.slice(start).search(/\S/);
  for (const line of text.slice(0, start).split(/\r?\n/).reverse()) {
    const own = line.search(/\S/);
    if (own < 0 || own >= indent) continue;
    if (/\s[|>][-+\d]*\s*(#.*)?$/.test(line)) return line;
    indent = own;
  }
  return '';
}
