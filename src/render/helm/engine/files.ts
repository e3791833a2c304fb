/** `.Files` */
import { memoize } from '../../../base/collections.ts';
import { DOUBLESTAR, globMatcher } from '../../../base/glob.ts';
import { basename } from '../../../base/path.ts';
import { stringOf } from '../../gotemplate/bytes.ts';
import { toYaml } from '../../gotemplate/encoding/yaml.ts';
import { CallError, Declined } from '../../gotemplate/errors.ts';
import { type Call, fn, functionsOf, shallow } from '../../gotemplate/function.ts';
import { checkCount } from '../../gotemplate/limits.ts';
import { Bytes, GoMap, type MapType, STRING_MAP, stringList, type Value } from '../../gotemplate/values.ts';
import type { Chart } from '../chart/load.ts';

const NO_BYTES = new Bytes(Buffer.alloc(0));
const BYTES_PER_STEP = 40;
const OWN_FILES = ['Chart.yaml', 'Chart.lock', 'values.yaml', 'values.schema.json'];
const V1_FILES = ['requirements.yaml', 'requirements.lock'];

/** No function writes to a map of this type, so all runs share one. Follows Helm's `LoadFiles`. */
export const filesOf = memoize(({ files, metadata }: Chart): GoMap => {
  const isV1 = (metadata.at('apiVersion').string() || 'v1') === 'v1';
  const hidden = isV1 ? OWN_FILES : [...OWN_FILES, ...V1_FILES];
  const shown = () => files.filter((file) => !file.isTemplate && !hidden.includes(file.name));
  return new GoMap(() => new Map(shown().map((file) => [file.name, new Bytes(file.content)])), FILES);
});

const entriesOf = (files: Value) => (files as GoMap).entries as Map<string, Bytes>;

const textOf = memoize(({ buffer }: Bytes) => stringOf(buffer));

function read(bytes: Bytes | undefined, call: Call): string {
  call.spend((bytes?.buffer.length ?? 0) / BYTES_PER_STEP);
  return textOf(bytes ?? NO_BYTES);
}

/** Where two files have one base name, Helm takes either. */
function byBaseName(files: Value, spell: (bytes: Bytes) => string): string {
  const entries = [...entriesOf(files)].map(([name, bytes]) => [basename(name), spell(bytes)] as const);
  return toYaml(new GoMap(new Map(entries), STRING_MAP));
}

const FILES: MapType = {
  name: 'engine.files',
  zero: NO_BYTES,
  methods: functionsOf({
    Get: shallow(fn(['any', 'string'], (files, name, call) => read(entriesOf(files).get(name), call))),
    GetBytes: shallow(fn(['any', 'string'], (files, name) => entriesOf(files).get(name) ?? NO_BYTES)),
    Glob: shallow(
      fn(['any', 'string'], (files, pattern, call) => {
        const all = [...entriesOf(files)];
        call.spend(all.reduce((steps, [name]) => steps + 1 + (name.length * pattern.length) / 200, pattern.length));
        const matches = gobwasMatcher(pattern);
        return new GoMap(new Map(all.filter(([name]) => matches(name))), FILES);
      }),
    ),
    Lines: shallow(
      fn(['any', 'string'], (files, name, call) => {
        const bytes = entriesOf(files).get(name);
        if (!bytes) return stringList([]);
        if (!bytes.buffer.length) throw new CallError('the file is empty');
        const lines = read(bytes, call).replace(/\n$/, '').split('\n');
        checkCount(lines.length);
        call.spend(lines.length / 4);
        return stringList(lines);
      }),
    ),
    AsConfig: fn(['any'], (files) => byBaseName(files, textOf)),
    AsSecrets: fn(['any'], (files) => byBaseName(files, ({ buffer }) => buffer.toString('base64'))),
  }),
};

/** Follows gobwas/glob. For a pattern that does not compile, Helm takes every file. */
function gobwasMatcher(pattern: string): (name: string) => boolean {
  // The library tests only how a name starts and ends here, so `a/**/b` matches `a/b`.
  const [, prefix, suffix] = /^([^\\*?[{]+)\*\*([^\\*?[{]+)$/.exec(pattern) ?? [];
  if (prefix && suffix) return (name) => name.startsWith(prefix) && name.endsWith(suffix);
  for (const [token, body = '', end] of pattern.matchAll(/\\.|\[!?((?:\\.|[^\]])*)(\]?)/gs)) {
    if (!token.startsWith('[')) continue;
    // A class is one range or a list of characters, and never both.
    const [, low, high = '', more] = /^(.)-(.?)(.*)$/s.exec(body) ?? [];
    if (!end || !body || (low && (more || high < low))) return () => true;
    if (/^\^|[\\[]/.test(body) || (!low && /.-./s.test(body))) throw new Declined('this class of characters in a glob');
  }
  // Unlike in other globs, `**/` needs its slash.
  return globMatcher(pattern.replaceAll('**/', '**\\/'), DOUBLESTAR);
}
