/** Adds to a user's YAML file. Bytes are only inserted, and only if all that was there still means the same. */
import { isDeepStrictEqual } from 'node:util';
import { decode } from '../../host/encoding.ts';
import { isMapping } from '../../model/field.ts';
import { tryParse } from '../../yaml/try-parse.ts';

type Mapping = Readonly<Record<string, unknown>>;

/** The new bytes, or a clause that says why there are none. */
export type Addition = Buffer | string;

const UNSURE = 'its layout leaves no safe place to add to';
const UNREADABLE = 'it is not a YAML mapping';

export const indented = (text: string, indent: string): string => text.replace(/^(?=.)/gm, indent);

/** `entry` goes after the last of pre-commit's `repos`. */
export function withHook(bytes: Buffer, entry: string): Addition {
  const settings = mappingIn(bytes);
  if (!settings) return UNREADABLE;
  const repos = [...(Array.isArray(settings.repos) ? settings.repos : []), ...(tryParse(entry)?.flat() ?? [])];
  const expected = { ...settings, repos };
  if (!('repos' in settings)) return inserted(bytes, bytes.length, `repos:\n${indented(entry, '  ')}`, expected);

  const lines = bytes.toString('latin1').split(/(?<=\n)/);
  const start = lines.findIndex((line) => /^(\xef\xbb\xbf)?["']?repos["']? *:/.test(line));
  const next = lines.findIndex((line, index) => index > start && /^([^\s#-]|---)/.test(line));
  const list = lines.slice(0, next < 0 ? undefined : next);
  const last = list.findLastIndex((line) => /^\s*[^\s#]/.test(line));
  const indent = /^( *)-\s/m.exec(list.slice(start + 1).join(''))?.[1] ?? '  ';
  return inserted(bytes, list.slice(0, last + 1).join('').length, indented(entry, indent), expected);
}

/** The job goes at the end of a GitLab pipeline, in a stage that it has. */
export function withJob(bytes: Buffer, jobIn: (stage?: string) => string): Addition {
  const pipeline = mappingIn(bytes);
  if (!pipeline) return UNREADABLE;
  if ('include' in pipeline && !pipeline.stages) return 'the files that it includes may set other stages';
  // Such a pipeline would hold only this job, and GitLab would let that decide whether a request can be merged.
  if (Object.keys(pipeline).length && !/merge_request/i.test(JSON.stringify(pipeline)))
    return 'it has no merge request pipelines, and this job would start them without your other jobs';
  const job = jobIn(stageFor(bytes));
  return inserted(bytes, bytes.length, `\n${job}`, { ...pipeline, ...mappingIn(Buffer.from(job)) });
}

/** `undefined` if the pipeline has GitLab's default stage, `test`. */
export function stageFor(pipeline: Buffer): string | undefined {
  const stages = [mappingIn(pipeline)?.stages].flat(2).filter((stage) => typeof stage === 'string');
  return stages.includes('test') ? undefined : stages.find((stage) => !stage.startsWith('.'));
}

/** The last document, since a GitLab pipeline may have a header. An empty file is an empty mapping. */
function mappingIn(bytes: Buffer): Mapping | undefined {
  const documents = tryParse(decode(bytes).replaceAll('!reference', ''));
  const last = documents?.at(-1) ?? {};
  return documents && isMapping(last) ? last : undefined;
}

function inserted(bytes: Buffer, offset: number, text: string, expected: Mapping): Addition {
  const before = bytes.subarray(0, offset);
  const lines = offset && before.at(-1) !== 0x0a ? `\n${text}` : text;
  const addition = Buffer.from(bytes.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines);
  const result = Buffer.concat([before, addition, bytes.subarray(offset)]);
  return isDeepStrictEqual(mappingIn(result), expected) ? result : UNSURE;
}
