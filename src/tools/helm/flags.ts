import type { Field } from '../../model/field.ts';
import type { Flag } from '../../model/units/helm.ts';
import type { RepositoryView } from '../../model/world.ts';

const ONLY_IN_4 = ['rollback-on-failure', 'force-replace', 'force-conflicts', 'server-side'];
const WAIT_STRATEGIES = ['watcher', 'legacy', 'hookOnly'];

/** The major version of Helm that has a flag, if only one does. */
export function majorWith({ name, value }: Flag): '3' | '4' | undefined {
  if (name === 'recreate-pods') return '3';
  return ONLY_IN_4.includes(name) || (name === 'wait' && WAIT_STRATEGIES.includes(value?.string() ?? ''))
    ? '4'
    : undefined;
}

/** Whether a flag is a word of its own in its file, so that another can be written after it. */
export function standsAlone({ origin }: Field, repository: RepositoryView): boolean {
  if (origin.kind !== 'text') return false;
  const text = repository.textOf(origin.file) ?? '';
  return /[\s(]/.test(text.charAt(origin.start - 1)) && /^[\s);&|]?$/.test(text.charAt(origin.end));
}

/** Whether a flag's value is written beside it, and does not come from a variable that others may read. */
export function isLiteral({ word, value }: Flag): boolean {
  const [outer, inner] = [word.origin, value?.origin];
  return outer.kind === 'text' && inner?.kind === 'text' && inner.file === outer.file && inner.end === outer.end;
}
