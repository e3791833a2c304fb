import { memoize } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { TemplateFault } from '../../../model/units/argo.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import { entry } from '../../../render/gotemplate/data.ts';
import type { Output, Remark } from '../../../render/gotemplate/index.ts';
import type { runGoTemplate } from './functions.ts';

const TAG = /\{\{([^{}]*)\}\}/g;
const TAG_OR_TEXT = new RegExp(`${TAG.source}|[^{]+|\\{`, 'g');
/** What a generator could name a parameter. Anything else between braces is meant for another engine. */
const PLAIN_KEY = /^\w[\w./[\]-]*$/;

/** Renders strings of one ApplicationSet, and keeps what went wrong. A string that fails becomes an unknown value. */
export class Interpolator {
  readonly goTemplate: boolean;
  readonly faults: TemplateFault[] = [];
  readonly gaps: Gap[] = [];
  readonly #run: typeof runGoTemplate | undefined;
  readonly #strictKeys: boolean;

  constructor(spec: Field, run: typeof runGoTemplate | undefined) {
    const options = spec.at('goTemplateOptions').items();
    this.goTemplate = run !== undefined;
    this.#run = run;
    this.#strictKeys = options.some(({ value }) => value === 'missingkey=error');
  }

  /** Every string and key at or below `field`. Each keeps its origin in the template. */
  tree(field: Field, values: Mapping): Field {
    const { value } = field;
    if (typeof value === 'string') return value.includes('{{') ? causedBy(field, this.text(field, values)) : field;
    const keys = typeof value === 'object' && value ? templatedKeys(value) : [];
    if (!keys.length) return field;
    if (Array.isArray(value))
      return listOf(
        field.items().map((item) => this.tree(item, values)),
        field,
      );
    const entries = keys.flatMap((key): [string, Field][] => {
      const child = field.at(key);
      const rendered = this.tree(child, values);
      if (!key.includes('{{')) return [[key, rendered]];
      return [
        [key, causedBy(child, undefined)],
        [this.text(causedBy(child.keyOrigin, key), values), rendered],
      ];
    });
    return withEntries(field, entries);
  }

  text(field: Field, values: Mapping): string {
    const template = field.text() ?? '';
    if (!template.includes('{{')) return template;
    if (!this.goTemplate) return template.replace(TAG, (tag, key: string) => lookUp(values, key) ?? tag);
    return this.render(field, values)?.text ?? unknownValue('{{…}}');
  }

  /** `undefined` if the template fails. */
  render(field: Field, values: Mapping): Output | undefined {
    const template = field.text() ?? '';
    const result = this.#run ? this.#run(template, values, this.#strictKeys) : substitute(template, values);
    if ('text' in result) {
      for (const remark of result.remarks) this.#note(field, remark);
      return result;
    }
    const { kind, place, message } = result.error;
    if (kind === 'limit') this.#giveUp(field, place, `a template is not run, since ${message}`, 'simplify it');
    else if (kind === 'declined')
      this.#giveUp(field, place, `a template is not run, since it holds ${message}`, 'simplify it');
    else {
      const is = kind === 'syntax' ? kind : kind === 'undefined-function' ? 'function' : 'execution';
      this.faults.push({ ...placeOf(field, place), is, name: result.name, cause: message });
    }
    return undefined;
  }

  #note(field: Field, { is, span, subject }: Remark): void {
    if (is === 'declined') {
      this.#giveUp(field, span, `the template function ${subject} is not evaluated`, 'give the value as a parameter');
    } else if (is !== 'undecided') this.faults.push({ ...placeOf(field, span), is, name: subject });
  }

  #giveUp(field: Field, span: Span, reason: string, remedy: string): void {
    this.gaps.push({ reason, remedy, at: placeOf(field, span).at });
  }
}

/** The engine takes a while to load, so only a set with Go templates waits for it. */
export async function interpolatorsFor(spec: Field): Promise<() => Interpolator> {
  const engine = spec.at('goTemplate').value === true ? await import('./functions.ts') : undefined;
  return () => new Interpolator(spec, engine?.runGoTemplate);
}

/** The default dialect, in which a key that is not there stays as written. */
function lookUp(values: Mapping, written: string): string | undefined {
  const key = written.trim();
  const value = Object.hasOwn(values, key) || PLAIN_KEY.test(key) ? entry(values, key) : undefined;
  return typeof value === 'string' ? value : undefined;
}

function substitute(template: string, values: Mapping): Output {
  const pieces = [...template.matchAll(TAG_OR_TEXT)].map(({ 0: written, 1: key, index }) => ({
    text: (key === undefined ? written : lookUp(values, key)) ?? written,
    span: { start: index, end: index + written.length },
  }));
  return { text: pieces.map(({ text }) => text).join(''), pieces, remarks: [] };
}

export const spanOrigin = (field: Field, { start, end }: Span): Origin =>
  field.withinAt((field.text() ?? '').slice(start, end), start);

const placeOf = (field: Field, span: Span) => ({
  field,
  action: field.text()?.slice(span.start, span.end) ?? '',
  at: spanOrigin(field, span),
});

/** The keys of a mapping or list under which there is something to render. A template serves many Applications. */
const templatedKeys = memoize((container: object): string[] =>
  Object.entries(container).flatMap(([key, item]) => (key.includes('{{') || holdsBraces(item) ? key : [])),
);

const holdsBraces = (value: unknown): boolean =>
  typeof value === 'object' && value
    ? templatedKeys(value).length > 0
    : typeof value === 'string' && value.includes('{{');
