/** What a user does in VS Code's window, and what can be read there. */
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { PROGRAM_TIMEOUT } from '../support/tools.ts';
import { openBrowser, startCodeServer } from './code-server.ts';
import { eventually } from './support.ts';

/** Opens a folder or a `.code-workspace` file. */
export async function openWorkbench(path, options = {}) {
  const { origin, password, home } = await startCodeServer(options);
  const page = await openBrowser(origin);
  const query = new URLSearchParams({ [path.endsWith('.code-workspace') ? 'workspace' : 'folder']: path });
  await page.goto(`${origin}/?${query}`);
  await page.locator('[type=password]').fill(password);
  await page.keyboard.press('Enter');
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  return new Workbench(page, home);
}

const ONE_TRY = { timeout: 5000 };

/** The editor writes spaces as no-break spaces. */
const plain = (text) => text.replaceAll('\u00a0', ' ');

class Workbench {
  constructor(page, home) {
    this.page = page;
    this.home = home;
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type = (text) => this.page.keyboard.type(text);

  /** The text of all that is visible and matches the selector. */
  read = async (selector) =>
    plain((await this.page.locator(selector).filter({ visible: true }).allInnerTexts()).join('\n'));

  /**
   * Does something until a part of the window shows a text, and gives that part. The editor drops what comes before
   * it is ready, and a request that new diagnostics overtake.
   */
  async repeat(action, selector, hasText) {
    const part = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await eventually(async () => {
      await action();
      return part.waitFor(ONE_TRY);
    }).toBeUndefined();
    return part;
  }

  /** Presses keys that open a widget. */
  summon = (keys, selector, text) => this.repeat(() => this.press('Escape', ...keys), selector, text);

  /** A click, unlike Enter, cannot land on another entry while the list is still being sorted. */
  async #pick(query, label) {
    await eventually(async () => {
      await this.press('F1');
      await this.page.locator('.quick-input-box input').fill(query, ONE_TRY);
      return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click(ONE_TRY);
    }).toBeUndefined();
  }

  run = (command) => this.#pick(`>${command}`, command);

  /** Opens a file, with the cursor at a line and column. */
  async open(file, line = 1, column = 1) {
    await this.#pick(`${file}:${line}:${column}`, basename(file));
    await eventually(this.place).toBe(`${basename(file)}:${line}:${column}`);
  }

  /** Chooses from the menu of code actions, which takes a click only after the mouse has moved over it. */
  async choose(title) {
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: title });
    await action.hover({ force: true });
    await action.click();
  }

  /** Writes settings on the first line of the user's own, in place of those that were there. */
  async configure(settings) {
    await this.run('Preferences: Open User Settings (JSON)');
    await eventually(this.place).toMatch(/^settings\.json:\d/);
    await this.press('Control+Home', 'Shift+End');
    await this.page.keyboard.insertText(JSON.stringify(settings).replace(/}$/, ','));
    await this.press('Control+s');
  }

  showProblems = () => this.run('Problems: Focus on Problems View');

  problems = () => this.read('.markers-panel');

  notifications = () => this.read('.notifications-toasts');

  /** The name of the active file, with the cursor's line and column. */
  place = async () => {
    const [, line, column] = /Ln (\d+), Col (\d+)/.exec(await this.read('[id="status.editor.selection"]')) ?? [];
    return `${await this.read('.editor-group-container.active .tab.active .label-name')}:${line}:${column}`;
  };

  /** The visible lines of the editor in a column of the window. */
  text = async (column = 0) => {
    const lines = this.page.locator('.editor-group-container').nth(column).locator('.editor-instance .view-line');
    const inOrder = (all) => all.toSorted((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent);
    return plain((await lines.evaluateAll(inOrder)).join('\n'));
  };

  /** The process id and command of each server that the extension runs. */
  servers = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8', timeout: PROGRAM_TIMEOUT })
      .split('\n')
      .filter((line) => line.includes(this.home) && line.includes('cli.js lsp'));
}
