import { commands, type ExtensionContext, Uri, window, workspace } from 'vscode';
import { onceThereIsWork } from './files.ts';
import { provideRendered, showRendered } from './rendered.ts';
import { Server } from './server.ts';

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = new Server(context.asAbsolutePath('dist/cli.js'), {
    // The server's own answer to this code action is a temporary file, which would not follow edits.
    executeCommand: (command, args, next) =>
      command === 'synclint.showRendered' ? showRendered(Uri.parse(args[0])) : next(command, args),
  });
  running = server;
  context.subscriptions.push(
    onceThereIsWork(() => server.start()),
    provideRendered(server),
    commands.registerCommand('synclint.showRenderedObjects', async () => {
      const file = window.activeTextEditor?.document.uri;
      if (file?.scheme === 'file') await showRendered(file);
      else void window.showInformationMessage('Open a file of the repository to see what it renders to.');
    }),
    commands.registerCommand('synclint.restart', async () => {
      await server.restart();
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('synclint') && server.wasStarted) void server.restart();
    }),
  );
}

export const deactivate = (): Promise<void> | undefined => running?.stop();
