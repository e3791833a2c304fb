/** The default dialect, `{{key}}`. Follows `Replace` of Argo CD, which uses fasttemplate. */
import type { Span } from '../../../base/span.ts';
import type { Mapping } from '../../../model/field.ts';
import { entry } from '../../../render/gotemplate/data.ts';
import type { Output } from '../../../render/gotemplate/index.ts';

/** What a generator could name a parameter. Anything else between braces is meant for another engine. */
const PLAIN_KEY = /^\w[\w./[\]-]*$/;

/** A tag runs from `{{` to the next `}}`, whatever lies between. One that names no string stays as written. */
export function substitute(template: string, values: Mapping): Output | { readonly unclosed: Span } {
  const pieces: Output['pieces'][number][] = [];
  let done = 0;
  const add = (end: number, text = template.slice(done, end)) => {
    pieces.push({ text, span: { start: done, end } });
    done = end;
  };
  const isTemplate = template.split('\n').some(hasTag);
  for (let start = template.indexOf('{{'); isTemplate && start >= 0; start = template.indexOf('{{', done)) {
    const end = template.indexOf('}}', start + 2);
    if (end < 0) return { unclosed: { start, end: start + 2 } };
    add(start);
    add(end + 2, lookUp(values, template.slice(start + 2, end).trim()));
  }
  add(template.length);
  return { text: pieces.map(({ text }) => text).join(''), pieces, remarks: [] };
}

const hasTag = (line: string): boolean => line.includes('{{') && line.includes('}}', line.indexOf('{{'));

function lookUp(values: Mapping, key: string): string | undefined {
  const value = key && (Object.hasOwn(values, key) || PLAIN_KEY.test(key)) ? entry(values, key) : undefined;
  return typeof value === 'string' ? value : undefined;
}
