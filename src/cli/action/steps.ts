/** The steps of action.yml. Each gets its inputs from the environment, and sets outputs for the later ones. */
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { findTarget, userFileExists } from '../../host/user-files.ts';
import { run } from '../program.ts';
import { EXIT, type Terminal } from '../terminal.ts';
import { forDiff, wordsOf } from './args.ts';
import { findBase } from './base.ts';
import { digestOfDownloads, keyPrefixOf } from './downloads.ts';
import { addToSummary, annotate, eventOf, setOutputs } from './runner.ts';

const NO_DIFF = "synclint could not work out what this change does. The job's log says why.";

function prepare(terminal: Terminal): void {
  const { cwd, env } = terminal;
  const path = env.INPUT_PATH || '.';
  // The lint says so if the path is missing.
  const directory = userFileExists(cwd, path) ? findTarget(cwd, path).directory : cwd;
  const { revision, warning } = findBase(directory, env.INPUT_BASE ?? '', env.GITHUB_EVENT_NAME, eventOf(terminal));
  if (warning) annotate(terminal, 'warning', warning);
  const temporary = env.RUNNER_TEMP ?? tmpdir();
  const isCached = env.INPUT_FETCH === 'true' && env.INPUT_CACHE === 'true';
  // A runner's own cache directory may hold what other repositories have downloaded.
  const cacheDirectory = env.SYNCLINT_CACHE_DIR || (isCached ? join(temporary, 'synclint-cache') : undefined);
  setOutputs(terminal, {
    base: revision,
    reports: mkdtempSync(join(temporary, 'synclint.')),
    'cache-dir': cacheDirectory && resolve(cwd, cacheDirectory),
    'cache-prefix': isCached ? keyPrefixOf(env.INPUT_CATEGORY ?? '', new Date()) : undefined,
    'docs-url': env.SYNCLINT_DOCS_URL || docsUrlOf(terminal),
  });
}

/** Where GitHub shows the action's own manual. That is not known if a workflow names the action by a local path. */
const docsUrlOf = ({ env: { GITHUB_SERVER_URL, ACTION_REPOSITORY, ACTION_REF } }: Terminal) =>
  ACTION_REPOSITORY && ACTION_REF && `${GITHUB_SERVER_URL}/${ACTION_REPOSITORY}/blob/${ACTION_REF}/docs`;

async function lint(terminal: Terminal): Promise<void> {
  const report = (name: string) => join(terminal.env.REPORTS ?? '', name);
  const files = { sarif: report('synclint.sarif'), markdown: report('summary.md'), github: report('annotations.txt') };
  const formats = Object.entries(files).map(([format, file]) => `--format=${format}=${file}`);
  const status = await run(['--format=text', ...formats, ...lintArgsOf(terminal)], terminal);
  if (existsSync(files.markdown)) addToSummary(terminal, readFileSync(files.markdown, 'utf8'));
  if (terminal.env.INPUT_UPLOAD !== 'true' && status !== EXIT.notDone && existsSync(files.github))
    terminal.stdout.write(readFileSync(files.github, 'utf8'));
  setOutputs(terminal, { status: existsSync(files.sarif) ? status : EXIT.notDone, 'sarif-file': files.sarif });
}

/** It never fails the job. If there is no diff to show, the file says so, since a comment must not keep an old one. */
async function diff(terminal: Terminal): Promise<void> {
  const { LINT_STATUS, BASE, REPORTS = '' } = terminal.env;
  const isLinted = LINT_STATUS !== String(EXIT.notDone);
  const args = isLinted ? forDiff(lintArgsOf(terminal)) : [];
  if (!BASE && !hasBase(args)) return;
  const file = join(REPORTS, 'diff.md');
  const command = ['diff', '--format=text', `--format=markdown=${file}`, ...args];
  if (!isLinted || (await run(command, terminal)) === EXIT.notDone) {
    annotate(terminal, 'warning', NO_DIFF);
    writeFileSync(file, `${NO_DIFF}\n`);
  }
  addToSummary(terminal, readFileSync(file, 'utf8'));
  setOutputs(terminal, { file });
}

function cacheKey(terminal: Terminal): void {
  const { SYNCLINT_CACHE_DIR = '', PREFIX, RESTORED_KEY } = terminal.env;
  const digest = digestOfDownloads(SYNCLINT_CACHE_DIR);
  if (digest && PREFIX + digest !== RESTORED_KEY) setOutputs(terminal, { key: PREFIX + digest });
}

/** `args` come last, so that they beat the other inputs. */
function lintArgsOf({ env }: Terminal): string[] {
  const values = { '--fail-on': env.INPUT_FAIL_ON, '--base': env.BASE, '--fetch-hosts': env.INPUT_FETCH_HOSTS };
  const options = [
    '--color',
    ...Object.entries(values).flatMap(([name, value]) => (value ? `${name}=${value}` : [])),
    ...(env.INPUT_FETCH === 'true' ? ['--fetch'] : []),
    ...wordsOf(env.INPUT_ARGS ?? ''),
  ];
  // One workflow serves every event. Where there is no base, as on a first push, every finding is new.
  const usable = hasBase(options) ? options : options.filter((word) => word !== '--new-only');
  return [...usable, '--', env.INPUT_PATH || '.'];
}

const hasBase = (args: readonly string[]): boolean => args.some((word) => /^--base(=|$)/.test(word));

export const steps: Readonly<Record<string, (terminal: Terminal) => void | Promise<void>>> = {
  prepare,
  lint,
  diff,
  'cache-key': cacheKey,
};
