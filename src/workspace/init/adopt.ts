/** Writes the files of `synclint init`. */
import { DEFAULT_BASELINE } from '../../engine/baseline-place.ts';
import { CONFIG_FILES } from '../../engine/config.ts';
import { findProgram } from '../../host/programs.ts';
import { createFile, occupantOf } from '../../host/setup-files.ts';
import { onUserFile, userFileExists } from '../../host/user-files.ts';
import type { Adoption, CiSystem, FileOutcome, Source } from '../../model/init.ts';
import { indented, withHook } from './additions.ts';
import { addCi } from './ci.ts';
import { CONFIGURATION, HOOKS, UNSYNCED_BASELINE } from './names.ts';
import { isPassedOver, type Site, setUp, withheld } from './setup-file.ts';
import { syncTasks } from './syncs.ts';
import { configurationText, localHookText, remoteHookText } from './templates.ts';

const PROJECT_COMMAND = 'node_modules/.bin/synclint';

interface Request extends Site {
  readonly source: Source | undefined;
  readonly ci: CiSystem | undefined;
  /** Writes the baseline to a file. There is none if nothing was found. */
  readonly recordFindings: ((file: string) => Promise<unknown>) | undefined;
}

export async function adopt(request: Request): Promise<Adoption> {
  const { survey, source, ci } = request;
  const baseline = await addBaseline(request);
  const isRenamed = baseline?.file === UNSYNCED_BASELINE && survey.baseline === DEFAULT_BASELINE;
  const config = addConfiguration(request, isRenamed ? baseline.file : undefined);
  const parts = [addHook(request, source), addCi(request, source, ci)];
  const files = [config, ...parts.flatMap((part) => part.files), ...(baseline ? [baseline] : [])];
  const nameBaseline =
    `Add "baseline: ${UNSYNCED_BASELINE}" to ${config.file}. The baseline does not have its usual name, since ` +
    'Argo CD would take a .json file here for a manifest.';
  return {
    files,
    tasks: [
      ...syncTasks(survey, files),
      ...(isRenamed && config.is !== 'written' ? [nameBaseline] : []),
      ...parts.flatMap(({ tasks }) => tasks),
    ],
    hasRecorded: baseline?.is === 'written',
  };
}

function addConfiguration(site: Site, baseline: string | undefined): FileOutcome {
  const { root, survey } = site;
  const existing = CONFIG_FILES.find((name) => occupantOf(root, name).is !== 'absent');
  if (existing) return { file: existing, is: 'kept', reason: 'it is already there' };
  const harmful = withheld(site, CONFIGURATION);
  if (harmful) return harmful;
  onUserFile(CONFIGURATION, () => createFile(root, CONFIGURATION, configurationText(survey.versions, baseline)));
  return { file: CONFIGURATION, is: 'written', purpose: 'the settings that every run shares' };
}

function addHook(site: Site, source: Source | undefined): Adoption {
  const isInProject = userFileExists(site.root, PROJECT_COMMAND);
  const isLocal = isInProject || !source;
  const entry = isLocal ? localHookText(isInProject ? PROJECT_COMMAND : 'synclint') : remoteHookText(source);
  const outcome = setUp(site, {
    file: HOOKS,
    purpose: 'a hook that stops a commit that brings a new fault',
    whole: `repos:\n${indented(entry, '  ')}`,
    extend: (bytes) => withHook(bytes, entry),
    manual: { text: entry, place: 'to its list "repos"' },
  });
  if (isPassedOver(outcome)) return { files: [outcome], tasks: [] };
  // npx puts the command on PATH for this run only.
  const isInstalled = !(findProgram('synclint') ?? '_npx').includes('_npx');
  const needsCommand = `The hook runs the command "synclint", so it must be on the PATH of everyone who commits${
    isInstalled
      ? ''
      : '. It is not on yours yet: run "npm pack" in a clone of synclint, then "npm install --global ./synclint-*.tgz"'
  }.`;
  const tasks = ['Run "pre-commit install" in each clone to switch the hook on.'];
  return { files: [outcome], tasks: isLocal && !isInProject ? [...tasks, needsCommand] : tasks };
}

async function addBaseline({ root, survey, recordFindings }: Request): Promise<FileOutcome | undefined> {
  const kept = (file: string): FileOutcome => ({ file, is: 'kept', reason: 'it is already there' });
  const isThere = (file: string) => occupantOf(root, file).is !== 'absent';
  if (survey.baseline === undefined) return undefined;
  if (survey.baseline !== DEFAULT_BASELINE || isThere(DEFAULT_BASELINE)) return kept(survey.baseline);
  if (!recordFindings) return undefined;
  const file = survey.readers.has(DEFAULT_BASELINE) || survey.mayBeSyncedWhole ? UNSYNCED_BASELINE : DEFAULT_BASELINE;
  if (isThere(file)) return kept(file);
  await recordFindings(file);
  return { file, is: 'written', purpose: "today's findings, so that they fail no run" };
}
