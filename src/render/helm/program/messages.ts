/** Reads the messages of Helm 3 and Helm 4, which name the same things in different layouts. */
import { lineAt } from '../../../yaml/lines.ts';
import type { ChartFile } from '../chart/file.ts';
import { asClause, type ChartError } from '../errors/error.ts';
import type { Release } from '../release/release.ts';

const GOT_NOTHING =
  /of nil pointer|of untyped nil|; got interface \{\}$|invalid value; expected|on type <?nil|interface \{\} is nil/;
const FRAME = /(?:^|template: )([^:\n]+):(\d+):\d+:?\s+executing "([^"\n]*)" at <([^\n]*?)>:\s/gm;

export function explainMessage(release: Release, message: string): ChartError {
  const error = inTemplate(release, message) ??
    inOutput(release, message) ?? { kind: 'other', cause: message, at: release.request.at };
  return { ...error, cause: asClause(error.kind === 'demand' ? error.cause : withoutValues(error.cause, release)) };
}

/** Go's errors quote what they stumble on, which may be a secret or a part of one. */
function withoutValues(cause: string, { effective }: Release): string {
  const values = [...effective.leaves()].flatMap(([, field]) => field.string() ?? []);
  const isPart = (quoted: string) => values.some((value) => value.includes(quoted.slice(1, -1)));
  return cause
    .replace(/ for "(?:[^"\\]|\\.)*"|: map\[.*/s, '')
    .replace(/(?<=iterate over ).*|(?<=cannot parse template )"(?:[^"\\]|\\.)*"/s, '***')
    .replace(/"[^"]+"|\B'[^']+'|`[^`]+`/g, (quoted) => (isPart(quoted) ? '***' : quoted));
}

const lineOf = (file: ChartFile, number = 1) =>
  file.at(
    lineAt(
      file.text,
      Math.min(file.text.split('\n', number - 1).join('\n').length + Number(number > 1), file.text.length),
    ),
  );

function inTemplate(release: Release, message: string): ChartError | undefined {
  const [heading, stage, source = '', line] =
    /^(parse|execution) error (?:at|in) \((.+?)(?::(\d+))?(?::\d+)?\): /.exec(message) ?? [];
  if (heading) {
    const file = release.find(source)?.file;
    const at = file ? lineOf(file, Number(line ?? 1)) : release.request.at;
    return { kind: stage === 'parse' ? 'syntax' : 'demand', cause: message.slice(heading.length), at, file };
  }
  const frames = [...message.matchAll(FRAME)];
  const known = frames.flatMap(({ 1: name = '', 2: number, 3: template }) => {
    const found = release.find(name.trim());
    return found ? [{ ...found, line: Number(number), helper: template === name.trim() ? undefined : template }] : [];
  });
  const [last, innermost] = [frames.at(-1), known.at(-1)];
  if (!last || !innermost) return undefined;
  const place = { at: lineOf(innermost.file, innermost.line), file: known[0]?.file, helper: innermost.helper };
  const [rest, operand = ''] = [message.slice(last.index + last[0].length).trim(), last[4]];
  const subject = /no template "([^"]*)"|template "([^"]*)" not defined/.exec(rest)?.slice(1).find(Boolean);
  if (subject) return { kind: 'undefined-template', cause: `no template is named "${subject}"`, subject, ...place };
  const keys = /\.Values\.([\w.]+)$/.exec(operand)?.[1]?.split('.');
  const lacksParent = rest.includes('nil pointer evaluating interface') && (keys || /^\$\w/.test(operand));
  return {
    kind: 'execution',
    cause: /^[.$][\w.$]+$/.test(operand) ? `${operand}: ${rest}` : rest,
    value: keys && [...innermost.member.scope, ...keys],
    lacks: lacksParent ? 'parent' : GOT_NOTHING.test(rest) ? 'value' : undefined,
    ...place,
  };
}

function inOutput(release: Release, message: string): ChartError | undefined {
  const [heading = '', source = ''] = /^YAML parse error on (.+?): /.exec(message) ?? [];
  const file = release.find(source)?.file;
  const reason = message
    .slice(heading.length)
    .replace(/^error [\w ]+: (?:yaml: (?:line \d+: )?|while decoding JSON: json: )?/, '');
  // Which line of the template wrote the fault is not known, so nor is whether it printed an empty value.
  return (
    file && {
      kind: 'yaml',
      cause: `the template does not write a valid manifest: ${reason}`,
      at: file.at(),
      file,
      lacks: 'value',
    }
  );
}
