/** Sprig 3.3, without `env`, `expandenv` and `getHostByName`: each tool decides on those. */
import type { GoFunction } from '../../values.ts';
import { CHANCE } from './chance.ts';
import { CRYPTO } from './crypto.ts';
import { DEFAULTS } from './defaults.ts';
import { DICTS } from './dicts.ts';
import { ENCODINGS } from './encodings.ts';
import { JSON_FUNCTIONS } from './json.ts';
import { LISTS } from './lists.ts';
import { NUMBERS } from './numbers.ts';
import { PATHS } from './paths.ts';
import { REFLECTION } from './reflection.ts';
import { REGEX } from './regex.ts';
import { SEMVER } from './semver.ts';
import { STRINGS } from './strings.ts';
import { TIME } from './time.ts';

export const SPRIG: Readonly<Record<string, GoFunction>> = {
  ...STRINGS,
  ...REGEX,
  ...PATHS,
  ...NUMBERS,
  ...LISTS,
  ...DICTS,
  ...DEFAULTS,
  ...REFLECTION,
  ...ENCODINGS,
  ...JSON_FUNCTIONS,
  ...SEMVER,
  ...TIME,
  ...CHANCE,
  ...CRYPTO,
};
