/** Types into the language server as an editor does, and times each edit until its diagnostics come. */
import { execFileSync, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { CLI, sideBySide, synclint } from './measure.mjs';

const MEMORY_REPORTER = join(import.meta.dirname, 'report-live-memory.cjs');

/** For each kind that is edited, a field of its `spec` that takes a number. A word there is a fault. */
const NUMBER_FIELDS = { Deployment: 'minReadySeconds', HelmRelease: 'maxHistory', Application: 'revisionHistoryLimit' };
const KIND = `^kind: (${Object.keys(NUMBER_FIELDS).join('|')})$`;

const EDITS_PER_FILE = 10;
const EDITS_PER_COLD_RUN = 50;

async function startServer(cwd, env) {
  const server = fork(CLI, ['lsp', '--no-cache'], {
    cwd,
    env: { ...process.env, ...env },
    execArgv: ['--expose-gc', '--require', MEMORY_REPORTER],
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const news = new EventEmitter();
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, version, diagnostics }) =>
    news.emit(`${uri} ${version}`, diagnostics),
  );
  server.on('exit', () => news.listenerCount('error') && news.emit('error', new Error(`the server ended in ${cwd}`)));
  connection.listen();
  const workspaceFolders = [{ uri: pathToFileURL(cwd).href, name: cwd }];
  await connection.sendRequest('initialize', { processId: process.pid, workspaceFolders, capabilities: {} });
  await connection.sendNotification('initialized', {});

  let lastVersion = 0;
  /** Gives the seconds until the diagnostics of that very text come, and how many there are. */
  async function send(method, uri, paramsOf) {
    const [version, start] = [++lastVersion, performance.now()];
    connection.sendNotification(`textDocument/${method}`, paramsOf(version));
    const [diagnostics] = await once(news, `${uri} ${version}`);
    return { wall: (performance.now() - start) / 1000, count: diagnostics.length };
  }
  return {
    open: (uri, text) =>
      send('didOpen', uri, (version) => ({ textDocument: { uri, languageId: 'yaml', version, text } })),
    change: (uri, text) =>
      send('didChange', uri, (version) => ({ textDocument: { uri, version }, contentChanges: [{ text }] })),
    close: (uri) => connection.sendNotification('textDocument/didClose', { textDocument: { uri } }),
    async liveMemory() {
      server.send('measure');
      return (await once(server, 'message'))[0];
    },
    stop: () => server.kill(),
  };
}

/** The files of apps, each with a function that gives the field a value. Any few in a row lie far apart. */
function editableFiles(cwd) {
  const names = execFileSync('git', ['ls-files', '-z', '*.yaml', '*.yml'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const files = names.split('\0').flatMap((name) => {
    const text = name && readFileSync(join(cwd, name), 'utf8');
    const [head, kind] = new RegExp(`${KIND}(?:\n(?!---).*)*?\nspec:$`, 'm').exec(text) ?? [];
    const field = NUMBER_FIELDS[kind];
    if (!field || text.includes(field)) return [];
    const textWith = (value) => text.replace(head, () => `${head}\n  ${field}: ${value}`);
    return { uri: pathToFileURL(join(cwd, name)).href, text, textWith };
  });
  const placeOf = (index) => (index * 0.618034) % 1;
  return [...files.keys()].sort((a, b) => placeOf(a) - placeOf(b)).map((index) => files[index]);
}

/**
 * Edits take turns to draw a finding and to clear it, and no text comes twice. One that does neither, as in a file that
 * nothing deploys, is not counted. Times are seconds of wall time, and memory is by the number of edits so far.
 */
export async function timeEdits(cwd, edits, env) {
  const files = editableFiles(cwd);
  const [warm, cold, memory] = [[], [], new Map()];
  const server = await startServer(cwd, env);
  try {
    while (files.length && warm.length < edits) {
      const file = files.shift();
      await server.open(file.uri, file.text);
      const goal = warm.length + EDITS_PER_FILE;
      while (warm.length < goal) {
        const drawn = await server.change(file.uri, file.textWith(`many${warm.length}`));
        const cleared = await server.change(file.uri, file.textWith(warm.length + 1));
        if (drawn.count <= cleared.count) break;
        warm.push(drawn.wall, cleared.wall);
      }
      if (warm.length === goal) files.push(file);
      if (warm.length === goal && goal % EDITS_PER_COLD_RUN === 0) {
        // These are spread among the edits, so that a busy minute costs both alike.
        cold.push(sideBySide({ lint: synclint('--no-cache') }, { cwd, runs: 1, env }).lint.wall);
        memory.set(goal, await server.liveMemory());
      }
      await server.close(file.uri);
    }
    return { warm, cold, memory };
  } finally {
    server.stop();
  }
}
