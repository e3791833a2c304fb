import { getOrStart } from '../base/collections.ts';
import type { Cursor, View } from '../editor/assistant.ts';
import { Locator } from '../engine/locator.ts';
import type { Snapshot } from './snapshot.ts';
import type { Cancellable, Workspace } from './workspace.ts';

export async function viewOf(workspace: Workspace, snapshot: Snapshot, options: Cancellable = {}): Promise<View> {
  const revision = await workspace.revision(snapshot, options);
  return { ...revision, project: snapshot.project, locator: new Locator(revision.repository) };
}

/** A place in a file of a snapshot. Nothing is built until an assistant asks for a view. */
export function cursorIn(
  workspace: Workspace,
  snapshot: Snapshot,
  { file, offset }: Pick<Cursor, 'file' | 'offset'>,
  options: Cancellable = {},
): Cursor {
  const own = snapshot.repository.textOf(file) ?? '';
  const views = new Map<string, Promise<View>>();
  const withText = (text: string) => (text === own ? snapshot : snapshot.with(new Map([[file, Buffer.from(text)]])));
  const view = (text = own) => getOrStart(views, text, () => viewOf(workspace, withText(text), options));
  return { file, text: own, offset, view };
}
