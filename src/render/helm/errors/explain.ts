/** Reads the messages of Helm 3 and Helm 4, which name the same things in different layouts. */

import { overlaps, type Span } from '../../../base/span.ts';
import type { Field } from '../../../model/field.ts';
import { type Origin, startOf } from '../../../model/origin.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { YamlError } from '../../../yaml/parse.ts';
import type { ChartFile } from '../chart/file.ts';
import { keyOfDependency } from '../chart/members.ts';
import { runHelm } from '../run/helm.ts';
import { lastMarkIn } from '../run/mark-anchors.ts';
import { parseDocument } from '../run/output.ts';
import type { Release, Setup } from '../run/release.ts';
import type { Variant } from '../run/variant.ts';
import { againstSchema } from './schema-errors.ts';

export interface HelmError {
  /** `demand` is the chart's own `required` or `fail`. */
  readonly kind: 'syntax' | 'demand' | 'undefined' | 'execution' | 'yaml' | 'schema' | 'kubeVersion' | 'other';
  readonly cause: string;
  readonly at: Origin;
  /** The template that was being rendered. The fault may be in a helper that it calls. */
  readonly file?: ChartFile | undefined;
  /** The name of that helper. */
  readonly helper?: string | undefined;
  /** The schema wants a value where there is none, or only an empty one. */
  readonly wantsValue?: boolean;
}

const MAX_CAUSE_LENGTH = 300;

export async function explain(setup: Setup, variant: Variant, message: string): Promise<HelmError> {
  const error =
    inTemplate(setup.release, message) ?? (await inOutput(setup, variant, message)) ?? inChart(setup.release, message);
  const told = /^kind:\s*["']?Secret\b/m.test(error.file?.text ?? '')
    ? withoutSecrets(error, setup.release)
    : error.cause;
  const cause = told.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return { ...error, cause: cause.length > MAX_CAUSE_LENGTH ? `${cause.slice(0, MAX_CAUSE_LENGTH)}…` : cause };
}

/** Go's errors quote what they stumble on. In a Secret's template, that may be a value or a part of one. */
function withoutSecrets({ kind, cause }: HelmError, { effective }: Release): string {
  if (kind === 'demand' || kind === 'undefined' || kind === 'syntax') return cause;
  const values = [...effective.leaves()].flatMap(([, field]) => field.string() ?? []);
  const isPart = (quoted: string) => values.some((value) => value.includes(quoted.slice(1, -1)));
  return cause
    .replace(/(?<=iterate over ).*|(?<=cannot parse template )"(?:[^"\\]|\\.)*"/s, '***')
    .replace(/"[^"]+"|\B'[^']+'|`[^`]+`/g, (quoted) => (isPart(quoted) ? '***' : quoted));
}

function inTemplate(release: Release, message: string): HelmError | undefined {
  const [heading, stage, source = '', line] =
    /^(parse|execution) error (?:at|in) \((.+?)(?::(\d+))?(?::\d+)?\): /.exec(message) ?? [];
  if (heading) {
    const file = release.find(source)?.file;
    const at = file ? placeOf(file, Number(line ?? 1), /required|fail|include|template|tpl/) : release.request.at;
    // Helm cuts Go's words off before a bad character.
    const cause = message.slice(heading.length).replace(/^U\+[\dA-F]{4}/, 'an action cannot hold the character $&');
    return { kind: stage === 'parse' ? 'syntax' : 'demand', cause, at, file };
  }
  const frames = [
    ...message.matchAll(/(?:^|template: )([^:\n]+):(\d+):\d+:?\s+executing "([^"\n]*)" at <([^\n]*?)>:\s/gm),
  ];
  const known = frames.flatMap(({ 1: name = '', 2: number, 3: template, 4: expression = '' }) => {
    const file = release.find(name.trim())?.file;
    return file
      ? [{ file, line: Number(number), expression, helper: template === name.trim() ? undefined : template }]
      : [];
  });
  const [last, innermost] = [frames.at(-1), known.at(-1)];
  if (!last || !innermost) return undefined;
  const rest = message.slice(last.index + last[0].length);
  const name = /no template "([^"]*)"|template "([^"]*)" not defined/.exec(rest)?.slice(1).find(Boolean);
  const subject = /^[.$][\w.$]+$/.test(last[4] ?? '') && !last[1]?.includes('synclint') ? `${last[4]}: ` : '';
  return {
    kind: name ? 'undefined' : 'execution',
    cause: name ? `no template is named "${name}"` : subject + withoutValues(rest),
    at: placeOf(innermost.file, innermost.line, innermost.expression),
    file: known[0]?.file,
    helper: innermost.helper,
  };
}

/** `tpl` repeats the whole text that it was given, which may be a Secret's. */
const withoutValues = (cause: string): string => cause.replace(/ for "(?:[^"\\]|\\.)*"/, '');

