import { memoize } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure, type Failure, type Gap } from '../../../model/rendered.ts';
import type { TemplateFault } from '../../../model/units/argo.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import type { Output, Remark } from '../../../render/gotemplate/index.ts';
import type { MissingKey, runGoTemplate } from './functions.ts';
import { substitute } from './tags.ts';

/** All that `Option` of Go's `text/template` takes. It panics on any other. */
const OPTIONS = new Map<unknown, MissingKey>([
  ['missingkey=default', 'invalid'],
  ['missingkey=invalid', 'invalid'],
  ['missingkey=zero', 'zero'],
  ['missingkey=error', 'error'],
]);

/** Renders strings of one ApplicationSet, and keeps what went wrong. A string that fails becomes an unknown value. */
export class Interpolator {
  readonly goTemplate: boolean;
  readonly faults: TemplateFault[] = [];
  readonly gaps: Gap[] = [];
  /** It was given a field, with braces or without. */
  isUsed = false;
  readonly #run: typeof runGoTemplate | undefined;
  readonly #missingKey: MissingKey;

  constructor(run: typeof runGoTemplate | undefined, missingKey: MissingKey) {
    this.goTemplate = run !== undefined;
    this.#run = run;
    this.#missingKey = missingKey;
  }

  /** Another one, whose faults count only if they are adopted. */
  trial(missingKey = this.#missingKey): Interpolator {
    return new Interpolator(this.#run, missingKey);
  }

  adopt({ faults, gaps }: Interpolator, explain = (fault: TemplateFault) => fault): void {
    this.faults.push(...faults.map(explain));
    this.gaps.push(...gaps);
  }

  /** Every string and key at or below `field`. Each keeps its origin in the template. */
  tree(field: Field, values: Mapping): Field {
    this.isUsed = true;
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
    this.isUsed = true;
    const template = field.text() ?? '';
    if (!template.includes('{{')) return template;
    return this.render(field, values)?.text ?? unknownValue('{{…}}');
  }

  /** `undefined` if the template fails. */
  render(field: Field, values: Mapping): Output | undefined {
    const template = field.text() ?? '';
    const result = this.#run ? this.#run(template, values, this.#missingKey) : substitute(template, values);
    if ('unclosed' in result) {
      this.faults.push({ ...placeOf(field, result.unclosed), is: 'syntax' });
      return undefined;
    }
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
  const options = spec.at('goTemplateOptions').items();
  const missingKey = OPTIONS.get(options.at(-1)?.value) ?? 'invalid';
  return () => new Interpolator(engine?.runGoTemplate, missingKey);
}

/** Why no string of the set can be rendered, if that is so. */
export function optionFailure(spec: Field): Failure | undefined {
  const options = spec.at('goTemplate').value === true ? spec.at('goTemplateOptions').items() : [];
  const wrong = options.find((option) => option.string() && !option.unknown && !OPTIONS.has(option.value));
  const cause = `Go templates have no option "${wrong?.value}"; write missingkey=error, missingkey=zero or missingkey=default`;
  return wrong && buildFailure(cause, wrong);
}

/** Where Argo CD renders free-form JSON, it leaves out each entry that is null. */
export function withoutNulls(field: Field): Field {
  if (Array.isArray(field.value)) return listOf(field.items().map(withoutNulls), field);
  if (!isMapping(field.value)) return field;
  return withEntries(
    field,
    field.entries().map(([key, child]) => [key, child.present ? withoutNulls(child) : causedBy(child, undefined)]),
  );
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
