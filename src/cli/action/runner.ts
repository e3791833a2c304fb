/** What GitHub's runner tells a step, and how the step answers. */
import { appendFileSync } from 'node:fs';
import { jsonIn } from '../../host/network/http.ts';
import { readUserFile } from '../../host/user-files.ts';
import type { Field } from '../../model/field.ts';
import { inert } from '../../report/escape.ts';
import type { Terminal } from '../terminal.ts';

/** The payload of the event that started the workflow. */
export const eventOf = ({ cwd, env }: Terminal): Field =>
  jsonIn(env.GITHUB_EVENT_PATH ? readUserFile(cwd, env.GITHUB_EVENT_PATH) : '');

export function setOutputs({ env }: Terminal, outputs: Readonly<Record<string, string | number | undefined>>): void {
  const lines = Object.entries(outputs).map(
    ([name, value = '']) => `${name}=${String(value).replace(/[\r\n]/g, '')}\n`,
  );
  if (env.GITHUB_OUTPUT) appendFileSync(env.GITHUB_OUTPUT, lines.join(''));
}

/** Each step has a summary of its own, of at most 1 MiB. */
export function addToSummary({ env }: Terminal, markdown: string): void {
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, markdown);
}

export function annotate({ stdout }: Terminal, level: 'error' | 'warning', message: string): void {
  stdout.write(`::${level} title=synclint::${inert(message).replaceAll('%', '%25')}\n`);
}
