import * as rules from '../../rules/index.ts';

/** For the commands that keep a workspace open. The others go through the library. */
export const builtInRules = Object.values(rules);
