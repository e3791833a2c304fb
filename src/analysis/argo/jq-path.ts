/** The part of jq that `ignoreDifferences` is written in: keys, indexes, `[]`, and `select` on the value of a field. */
import type { Field } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';

const TOKEN =
  /\s*(?:\.?\["(?<quoted>[^"]*)"\]|\."(?<dotQuoted>[^"]*)"|\.?\[(?<index>\d*)\]|\.(?<key>\w+)|select\(\s*\.(?<tested>[\w.]+)\s*==\s*"(?<wanted>[^"]*)"\s*\)|[|?])\s*/gy;

/** Whether the expression surely selects the field at `path`, or one that holds it. Any other jq selects nothing. */
export function jqSelects(expression: string, root: Field, path: Path): boolean {
  const tokens = [...expression.matchAll(TOKEN)];
  if (tokens.map(([text]) => text).join('') !== expression) return false;
  let depth = 0;
  for (const { groups = {} } of tokens) {
    const { index, tested, wanted } = groups;
    const name = groups.key ?? groups.quoted ?? groups.dotQuoted;
    if (tested && root.at(...path.slice(0, depth), ...tested.split('.')).value !== wanted) return false;
    if (name === undefined && index === undefined) continue;
    const key: Key | undefined = path[depth++];
    if (key === undefined || (index !== '' && key !== (name ?? Number(index)))) return false;
  }
  return depth > 0;
}
