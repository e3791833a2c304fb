/** Helm's functions that write and read YAML, JSON and TOML. Its `toJson` and `mustToJson` do what Sprig's do. */
import { noText, orElse } from '../../gotemplate/encoding/fallback.ts';
import { listFromJson, listFromYaml, mapFromJson, mapFromYaml, reader } from '../../gotemplate/encoding/readers.ts';
import { fromToml } from '../../gotemplate/encoding/toml-reader.ts';
import { type TomlVersion, toToml } from '../../gotemplate/encoding/toml-writer.ts';
import { encodeYaml, marshalYaml, toYaml, withoutLastBreak } from '../../gotemplate/encoding/yaml.ts';
import { CallError } from '../../gotemplate/errors.ts';
import { fn } from '../../gotemplate/function.ts';
import { dictOf, type GoFunction, type GoMap, Slice, type Value } from '../../gotemplate/values.ts';

const errorMap = (message: string) => dictOf({ Error: message });
const errorList = (message: string) => new Slice([message]);
const mapReader = (read: (text: string) => GoMap) => reader((text) => orElse(() => read(text), errorMap));
const listReader = (read: (text: string) => Slice) => reader((text) => orElse(() => read(text), errorList));

/** The encoder panics here, so even `toToml` fails. */
function present(value: Value): Value {
  if (value === null) throw new CallError('it cannot write a missing value as TOML');
  return value;
}

const tomlOf = (version: TomlVersion) => ({
  toToml: fn(['any'], (given) => {
    const value = present(given);
    return orElse(() => toToml(value, version), String);
  }),
  fromToml: mapReader((text) => fromToml(text, version)),
});

const COMMON = {
  toYaml: fn(['any'], toYaml),
  toYamlPretty: fn(['any'], (value) => orElse(() => withoutLastBreak(encodeYaml(value)), noText)),
  fromYaml: mapReader(mapFromYaml),
  fromYamlArray: listReader(listFromYaml),
  fromJson: mapReader(mapFromJson),
  fromJsonArray: listReader(listFromJson),
};

const HELM_3 = { ...COMMON, ...tomlOf(1.5) };

const HELM_4 = {
  ...COMMON,
  ...tomlOf(1.6),
  mustToToml: fn(['any'], (value) => toToml(present(value), 1.6)),
  mustToYaml: fn(['any'], (value) => withoutLastBreak(marshalYaml(value))),
};

export const formatsOf = (helm: 3 | 4): Readonly<Record<string, GoFunction>> => (helm === 3 ? HELM_3 : HELM_4);
