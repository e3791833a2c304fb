import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { snippetWith } from '../support/project.ts';
import { makeRepository } from '../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';
import {
  eventually,
  expectUnchangedOnDisk,
  FINDING,
  FIX,
  FLEET,
  killGroup,
  MENDED,
  RELEASE,
  SLIP,
  userWith,
} from './support.ts';

/** `<C-]>` asks the same, but gives up after a second, which a loaded machine may need. */
const DEFINITION = ':lua vim.lsp.buf.definition()<CR>';

/** Headless Neovim, set up with the lines of the manual, once the server is attached to `file`. */
async function startNeovim(cwd, file) {
  const env = userWith({
    '.config/nvim/init.lua': snippetWith('docs/editors.md', 'lua', 'vim.lsp.enable'),
    // If the editor and its remote control both made this directory, one might fail, and log into the repository.
    '.local/state/nvim/.keep': '',
  });
  const socket = join(env.TMPDIR, 'nvim');
  const options = { cwd, env, timeout: PROGRAM_TIMEOUT };
  const args = ['--headless', '-n', '--listen', socket, file];
  const child = spawn(toolPath('nvim'), args, { ...options, stdio: 'ignore', detached: true });
  onTestFinished(() => killGroup(child));
  const remote = (...rest) =>
    promisify(execFile)(toolPath('nvim'), ['--headless', '--server', socket, ...rest], options);
  /** The value of a Lua expression. */
  const lua = async (expression) => {
    const { stdout } = await remote('--remote-expr', `json_encode(luaeval('${expression.replaceAll("'", "''")}'))`);
    return JSON.parse(stdout);
  };
  const attached = () => eventually(() => lua('#vim.lsp.get_clients({ bufnr = 0 })')).toBe(1);
  await attached();
  return {
    lua,
    attached,
    keys: (keys) => remote('--remote-send', keys),
    place: () => lua(`vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')`),
    lastLine: () => lua(`vim.fn.getline('$')`),
    /** The text of all windows. */
    windows: async () =>
      (await lua(`vim.tbl_map(function(w) return vim.fn.getbufline(w.bufnr, 1, '$') end, vim.fn.getwininfo())`))
        .flat()
        .join('\n'),
    diagnostics: () => lua('vim.diagnostic.get()'),
    /** `gra` would wait at a prompt, where Neovim answers no question. */
    act: (title) =>
      remote(
        '--remote-send',
        `:lua vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find('${title}') end })<CR>`,
      ),
  };
}

describeWith('nvim', 'Neovim', () => {
  it('draws a finding for an unsaved edit, which a quick fix clears', async () => {
    const repository = makeRepository(FLEET);
    const nvim = await startNeovim(repository, RELEASE);
    await nvim.keys(`Go${SLIP}<Esc>^`);
    const finding = { source: 'synclint', code: 'helm/values-unused', message: expect.stringContaining(FINDING) };
    await eventually(nvim.diagnostics).toMatchObject([{ ...finding, lnum: 17, col: 4, end_col: 15 }]);

    await nvim.act(FIX);
    await eventually(nvim.lastLine).toBe(`    ${MENDED}`);
    await eventually(nvim.diagnostics).toEqual([]);
    expectUnchangedOnDisk(repository);
  });

  it('shows the rendered objects of unsaved text', async () => {
    const nvim = await startNeovim(makeRepository(FLEET), RELEASE);
    await nvim.keys(`Go${MENDED}<Esc>`);
    await nvim.act('Show rendered objects');
    await eventually(nvim.windows).toMatch(/kind: Deployment.*replicas: 3/s);
  });

  it('goes from a reference to what it names', async () => {
    const nvim = await startNeovim(makeRepository(FLEET), 'clusters/prod/apps.yaml');
    await nvim.keys(`G$${DEFINITION}`);
    await eventually(nvim.place).toMatch(/^clusters\/prod\/infrastructure\.yaml:/);
  });

  it("goes to a chart's helper, and serves its .tpl file too", async () => {
    const nvim = await startNeovim(makeRepository(FLEET), 'charts/shop/templates/deployment.yaml');
    await nvim.keys(`/shop.labels<CR>${DEFINITION}`);
    await eventually(nvim.place).toBe('charts/shop/templates/_helpers.tpl:1');
    await nvim.attached();
  });

  it("shows a value's comment", async () => {
    const nvim = await startNeovim(makeRepository(FLEET), RELEASE);
    await nvim.keys('G^K');
    await eventually(nvim.windows).toContain('The image to run, with its tag');
  });

  it("completes a chart's value", async () => {
    const nvim = await startNeovim(makeRepository(FLEET), RELEASE);
    await nvim.keys('Gorepl<C-x><C-o>');
    await eventually(nvim.lastLine).toMatch(/^ {4}replicaCount/);
  });
});
