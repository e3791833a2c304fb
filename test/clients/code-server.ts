/** VS Code with the packaged extension: code-server on loopback, in Chromium. */
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { extensionPackage, VSIX } from '../../scripts/lib/extension.mjs';
import { projectFile } from '../support/project.ts';
import { toolPath } from '../support/tools.ts';
import { eventually, killGroup, PATIENCE, userWith } from './support.ts';

/** Starting the editor takes much of a test's time, so each test does several things. */
export const LONG = { timeout: 300_000 };

const DATA = '.local/share/code-server';
const OFFLINE = ['--disable-update-check', '--disable-telemetry'];
const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.useModal': 'off',
  // In a browser it is on by default.
  'files.autoSave': 'off',
  // Typed text goes in as it is, and suggestions come only from a server, when they are asked for.
  'editor.autoIndent': 'none',
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.wordBasedSuggestions': 'off',
  // For the screenshot, which must show no path.
  'window.title': 'fleet',
  'editor.occurrencesHighlight': 'off',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  '[yaml]': { 'editor.autoIndent': 'none' },
};

/** Its launcher splits arguments at spaces and takes `node` from PATH, so this does what that would. */
function commandOf(user, args, env = {}) {
  const prefix = dirname(dirname(toolPath('code-server')));
  const options = { env: { ...user, ...env, EXTENSIONS_GALLERY: '{}' }, timeout: LONG.timeout, detached: true };
  return [
    join(prefix, 'bin/node'),
    [join(prefix, 'share/code-server/out/node/entry.js'), ...OFFLINE, ...args],
    options,
  ];
}

/** Gives the directory that it is unpacked in. */
export async function installExtension(user) {
  await promisify(execFile)(...commandOf(user, ['--install-extension', VSIX]));
  return join(user.HOME, DATA, `extensions/synclint.synclint-${JSON.parse(projectFile('package.json')).version}`);
}

/** Starts code-server for a new user who has installed the extension. */
export async function startCodeServer({ machineSettings = {}, asksForTrust = false } = {}) {
  const user = userWith({
    [`${DATA}/User/settings.json`]: JSON.stringify(QUIET, null, 2),
    [`${DATA}/Machine/settings.json`]: JSON.stringify(machineSettings),
  });
  await installExtension(user);
  // Without one, every user of this machine would have a terminal.
  const password = randomUUID();
  const args = ['--bind-addr=127.0.0.1:0', '--disable-proxy', ...(asksForTrust ? [] : ['--disable-workspace-trust'])];
  const child = spawn(...commandOf(user, args, { PASSWORD: password }));
  onTestFinished(() => killGroup(child));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//;
  await eventually(() => output).toMatch(listening);
  return { origin: listening.exec(output)[1], password, home: user.HOME };
}

/** A page that can reach nothing but `origin`. */
export async function openBrowser(origin) {
  const browser = await extensionPackage('playwright-core').chromium.launch({
    executablePath: toolPath('chromium'),
    // Playwright turns off background networking, component updates and sync itself.
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, serviceWorkers: 'block' });
  context.setDefaultTimeout(PATIENCE);
  await context.route(
    (url) => url.origin !== origin,
    (route) => route.abort(),
  );
  return context.newPage();
}
