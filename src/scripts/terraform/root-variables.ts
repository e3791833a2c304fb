/** The variables of a module that nothing in the repository calls. Whoever runs or calls it may set any of them. */

import { memoize } from '../../base/collections.ts';
import { basename, dirname } from '../../base/path.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { Module, Modules } from './modules.ts';
import type { Expression } from './syntax.ts';
import { mapMembers, membersOf, openList, openMapping, unknown } from './values.ts';

const SETS_VARIABLES = /\.tfvars(\.json)?$|(^|\/)terragrunt\.hcl$/;
const RUNS_COMMANDS = /\.(sh|bash|mk|ya?ml|env|envrc|toml|hcl)$|(make|just|jenkins)file$/i;
const LOADED_UNASKED = /^terraform\.tfvars$|\.auto\.tfvars$/;
const PLACEHOLDER = /^\s*$|<.*>|\b(change|replace)[-_ ]?me\b|\byour[-_ ]|^(todo|tbd|x{3,}|placeholder)$/i;

const variableFiles = memoize(({ repository }: Modules) =>
  repository.files.filter((file) => SETS_VARIABLES.test(file)),
);

const commandFiles = memoize(({ repository }: Modules) =>
  repository.files.filter((file) => RUNS_COMMANDS.test(file) && repository.mentions(file, /TF_VAR_|\s--?var[ =]/)),
);

/** It configures a provider or its state, which a module that is meant to be called does not. */
export const isRunDirectly = ({ blocks }: Module): boolean =>
  blocks
    .flatMap((block) => [block, ...block.blocks])
    .some(({ type }) => ['provider', 'backend', 'cloud'].includes(type));

/** Where the files that Terraform loads by itself last set the variable. `unknown` if a script, or a file that it must be given, sets it. */
export function assignmentOf(modules: Modules, directory: string, name: string): Expression | 'unknown' | undefined {
  const pattern = name.replace(/\W/g, '.');
  const passes = new RegExp(`(TF_VAR_|-var[ ="']+)${pattern}\\b`);
  if (commandFiles(modules).some((file) => modules.repository.mentions(file, passes))) return 'unknown';
  const assigns = new RegExp(`(?<![\\w.-])${pattern}"?\\s*[=:]`);
  const files = variableFiles(modules).filter((file) => modules.repository.mentions(file, assigns));
  const isLoaded = (file: string) => LOADED_UNASKED.test(basename(file));
  // One that is loaded unasked beside another module is that module's.
  const isAnothers = (file: string) => isLoaded(file) && modules.has(dirname(file));
  const own = files.filter((file) => isLoaded(file) && dirname(file) === directory);
  if (!files.every(isAnothers) || !own.every((file) => modules.body(file))) return 'unknown';
  const rank = (file: string) => Number(basename(file) !== 'terraform.tfvars');
  const inOrder = own.sort().sort((a, b) => rank(a) - rank(b));
  return inOrder.flatMap((file) => modules.body(file)?.attributes.get(name)?.value ?? []).at(-1);
}

/** A value that is null, empty or a placeholder asks to be replaced, so it says nothing of what is deployed. */
export function withoutBlanks(value: Field, shownAs: string): Field {
  const isBlank = typeof value.value === 'object' ? !membersOf(value).length : PLACEHOLDER.test(value.text() ?? '');
  if (!isBlank) return mapMembers(value, (member) => withoutBlanks(member, shownAs));
  const word = unknown(shownAs, value.origin);
  return Array.isArray(value.value) ? openList(word) : isMapping(value.value) ? openMapping(word) : word;
}
