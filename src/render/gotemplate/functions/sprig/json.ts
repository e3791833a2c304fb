import { noText, orElse } from '../../encoding/fallback.ts';
import { fromJson, type JsonStyle, toJson } from '../../encoding/json.ts';
import { reader } from '../../encoding/readers.ts';
import { fn } from '../../function.ts';
import type { GoFunction } from '../../values.ts';

const PRETTY = { indent: '  ' };
const RAW = { isRaw: true };

const strict = (style?: JsonStyle) => fn(['any'], (value) => toJson(value, style));
const lenient = (style?: JsonStyle) => fn(['any'], (value) => orElse(() => toJson(value, style), noText));
const noValue = () => null;

export const JSON_FUNCTIONS: Readonly<Record<string, GoFunction>> = {
  fromJson: reader((text) => orElse(() => fromJson(text), noValue)),
  mustFromJson: reader(fromJson),
  toJson: lenient(),
  mustToJson: strict(),
  toPrettyJson: lenient(PRETTY),
  mustToPrettyJson: strict(PRETTY),
  toRawJson: strict(RAW),
  mustToRawJson: strict(RAW),
};
