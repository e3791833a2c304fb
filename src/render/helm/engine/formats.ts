/** Helm's functions that write and read YAML, JSON and TOML. Its `toJson` and `mustToJson` do what Sprig's do. */
import { noText, orElse } from '../../gotemplate/encoding/fallback.ts';
import { listFromJson, listFromYaml, mapFromJson, mapFromYaml, reader } from '../../gotemplate/encoding/readers.ts';
import { encodeYaml, marshalYaml, toYaml, withoutLastBreak } from '../../gotemplate/encoding/yaml.ts';
import { fn } from '../../gotemplate/function.ts';
import { dictOf, type GoFunction, type GoMap, Slice } from '../../gotemplate/values.ts';

const errorMap = (message: string) => dictOf({ Error: message });
const errorList = (message: string) => new Slice([message]);
const mapReader = (read: (text: string) => GoMap) => reader((text) => orElse(() => read(text), errorMap));
const listReader = (read: (text: string) => Slice) => reader((text) => orElse(() => read(text), errorList));

const HELM_3 = {
  toYaml: fn(['any'], toYaml),
  toYamlPretty: fn(['any'], (value) => orElse(() => withoutLastBreak(encodeYaml(value)), noText)),
  fromYaml: mapReader(mapFromYaml),
  fromYamlArray: listReader(listFromYaml),
  fromJson: mapReader(mapFromJson),
  fromJsonArray: listReader(listFromJson),
};

const HELM_4 = {
  ...HELM_3,
  mustToYaml: fn(['any'], (value) => withoutLastBreak(marshalYaml(value))),
};

export const formatsOf = (helm: 3 | 4): Readonly<Record<string, GoFunction>> => (helm === 3 ? HELM_3 : HELM_4);
