/** Where a user sets or ignores rules, a name is an id or a glob over ids. */
import picomatch from 'picomatch';
import { nearest, unknownName } from '../base/spelling.ts';

const isGlob = (name: string) => /[*?{[]/.test(name);

/** A `*` crosses the slash, so that `*` and `*job*` do what they seem to. */
export const ruleMatcher = (name: string): ((id: string) => boolean) =>
  isGlob(name) ? picomatch(name, { bash: true }) : (id) => id === name;

/** What to tell the user if `name` stands for none of the `known` ids. */
export function unknownRule(name: string, known: readonly string[]): string | undefined {
  const matches = ruleMatcher(name);
  if (known.some((id) => matches(id))) return undefined;
  const groups = [...new Set(known.map((id) => id.replace(/\/.*/, '/*')))];
  if (groups.includes(`${name}/*`)) return `unknown rule "${name}"; did you mean "${name}/*"?`;
  if (!isGlob(name)) return unknownName('rule', name, known);
  const meant = nearest(name, [...groups, ...known]);
  const hint = meant
    ? `did you mean "${meant}"?`
    : `the groups are ${groups.join(', ')}, and "synclint rules" lists the ids`;
  return `no rule matches "${name}"; ${hint}`;
}
