/** Runs the server that the extension carries, one for all folders of the window. */
import { execFile } from 'node:child_process';
import { type LogOutputChannel, type Uri, window, workspace } from 'vscode';
import {
  DidChangeWatchedFilesNotification,
  ExecuteCommandRequest,
  FileChangeType,
  type FileEvent,
  LanguageClient,
  type Middleware,
} from 'vscode-languageclient/node';
import { SELECTOR } from './files.ts';

/** On the desktop, the editor's own program is Electron. */
const ENVIRONMENT = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
const USAGE_ERROR = 2;

export class Server {
  readonly #program: string;
  readonly #middleware: Middleware;
  readonly #log: LogOutputChannel = window.createOutputChannel('synclint', { log: true });
  /** Each start waits for the one before it, so two servers never run at once. */
  #client: Promise<LanguageClient | undefined> | undefined;

  constructor(program: string, middleware: Middleware) {
    this.#program = program;
    this.#middleware = middleware;
  }

  get wasStarted(): boolean {
    return this.#client !== undefined;
  }

  start(): Promise<LanguageClient | undefined> {
    return this.#client ?? this.restart();
  }

  restart(): Promise<LanguageClient | undefined> {
    this.#client = this.stop().then(() => this.#launch());
    return this.#client;
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    // The client kills a server that does not answer, and then rejects.
    await client?.dispose().catch((error: Error) => this.#log.warn(error.message));
  }

  /** The YAML of the objects that a file leads to. */
  async render(file: Uri): Promise<string> {
    const client = await this.start();
    if (!client) throw new Error('synclint is not running');
    const { text } = await client.sendRequest(ExecuteCommandRequest.type, {
      command: 'synclint.render',
      arguments: [client.code2ProtocolConverter.asUri(file)],
    });
    return text;
  }

  /** The server watches the disk too, but a render that follows might reach it before the news does. */
  async changedOnDisk(file: Uri): Promise<void> {
    const client = await this.#client;
    if (!client?.isRunning()) return;
    const changes: FileEvent[] = [{ uri: client.code2ProtocolConverter.asUri(file), type: FileChangeType.Changed }];
    await client.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
  }

  async #launch(): Promise<LanguageClient | undefined> {
    const options = userArguments();
    const args = [this.#program, 'lsp', ...options];
    const refusal = options.length ? await refusalOf(args) : undefined;
    if (refusal) {
      void window.showErrorMessage(`Check the settings of synclint. ${refusal}`);
      return undefined;
    }
    const client = new LanguageClient(
      'synclint',
      'synclint',
      { command: process.execPath, args, options: { env: ENVIRONMENT } },
      { documentSelector: SELECTOR, outputChannel: this.#log, middleware: this.#middleware },
    );
    // The client tells the user of a failure itself, and may yet succeed, since it tries again.
    await client.start().catch(() => {});
    return client;
  }
}

/** Tries the arguments on a server with no input. The client would take a usage error for a crash, and try five times. */
const refusalOf = (args: readonly string[]): Promise<string | undefined> =>
  new Promise((resolve) => {
    const options = { env: ENVIRONMENT, cwd: workspace.workspaceFolders?.[0]?.uri.fsPath };
    execFile(process.execPath, args, options, (error, _, stderr) =>
      resolve(error?.code === USAGE_ERROR ? stderr.trim() : undefined),
    ).stdin?.end();
  });

/** These settings have the scope `application`. A repository could set `machine` ones, in its devcontainer.json. */
function userArguments(): string[] {
  const settings = workspace.getConfiguration('synclint');
  const args = [...(settings.get('fetch') === true ? ['--fetch'] : []), ...settings.get<string[]>('arguments', [])];
  // The server refuses a list of hosts while the network is off.
  const isOnline = args.includes('--fetch') || /^(1|true)$/i.test(process.env.SYNCLINT_FETCH ?? '');
  const hosts = isOnline ? settings.get<string[]>('fetchHosts', []) : [];
  return [...args, ...hosts.map((host) => `--fetch-hosts=${host}`)];
}
