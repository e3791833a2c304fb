import * as rules from '../rules/index.ts';
import type { LintOptions } from './engine/options.ts';
import type { Result } from './model/result.ts';
import { lintWith } from './workspace/lint.ts';

export { UsageError } from './host/errors.ts';
export type { Level } from './model/level.ts';
export type * from './model/result.ts';
export type { LintOptions };

/** Lints as the command does. Faults in the repository are findings; a run that cannot be done throws a `UsageError`. */
export const lint = (options: LintOptions = {}): Promise<Result> => lintWith(Object.values(rules), options);
