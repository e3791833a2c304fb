import { groupBy, memoize } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { mentionsHelm } from '../files.ts';
import { type Pipeline, usesClusterTool, withinLimits } from '../pipeline.ts';
import { type Excerpt, joinLines } from '../shell/excerpt.ts';
import { commandsIn, type ShellCommand } from '../shell/script.ts';
import { Makefile, type MakeRule } from './parser.ts';
import { MakeVariables } from './variables.ts';

/** One pipeline for each rule that mentions Helm. A `.mk` file is read alone only if nothing includes it. */
export function makePipelines(repository: Repository, files: readonly string[]): Pipeline[] {
  const read = files.map((file) => ({ file, makefile: new Makefile(repository, file, dirname(file)) }));
  const included = new Set(read.flatMap(({ makefile }) => [...makefile.files].slice(1)));
  return read
    .filter(({ file }) => !(file.endsWith('.mk') && included.has(file)))
    .filter(({ makefile }) => [...makefile.files].some((file) => mentionsHelm(repository.textOf(file))))
    .flatMap(({ file, makefile }) =>
      withinLimits(file, () => pipelinesOf(makefile, dirname(file), file.endsWith('.mk'))),
    );
}

/** A fragment may be included from the root by a path that does not resolve. */
function pipelinesOf(makefile: Makefile, directory: string, isFragment: boolean): Pipeline[] {
  const directories = isFragment ? [directory, '.'] : [directory];
  const byTarget = groupBy(
    makefile.rules.flatMap((rule) => rule.targets.map(({ text }) => ({ target: text, rule }))),
    ({ target }) => target,
  );
  const linesOf = memoize((rule: MakeRule) => expandRecipe(makefile, rule, directory));
  const commandsOf = memoize((rule: MakeRule): ShellCommand[] => {
    const [first, ...others] = linesOf(rule);
    const shells = first && byTarget.has('.ONESHELL') ? [joinLines(first, others)] : linesOf(rule);
    return shells.flatMap((text) => commandsIn(text, { directories }));
  });
  const withPrerequisites = (rule: MakeRule): MakeRule[] => {
    const names = new Set(rule.targets.map(({ text }) => text));
    const rules: MakeRule[] = [];
    for (const name of names) {
      for (const { rule: found } of byTarget.get(name) ?? []) {
        rules.push(found);
        for (const prerequisite of found.prerequisites) names.add(prerequisite);
      }
    }
    return rules;
  };
  return makefile.rules
    .filter((rule) => linesOf(rule).some(({ text }) => mentionsHelm(text)))
    .map((rule) => ({
      file: rule.file,
      part: rule.targets[0]?.text,
      commands: commandsOf(rule),
      isIncluded: rule.file !== [...makefile.files][0],
      startsCluster: withPrerequisites(rule).flatMap(commandsOf).some(usesClusterTool),
    }));
}

/** The lines that Make hands to the shell, without their `@`, `-` and `+`. */
function expandRecipe(makefile: Makefile, { targets, recipe }: MakeRule, directory: string): Excerpt[] {
  const variables = new MakeVariables(directory, makefile.variables);
  const [target] = targets;
  if (target && targets.length === 1 && !target.text.includes('%'))
    variables.assign({ name: '@', operator: ':=', value: target }, false);
  for (const { text } of targets) {
    for (const assignment of makefile.targetAssignments.get(text) ?? [])
      variables.assign(assignment, targets.length > 1);
  }
  return recipe.map((line) => variables.expand(line).replace(/(?<=^|[^\\]\n)[ \t@+-]+/g, (found) => found.slice(0, 0)));
}
