/** Runs Ajv. This module is loaded only for a chart that has a schema. */
import { Ajv2020, type Options } from 'ajv/dist/2020.js';
import { withinTime } from '../../../../host/time-limit.ts';
import type { Mapping } from '../../../../model/field.ts';
import { Declined, LimitError } from '../../../gotemplate/errors.ts';
import type { Downloader } from '../../../remote-schema.ts';
import { bytesDigest, type ChartFile } from '../../chart/file.ts';
import type { HelmMajor } from '../../request.ts';
import { type Breach, breachesIn } from './breaches.ts';
import { FORMATS, re2 } from './formats.ts';
import { addReferred, type Unfetched, unusable } from './references.ts';
import { plainlyFits } from './shortcut.ts';
import { FilesNeeded, SchemaFault, STEP, translate } from './translate.ts';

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
type Verdict = Breach[] | SchemaFault | Unfetched | undefined;
export type Judge = (values: unknown) => Verdict;

/** Equal schemas are compiled once: many charts vendor the same library. */
export const judgeOf = (context: Downloader, file: ChartFile, helm: HelmMajor): Promise<Judge> =>
  context.memory.get(`values schema ${helm} ${bytesDigest(file.bytes)}`, () =>
    load(context, file.content.toString(), helm),
  );

/** Each round downloads the files that those of the last one refer to. */
async function load(context: Downloader, text: string, helm: HelmMajor): Promise<Judge> {
  const files = new Map<string, unknown>();
  for (;;) {
    const schema = guarded(() => translate(parse(text), helm, files));
    if (schema instanceof SchemaFault) return () => (schema.url ? unusable(schema.url, schema.message) : schema);
    if (!(schema instanceof FilesNeeded)) return schema ? judgeBy(schema) : () => undefined;
    const unfetched = await addReferred(context, schema.urls, files);
    if (unfetched) return () => unfetched;
  }
}

function judgeBy(schema: Mapping): Judge {
  let compiled: Judge | undefined;
  return (values) => {
    if (plainlyFits(values, schema)) return [];
    compiled ??= compile(schema);
    return compiled(values);
  };
}

function compile(schema: object): Judge {
  let references = 0;
  const step = () => {
    if (++references > MAX_REFERENCES) throw new LimitError();
    return true;
  };
  const ajv = new Ajv2020(OPTIONS).addKeyword({ keyword: STEP, schema: false, errors: false, validate: step });
  let validate = guarded(() => ajv.compile(schema));
  return (values) => {
    const run = validate;
    if (typeof run !== 'function') return undefined;
    references = 0;
    const verdict = guarded(() => (run(values) ? [] : breachesIn(run.errors ?? [])));
    if (Array.isArray(verdict)) return verdict;
    // A schema that has met a limit once is not given the time again.
    validate = undefined;
    return undefined;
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
function guarded<T>(work: () => T): T | SchemaFault | FilesNeeded | undefined {
  try {
    return withinTime(MAX_MILLISECONDS, work);
  } catch (error) {
    if (error instanceof SchemaFault || error instanceof FilesNeeded) return error;
    const isOurs = error instanceof Declined || error instanceof LimitError;
    const isBadUrl = error instanceof URIError || (error as NodeJS.ErrnoException).code === 'ERR_INVALID_URL';
    if (isOurs || isBadUrl || error instanceof RangeError) return undefined;
    throw error;
  }
}
