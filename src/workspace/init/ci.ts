/** The workflow or job that `init` adds. */
import { parseRemote, type Remote } from '../../base/remote.ts';
import { runGit } from '../../host/git.ts';
import { objectId } from '../../host/git-range.ts';
import { namesIn, occupantOf } from '../../host/setup-files.ts';
import type { Adoption, CiSystem, FileOutcome, Source } from '../../model/init.ts';
import { stageFor, withJob } from './additions.ts';
import { PIPELINE, WORKFLOW, WORKFLOWS } from './names.ts';
import { isPassedOver, runsSynclint, type Site, setUp, textOf } from './setup-file.ts';
import { gitlabJobText, UNKNOWN_ACTION, UNKNOWN_PACKAGE, workflowText } from './templates.ts';

const PURPOSE = 'a job that shows what a change will do, and fails on the faults that it brings';

const gitLine = (root: string, ...args: string[]) => runGit(root, args).stdout.toString().trim();

export function addCi(site: Site, source: Source | undefined, asked: CiSystem | undefined): Adoption {
  const { root } = site;
  const remote = parseRemote(gitLine(root, 'config', '--get', 'remote.origin.url'));
  const system = asked ?? ciSystemOf(root, remote);
  if (system === 'github') return addWorkflow(site, source, remote);
  if (system === 'gitlab') return addJob(site, source);
  const task =
    `Have your CI run "synclint --fetch --new-only --base origin/${defaultBranchOf(root)}". If ${remote?.host} is ` +
    'a GitHub or a GitLab, run "synclint init --ci github" or "synclint init --ci gitlab" instead.';
  return { files: [], tasks: asked ? [] : [task] };
}

function ciSystemOf(root: string, remote: Remote | undefined): CiSystem {
  const hasPipeline = occupantOf(root, PIPELINE).is !== 'absent';
  if (remote?.host.includes('github')) return 'github';
  if (hasPipeline || remote?.host.includes('gitlab')) return 'gitlab';
  return !remote || namesIn(root, WORKFLOWS).length ? 'github' : 'none';
}

function defaultBranchOf(root: string): string {
  const named = gitLine(root, 'symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD').replace(
    'refs/remotes/origin/',
    '',
  );
  const usual = ['main', 'master'].find((name) => objectId(root, name) ?? objectId(root, `origin/${name}`));
  return named || usual || gitLine(root, 'branch', '--show-current') || 'main';
}

function addWorkflow(site: Site, source: Source | undefined, remote: Remote | undefined): Adoption {
  const { root } = site;
  // A workflow can use an action only from its own server or from github.com.
  const isUsable = source && ['github.com', remote?.host].includes(source.host);
  const whole = workflowText(isUsable ? `${source.path}@${source.revision}` : UNKNOWN_ACTION, defaultBranchOf(root));
  const workflows = namesIn(root, WORKFLOWS).filter((name) => /\.ya?ml$/.test(name));
  const existing = workflows.map((name) => `${WORKFLOWS}/${name}`).find((file) => runsSynclint(root, file));
  const outcome = setUp(site, {
    file: existing ?? WORKFLOW,
    purpose: PURPOSE,
    whole,
    extend: () => 'it is another workflow',
    manual: { text: whole, place: `as a new file in ${WORKFLOWS}` },
  });
  const task =
    `In ${outcome.file}, replace ${UNKNOWN_ACTION} with the GitHub repository that holds synclint and a tag or ` +
    'commit of it. The workflow cannot run until then.';
  return { files: [outcome], tasks: holds(root, outcome, UNKNOWN_ACTION) ? [task] : [] };
}

function addJob(site: Site, source: Source | undefined): Adoption {
  const { root } = site;
  const jobIn = (stage?: string) => gitlabJobText(source ? `${source.url}#${source.revision}` : UNKNOWN_PACKAGE, stage);
  const outcome = setUp(site, {
    file: PIPELINE,
    purpose: PURPOSE,
    whole: jobIn(),
    extend: (bytes) => withJob(bytes, jobIn),
    manual: { text: jobIn(stageFor(Buffer.from(textOf(root, PIPELINE)))), place: 'at its end' },
  });
  const fillIn =
    `In ${PIPELINE}, replace ${UNKNOWN_PACKAGE} with the Git URL of synclint and a tag or commit of it. ` +
    'The job cannot run until then.';
  const token =
    'For a note on each merge request, put a project access token with the scope "api" and the role Reporter in ' +
    'the masked CI/CD variable SYNCLINT_TOKEN.';
  const tasks = [...(holds(root, outcome, UNKNOWN_PACKAGE) ? [fillIn] : []), ...(isPassedOver(outcome) ? [] : [token])];
  return { files: [outcome], tasks };
}

const holds = (root: string, outcome: FileOutcome, placeholder: string): boolean =>
  (outcome.is === 'left' ? outcome.text : textOf(root, outcome.file)).includes(placeholder);
