/** The functions of a helmfile's templates: Sprig's, and those of helmfile's `pkg/tmpl`. */
import { isOpaque, unknownValue } from '../../../model/unknown.ts';
import { fromData, unknownEntry } from '../../../render/gotemplate/data.ts';
import { reader } from '../../../render/gotemplate/encoding/readers.ts';
import { encodeYaml } from '../../../render/gotemplate/encoding/yaml.ts';
import { CallError } from '../../../render/gotemplate/errors.ts';
import { declining, type Functions, fn, functionsOf, shallow, variadic } from '../../../render/gotemplate/function.ts';
import { BUILTINS } from '../../../render/gotemplate/functions/builtins.ts';
import { SPRIG } from '../../../render/gotemplate/functions/sprig/index.ts';
import type { Traced } from '../../../render/gotemplate/run/traced.ts';
import { type GoFunction, GoMap, type Value } from '../../../render/gotemplate/values.ts';
import { parseValues, YamlError } from '../../../yaml/parse.ts';
import { withIntegers } from './integers.ts';

/** These run programs, ask servers, or look at files that may lie outside the repository. */
const DECLINED = `exec envExec fetchSecretValue expandSecretRefs readDir readDirEntries isFile isDir include
  setValueAtPath expandenv getHostByName`.split(/\s+/);

const fromEnvironment = fn(['string'], (name) => unknownValue(`$${name}`));

function valueAt(path: string, start: Value | undefined): Value | undefined {
  let value = start;
  for (const key of path.split('.').filter(Boolean)) {
    if (isOpaque(value)) return value;
    if (value === undefined) return undefined;
    if (!(value instanceof GoMap)) throw new CallError(`${key} of ${path} is looked up in what is not a map`);
    value = value.entries.has(key) || !value.isOpen ? value.entries.get(key) : unknownEntry(key);
  }
  return value;
}

/** helmfile's own `get` takes a dotted path, perhaps a default, and then the map. */
function get(path: string, rest: readonly Value[]): Value {
  const value = valueAt(path, rest.at(-1));
  if (value === undefined && rest.length < 2) throw new CallError(`there is no value at ${path}`);
  return value === undefined ? (rest[0] ?? null) : value;
}

function required(message: string, value: Value): Value {
  if (value === null || value === '') throw new CallError(message);
  return value;
}

/** Unlike Helm's, it takes any YAML, and to it `yes` is a string. */
function fromYaml(text: string): Value {
  try {
    return fromData(withIntegers(parseValues(text, 'plain')[0]));
  } catch (error) {
    throw error instanceof YamlError ? new CallError(error.message) : error;
  }
}

const OWN: Readonly<Record<string, GoFunction>> = {
  ...Object.fromEntries(DECLINED.map((name) => [name, declining(`the function ${name}`)])),
  env: fromEnvironment,
  requiredEnv: fromEnvironment,
  required: shallow(fn(['string', 'any'], required)),
  get: shallow(variadic(['string'], 'any', get)),
  getOrNil: shallow(fn(['string', 'any'], (path, mapping) => valueAt(path, mapping) ?? null)),
  sprigGet: SPRIG.get as GoFunction,
  tpl: shallow(fn(['string', 'any'], (_text, _dot, call) => call.expand(...(call.traced as [Traced, Traced])))),
  toYaml: fn(['any'], encodeYaml),
  fromYaml: reader(fromYaml),
};

/** `readFile` gives nothing for a file that is not in the repository, whose text is then unknown. */
export const helmfileFunctions = (readFile: (path: string) => string | undefined): Functions =>
  functionsOf(BUILTINS, SPRIG, OWN, {
    readFile: fn(['string'], (path) => readFile(path) ?? unknownValue('{{readFile …}}')),
  });
