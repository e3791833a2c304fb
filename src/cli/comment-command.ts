import { decode } from '../host/encoding.ts';
import { UsageError } from '../host/errors.ts';
import {
  type CommentOutcome,
  ForgeError,
  keepComment,
  mergeRequestThread,
  pullRequestThread,
  type Thread,
} from '../host/network/comments.ts';
import { readUserFile } from '../host/user-files.ts';
import { NO_CHANGES_MARK } from '../report/changes/markdown.ts';
import { escapeMarkdown } from '../report/escape.ts';
import { annotate, eventOf } from './action/runner.ts';
import type { CommandLine } from './flags.ts';
import { EXIT, type ExitStatus, type Terminal } from './terminal.ts';

const DEFAULT_CATEGORY = 'synclint';

const OUTCOMES: Record<CommentOutcome, string> = {
  added: 'Added the comment.',
  updated: 'Updated the comment.',
  unchanged: 'The comment is up to date.',
  unneeded: 'Nothing changes, so no comment was added.',
};

interface Forge {
  /** There is none if the job runs for a push. */
  readonly thread: Thread | undefined;
  /** What to say if the token is missing or refused. */
  readonly tokenHint: string;
  warn(message: string): void;
}

/** A fork gets no token that can write, so a comment that cannot be written is a warning and fails no job. */
export async function commentCommand({ operands: [file = ''], flags, terminal }: CommandLine): Promise<ExitStatus> {
  const { thread, tokenHint, warn } = forgeOf(terminal);
  const markdown = decode(readUserFile(terminal.cwd, file));
  const category = flags.category || DEFAULT_CATEGORY;
  const comment = {
    marker: `<!-- synclint: ${encodeURIComponent(category)} -->`,
    text: category === DEFAULT_CATEGORY ? markdown : `**${escapeMarkdown(category)}**\n\n${markdown}`,
    onlyUpdates: markdown.trimEnd().endsWith(NO_CHANGES_MARK),
  };
  const token = terminal.env.SYNCLINT_TOKEN?.trim();
  try {
    if (thread && !token) throw new ForgeError('SYNCLINT_TOKEN is not set', 401);
    const outcome = thread && token && (await keepComment(thread, token, comment));
    terminal.stdout.write(`${outcome ? OUTCOMES[outcome] : 'This job has no pull or merge request to comment on.'}\n`);
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const isRefused = [401, 403, 404].includes(error.status ?? 0);
    warn(`The comment was not written: ${error.message}.${isRefused ? ` ${tokenHint}` : ''}`);
  }
  return EXIT.passed;
}

function forgeOf(terminal: Terminal): Forge {
  const { GITHUB_API_URL, GITHUB_GRAPHQL_URL = '', GITHUB_REPOSITORY, CI_API_V4_URL } = terminal.env;
  if (GITHUB_API_URL) {
    const number = eventOf(terminal).at('pull_request', 'number').value;
    const repositoryUrl = `${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}`;
    return {
      thread: typeof number === 'number' ? pullRequestThread(repositoryUrl, GITHUB_GRAPHQL_URL, number) : undefined,
      tokenHint: 'The token needs "pull-requests: write", which a pull request from a fork does not get.',
      warn: (message) => annotate(terminal, 'warning', message),
    };
  }
  if (!CI_API_V4_URL) throw new UsageError('"synclint comment" runs only in a job of GitHub Actions or GitLab CI');
  const { CI_MERGE_REQUEST_PROJECT_ID: project, CI_MERGE_REQUEST_IID: number } = terminal.env;
  return {
    thread: project && number ? mergeRequestThread(CI_API_V4_URL, project, number) : undefined,
    tokenHint: 'It needs an access token with the scope "api", in a variable that is not protected.',
    warn: (message) => terminal.stderr.write(`synclint: ${message}\n`),
  };
}
