import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { it, onTestFinished } from 'vitest';
import { snippetWith } from '../support/project.ts';
import { makeRepository } from '../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';
import { eventually, expectUnchangedOnDisk, FINDING, FIX, FLEET, MENDED, RELEASE, SLIP, userWith } from './support.ts';

/** Helix in a terminal of tmux, set up with the lines of the manual, once it shows `file`. */
async function startHelix(cwd, file) {
  const env = userWith({
    '.config/helix/languages.toml': snippetWith('docs/editors.md', 'toml', 'language-server'),
    // A menu that opened by itself would take keys that are meant for the text.
    '.config/helix/config.toml': '[editor]\nauto-completion = false\n',
  });
  const tmux = (...args) =>
    execFileSync(toolPath('tmux'), ['-S', join(env.TMPDIR, 'tmux'), '-f', '/dev/null', ...args], {
      cwd,
      env,
      encoding: 'utf8',
      timeout: PROGRAM_TIMEOUT,
    });
  tmux('new-session', '-d', '-x', '200', '-y', '50', toolPath('hx'), file);
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p');
  const keys = (...names) => tmux('send-keys', ...names);
  await eventually(screen).toContain(`NOR   ${file}`);
  return {
    screen,
    keys,
    /** Ends with the cursor on the slip, and its finding on the screen. */
    async typeSlip() {
      keys('ge', 'o', SLIP);
      await eventually(screen).toContain(SLIP);
      // A key that came with Escape would be read as Alt with that key.
      keys('Escape');
      await eventually(screen).toContain('NOR ');
      keys('gs');
      await eventually(screen).toContain(FINDING);
    },
  };
}

describeWith(['hx', 'tmux'], 'Helix', () => {
  it('draws a finding for an unsaved edit, which a quick fix clears', async () => {
    const repository = makeRepository(FLEET);
    const helix = await startHelix(repository, RELEASE);
    await helix.typeSlip();
    helix.keys('Space', 'a');
    await eventually(helix.screen).toContain(FIX);
    helix.keys('Enter');
    await eventually(helix.screen).toContain(`    ${MENDED}`);
    // The gutter and the status line mark a finding with a dot.
    await eventually(helix.screen).not.toContain('●');
    expectUnchangedOnDisk(repository);
  });

  it('shows the rendered objects', async () => {
    const helix = await startHelix(makeRepository(FLEET), RELEASE);
    await helix.typeSlip();
    helix.keys('Space', 'a');
    await eventually(helix.screen).toContain('Show rendered objects');
    helix.keys('Up', 'Enter');
    await eventually(helix.screen).toContain('kind: Deployment');
  });

  it('lists findings, explains a value, and goes to where it is read', async () => {
    const helix = await startHelix(makeRepository(FLEET), RELEASE);
    await helix.typeSlip();
    helix.keys('Space', 'D');
    await eventually(helix.screen).toMatch(/WARN .*helm\/values-unused/);
    helix.keys('Enter', 'k', 'gs', 'Space', 'k');
    await eventually(helix.screen).toContain('The image to run, with its tag');
    helix.keys('gd');
    await eventually(helix.screen).toContain('templates/deployment.yaml');
  });

  it("completes a chart's value", async () => {
    const helix = await startHelix(makeRepository(FLEET), RELEASE);
    await helix.typeSlip();
    helix.keys('x', 'd', 'ge', 'o', 'repl', 'C-x');
    await eventually(helix.screen).toMatch(/replicaCount +property/);
  });
});
