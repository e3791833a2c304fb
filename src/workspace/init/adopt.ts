/** Writes the files of `synclint init`. */
import { DEFAULT_BASELINE } from '../../engine/baseline-place.ts';
import { CONFIG_FILES } from '../../engine/config.ts';
import { findProgram } from '../../host/programs.ts';
import { createFile, occupantOf } from '../../host/setup-files.ts';
import { onUserFile, userFileExists } from '../../host/user-files.ts';
import type { Adoption, CiSystem, FileOutcome, Source, Survey } from '../../model/init.ts';
import { indented, withHook } from './additions.ts';
import { addCi } from './ci.ts';
import { setUp } from './setup-file.ts';
import { configurationText, localHookText, remoteHookText } from './templates.ts';

const PROJECT_COMMAND = 'node_modules/.bin/synclint';

interface Request {
  /** Git's root. */
  readonly root: string;
  readonly survey: Survey;
  readonly source: Source | undefined;
  readonly ci: CiSystem | undefined;
  /** Writes the baseline. There is none if nothing was found. */
  readonly recordFindings: (() => Promise<unknown>) | undefined;
}

export async function adopt(request: Request): Promise<Adoption> {
  const { root, survey, source, ci } = request;
  const config = addConfiguration(root, survey);
  const parts = [addHook(root, source), addCi(root, source, ci)];
  return {
    files: [config, ...parts.flatMap(({ files }) => files), ...(await addBaseline(request))],
    tasks: parts.flatMap(({ tasks }) => tasks),
  };
}

function addConfiguration(root: string, { versions }: Survey): FileOutcome {
  const existing = CONFIG_FILES.find((name) => occupantOf(root, name).is !== 'absent');
  if (existing) return { file: existing, is: 'kept', reason: 'it is already there' };
  const [file] = CONFIG_FILES;
  onUserFile(file, () => createFile(root, file, configurationText(versions)));
  return { file, is: 'written', purpose: 'the settings that every run shares' };
}

function addHook(root: string, source: Source | undefined): Adoption {
  const isInProject = userFileExists(root, PROJECT_COMMAND);
  const isLocal = isInProject || !source;
  const entry = isLocal ? localHookText(isInProject ? PROJECT_COMMAND : 'synclint') : remoteHookText(source);
  const outcome = setUp(root, {
    file: '.pre-commit-config.yaml',
    purpose: 'a hook that stops a commit that brings a new fault',
    whole: `repos:\n${indented(entry, '  ')}`,
    extend: (bytes) => withHook(bytes, entry),
    manual: { text: entry, place: 'to its list "repos"' },
  });
  if (outcome.is === 'kept') return { files: [outcome], tasks: [] };
  // npx puts the command on PATH for this run only.
  const isInstalled = !(findProgram('synclint') ?? '_npx').includes('_npx');
  const needsCommand = `The hook runs the command "synclint", so it must be on the PATH of everyone who commits${
    isInstalled ? '' : '. It is not on yours yet: install the package with "npm install --global"'
  }.`;
  const tasks = ['Run "pre-commit install" in each clone to switch the hook on.'];
  return { files: [outcome], tasks: isLocal && !isInProject ? [...tasks, needsCommand] : tasks };
}

async function addBaseline({ root, survey: { baseline: file }, recordFindings }: Request): Promise<FileOutcome[]> {
  if (file === undefined) return [];
  if (file !== DEFAULT_BASELINE || occupantOf(root, file).is !== 'absent')
    return [{ file, is: 'kept', reason: 'it is already there' }];
  if (!recordFindings) return [];
  await recordFindings();
  return [{ file, is: 'written', purpose: "today's findings, so that they fail no run" }];
}
