import { cutAt } from '../base/text.ts';
import type { Finding, Replacement } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { count } from '../report/words.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { offsetAt } from '../yaml/lines.ts';

const LONGEST_TITLE = 100;

/** A finding's advice may leave a choice, and then the title tells what the fix's main edit does. */
export function titleOfFix({ advice = '', fix, location }: Finding, snapshot: Snapshot): string {
  const edits = (fix?.replacements ?? []).map((replacement) => ({ ...replacement, ...wordsOf(replacement, snapshot) }));
  const [main] = edits.toSorted((a, b) => b.size - a.size);
  const isPlain = advice !== '' && !/\bor\b|[;?]/.test(advice);
  // "add $" says less than the first choice of the advice.
  const words =
    !main || isPlain || (main.size < 3 && advice)
      ? advice.replace(/(, or |;).*/, '')
      : [
          main.words,
          main.file === location.file ? '' : ` in ${main.file}`,
          edits.length > 1 ? `, and ${count(edits.length - 1, 'more edit')}` : '',
        ].join('');
  return `${fix?.safe ? 'Fix' : 'Unsafe fix'}: ${cutAt(inert(words), LONGEST_TITLE)}`;
}

function wordsOf(replacement: Replacement, { project, repository }: Snapshot): { words: string; size: number } {
  const { file, endLine: line, endColumn: column } = replacement;
  const text = repository.textOf(project.treePath(file) ?? file) ?? '';
  const oneLine = (part: string) => part.replace(/\s+/g, ' ').replace(/^(?:[,-]? )+| $/g, '');
  const removed = oneLine(text.slice(offsetAt(text, replacement), offsetAt(text, { line, column })));
  const added = oneLine(replacement.text);
  const words = removed && added ? `change ${removed} to ${added}` : removed ? `remove ${removed}` : `add ${added}`;
  return { words, size: removed.length + added.length };
}
