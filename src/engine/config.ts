import type { ToolName } from '../deployers/index.ts';
import type { Level } from '../model/level.ts';
import type { Origin } from '../model/origin.ts';
import type { GivenVersions } from '../model/version.ts';
import type { ChartVariant } from '../world/open/charts.ts';

export const CONFIG_FILES = ['.synclint.yaml', '.synclint.yml'] as const;

interface ConfiguredIgnore {
  readonly rule: string;
  readonly path: string | undefined;
  readonly object: string | undefined;
  readonly at: Origin;
}

/** Paths and globs start at the root that deployers see. */
export interface Config {
  readonly exclude: readonly string[];
  /** By id or glob. The later entry wins. */
  readonly rules: Readonly<Record<string, Level | 'off'>>;
  readonly ignore: readonly ConfiguredIgnore[];
  readonly failOn: Level | 'never' | undefined;
  /** From the directory of the configuration file. */
  readonly baseline: string | false | undefined;
  readonly deployer: ToolName | undefined;
  readonly versions: GivenVersions;
  readonly sources: Readonly<Record<string, string>>;
  readonly variables: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly charts: readonly ChartVariant[];
  readonly schemas: readonly (
    | { readonly url: string }
    | { readonly path: string; readonly template?: string | undefined }
  )[];
  readonly customRules: readonly string[];
  /** Throws at the line of a rule that does not exist. Custom rules are known only after the rest is read. */
  checkRules(known: readonly string[]): void;
}

export const noConfig: Config = {
  exclude: [],
  rules: {},
  ignore: [],
  failOn: undefined,
  baseline: undefined,
  deployer: undefined,
  versions: {},
  sources: {},
  variables: {},
  charts: [],
  schemas: [],
  customRules: [],
  checkRules: () => {},
};
