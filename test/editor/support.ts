import { onTestFinished } from 'vitest';
import { completionsAt, definitionsAt, hoverAt } from '../../src/editor/index.ts';
import { cursorIn } from '../../src/workspace/cursor.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { positionAt } from '../../src/yaml/lines.ts';
import { makeRepository } from '../support/repository.ts';

/** A repository of these files, with the cursor where one of them has a `‸`. Its answers are as a user would see them. */
export async function editorOn(files, options = {}) {
  const [file, marked] = Object.entries(files).find(([, text]) => text.includes('‸'));
  const cwd = makeRepository({ ...files, [file]: marked.replace('‸', '') });
  const workspace = await Workspace.open({ cwd, ...options }, []);
  onTestFinished(() => workspace.close());
  const snapshot = await workspace.snapshot();
  const cursor = cursorIn(workspace, snapshot, { file, offset: marked.indexOf('‸') });
  const textOf = (place) => snapshot.repository.textOf(place.file) ?? '';
  const lineOf = (place) => `${place.file}:${positionAt(textOf(place), place.start).line}`;
  const phrase = (each) => (typeof each === 'string' ? each : 'code' in each ? `\`${each.code}\`` : lineOf(each));
  const shown = (paragraphs) => paragraphs.map((each) => each.yaml ?? each.map(phrase).join('')).join('\n');
  return {
    cursor,
    shown,
    /** Each as `file:line text`. */
    definitions: async () =>
      (await definitionsAt(cursor)).map(({ to }) => `${lineOf(to)} ${textOf(to).slice(to.start, to.end)}`.trim()),
    hover: async () => {
      const hover = await hoverAt(cursor);
      return hover && shown(hover.paragraphs);
    },
    completions: () => completionsAt(cursor),
  };
}
