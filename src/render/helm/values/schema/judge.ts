/** Runs Ajv. This module is loaded only for a chart that has a schema. */
import { Ajv2020, type Options, type ValidateFunction } from 'ajv/dist/2020.js';
import { BoundedMap, cachePer, getOrMake } from '../../../../base/collections.ts';
import { withinTime } from '../../../../host/time-limit.ts';
import { Declined, LimitError } from '../../../gotemplate/errors.ts';
import type { ChartFile } from '../../chart/file.ts';
import type { HelmMajor } from '../../request.ts';
import { type Breach, breachesIn } from './breaches.ts';
import { FORMATS, re2 } from './formats.ts';
import { SchemaFault, STEP, translate } from './translate.ts';

const MAX_MILLISECONDS = 4000;
/** References can double the work at each level, and each step may keep an error in memory. */
const MAX_REFERENCES = 100_000;

const OPTIONS: Options = {
  allErrors: true,
  verbose: true,
  ownProperties: true,
  multipleOfPrecision: 9,
  formats: FORMATS,
  // The rest makes compiling cheap.
  meta: false,
  validateSchema: false,
  strict: false,
  logger: false,
  messages: false,
  inlineRefs: false,
  loopRequired: 1,
  loopEnum: 1,
  code: { optimize: false, regExp: re2 },
};

/** `undefined` if the schema cannot be judged as Helm would. */
type Verdict = Breach[] | SchemaFault | undefined;
type Judge = (values: unknown) => Verdict;

const byFile = cachePer<Buffer, HelmMajor, Judge>();
/** Many charts vendor the same library. */
const byContent = new BoundedMap<string, Judge>(500);

export const judge = (file: ChartFile, values: unknown, helm: HelmMajor): Verdict =>
  byFile(file.bytes, helm, () => {
    const text = file.content.toString();
    return getOrMake(byContent, helm + text, () => compile(text, helm));
  })(values);

function compile(text: string, helm: HelmMajor): Judge {
  let references = 0;
  const step = () => {
    if (++references > MAX_REFERENCES) throw new LimitError();
    return true;
  };
  const ajv = new Ajv2020(OPTIONS).addKeyword({ keyword: STEP, schema: false, errors: false, validate: step });
  let validate: ValidateFunction | SchemaFault | undefined = guarded(() => ajv.compile(translate(parse(text), helm)));
  return (values) => {
    const run = validate;
    if (typeof run !== 'function') return run;
    references = 0;
    const verdict = guarded(() => (run(values) ? [] : breachesIn(run.errors ?? [])));
    // A schema that has met a limit once is not given the time again.
    if (!verdict) validate = undefined;
    return verdict;
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new SchemaFault('it is not JSON');
  }
}

/** Besides our own errors, a schema may overflow the stack or hold a malformed URL. */
function guarded<T>(work: () => T): T | SchemaFault | undefined {
  try {
    return withinTime(MAX_MILLISECONDS, work);
  } catch (error) {
    if (error instanceof SchemaFault) return error;
    const isOurs = error instanceof Declined || error instanceof LimitError;
    const isBadUrl = error instanceof URIError || (error as NodeJS.ErrnoException).code === 'ERR_INVALID_URL';
    if (isOurs || isBadUrl || error instanceof RangeError) return undefined;
    throw error;
  }
}
