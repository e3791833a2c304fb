import { dirname } from '../base/path.ts';
import type { Repository } from '../snapshot/repository.ts';
import type { PipelineFiles } from './files.ts';
import { makePipelines } from './make/makefile.ts';
import { type Pipeline, withinLimits } from './pipeline.ts';
import { Excerpt } from './shell/excerpt.ts';
import { commandsIn } from './shell/script.ts';

export async function readPipelines(repository: Repository, files: PipelineFiles): Promise<Pipeline[]> {
  const each = (names: readonly string[], read: (repository: Repository, file: string) => Pipeline[]) =>
    names.flatMap((file) => withinLimits(file, () => read(repository, file)));
  return [
    ...each(files.scripts, scriptPipelines),
    ...makePipelines(repository, files.makefiles),
    ...(files.workflows.length ? each(files.workflows, (await import('./github/workflow.ts')).githubPipelines) : []),
    ...(files.gitlab.length ? each(files.gitlab, (await import('./gitlab.ts')).gitlabPipelines) : []),
  ];
}

function scriptPipelines(repository: Repository, file: string): Pipeline[] {
  const text = Excerpt.ofFile(file, repository.textOf(file) ?? '');
  return [{ file, commands: commandsIn(text, { script: file, directories: [...new Set(['.', dirname(file)])] }) }];
}
