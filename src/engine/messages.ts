import Handlebars from 'handlebars';
import { getOrMake } from '../base/collections.ts';
import { formatDuration } from '../kube/duration.ts';

const templates = Handlebars.create();
templates.registerHelper('list', (items: unknown) => (Array.isArray(items) ? inWords(items) : items));
templates.registerHelper('duration', (seconds: unknown) =>
  typeof seconds === 'number' ? formatDuration(seconds) : seconds,
);

const compiled = new Map<string, HandlebarsTemplateDelegate>();

/** Nothing is escaped, since each output format does that itself. A strict template throws on a name that `data` lacks. */
export function fillMessage(template: string, data: object, strict = true): string {
  if (!template.includes('{{')) return template;
  return getOrMake(compiled, `${strict}${template}`, () => templates.compile(template, { strict, noEscape: true }))(
    data,
  );
}

/** Throws if the template does not parse, or calls a helper that does not exist. */
export function checkMessage(template: string): void {
  templates.precompile(template, { knownHelpers: { list: true, duration: true }, knownHelpersOnly: true });
}

const inWords = (items: readonly unknown[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