/**
 * The action on line `number` that holds `hint`, or else the line. Helm's column is of no use, since edits in the copy
 * shift it.
 */
function placeOf(file: ChartFile, number: number, hint: string | RegExp): Origin {
  const before = file.text.split('\n', number - 1);
  const line = lineAt(file.text, Math.min(before.join('\n').length + Number(number > 1), file.text.trimEnd().length));
  const holdsHint = ({ start, end }: Span) => {
    const text = file.text.slice(start, end);
    return typeof hint === 'string' ? text.includes(hint) : hint.test(text);
  };
  return file.at(
    file.actions.find((action) => action.start >= line.start && overlaps(action, line) && holdsHint(action)) ?? line,
  );
}

/** Helm counts lines in its output. A marked render shows which template line wrote the bad one. */
async function inOutput(setup: Setup, variant: Variant, message: string): Promise<HelmError | undefined> {
  const [heading, source = ''] = /^YAML parse error on (.+?): /.exec(message) ?? [];
  const file = heading && setup.release.find(source)?.file;
  if (!file) return undefined;
  const { printed } = await runHelm(setup, { ...variant, marked: true, debug: true });
  const text = printed.find((document) => document.source === source)?.text ?? '';
  const parsed = parseDocument(text);
  const helmLine = Number(/yaml: line (\d+)/.exec(message)?.[1] ?? 1);
  const upToFault =
    parsed instanceof YamlError
      ? text.slice(0, lineAt(text, parsed.offset).end)
      : text.trimStart().split('\n', helmLine).join('\n');
  const reason = message
    .slice(heading.length)
    .replace(/^error [\w ]+: (?:yaml: (?:line \d+: )?|while decoding JSON: json: )?/, '');
  const mark = lastMarkIn(setup.release.chart, upToFault);
  const cause = `the template does not write a valid manifest: ${reason.replace(/: map\[.*/s, '')}`;
  return { kind: 'yaml', cause, at: mark ? mark.file.at(mark) : file.at(lineAt(file.text, 0)), file };
}

/** Helm names the chart of a dependency that it refuses, which many entries may share. */
function refusedDependency(entries: readonly Field[], message: string): Field | undefined {
  const repeated = /more than one dependency with name or alias "(.*)"/.exec(message)?.[1];
  if (repeated) return entries.filter((entry) => keyOfDependency(entry) === repeated)[1];
  if (!message.includes('disallowed characters in the alias')) return undefined;
  return entries.find((entry) => /[^\w-]/.test(entry.at('alias').text() ?? ''));
}

function inChart(release: Release, message: string): HelmError {
  const { chart, request } = release;
  if (message.startsWith("values don't meet the specifications"))
    return { kind: 'schema', ...againstSchema(release, message) };
  if (message.startsWith('chart requires kubeVersion'))
    return { kind: 'kubeVersion', cause: message, at: chart.metadata.at('kubeVersion').origin };
  const key = /chart\.metadata\.(\w+)/.exec(message)?.[1];
  const isOwn = !message.includes('subchart');
  const entry = isOwn ? refusedDependency(chart.dependencies, message) : undefined;
  if (entry) return { kind: 'other', cause: message, at: (entry.at('alias').ifPresent() ?? entry.at('name')).origin };
  if (isOwn && (key || /validation: |Chart\.yaml/.test(message)))
    return { kind: 'other', cause: message, at: (key ? chart.metadata.at(key) : chart.metadata).origin };
  const { place } = chart.files.find(({ name }) => name === 'Chart.yaml') ?? {};
  return { kind: 'other', cause: message, at: request.open && typeof place === 'string' ? startOf(place) : request.at };
}
