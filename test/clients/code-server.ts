/** VS Code with the packaged extension: code-server on loopback, in Chromium. */
import { execFile, spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { extensionPackage, VSIX } from '../../scripts/lib/extension.mjs';
import { PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';
import { eventually, killGroup, PATIENCE, userWith } from './support.ts';

const USER_SETTINGS = '.local/share/code-server/User/settings.json';
const MACHINE_SETTINGS = '.local/share/code-server/Machine/settings.json';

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

/** Starts code-server for a new user who has installed the extension. */
export async function startCodeServer({ machineSettings = {}, asksForTrust = false } = {}) {
  const user = userWith({
    [USER_SETTINGS]: JSON.stringify(QUIET, null, 2),
    [MACHINE_SETTINGS]: JSON.stringify(machineSettings),
  });
  // Its launcher splits arguments at spaces, and takes `node` from PATH.
  const prefix = dirname(dirname(toolPath('code-server')));
  const [node, entry] = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  const options = { env: { ...user, EXTENSIONS_GALLERY: '{}' }, timeout: 3 * PROGRAM_TIMEOUT };
  await promisify(execFile)(node, [entry, '--install-extension', VSIX], options);
  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--auth=none',
    '--disable-update-check',
    '--disable-telemetry',
    '--disable-proxy',
    ...(asksForTrust ? [] : ['--disable-workspace-trust']),
  ];
  const child = spawn(node, [entry, ...flags], { ...options, detached: true });
  onTestFinished(() => killGroup(child));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//;
  await eventually(() => output).toMatch(listening);
  return { origin: listening.exec(output)[1], home: user.HOME };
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
