/** What can be done at a finding: apply its fix, or ignore it there. */
import {
  type CodeAction,
  CodeActionKind,
  type Location,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { groupBy, uniqueBy } from '../base/collections.ts';
import { ignoreEdit } from '../editor/ignore.ts';
import { lineOf } from '../engine/findings/fold.ts';
import type { Finding, Location as Reported, Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { offsetAt } from '../yaml/lines.ts';
import { ofFinding } from './diagnostics.ts';
import { titleOfFix } from './fix-title.ts';
import type { Places } from './places.ts';

/** The quick fixes for the findings on some lines of a file. */
export function quickFixesAt(path: string, lines: Range, result: Result, places: Places, docs?: string): CodeAction[] {
  const here = result.findings
    .filter(({ location }) => places.uris.pathOf(location.file) === path)
    .map((finding) => ({ finding, diagnostic: ofFinding(finding, result, places, docs).diagnostic }))
    .filter(({ diagnostic: { range } }) => range.start.line <= lines.end.line && range.end.line >= lines.start.line);
  const actionsOf = (make: typeof fixOf) =>
    here.flatMap(({ finding, diagnostic }) => {
      const action = make(finding, places);
      return action ? [{ ...action, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic] }] : [];
    });
  return uniqueBy([...actionsOf(fixOf), ...actionsOf(ignoreOf)], ({ edit }) => JSON.stringify(edit));
}

function fixOf(finding: Finding, places: Places): CodeAction | undefined {
  const { fix } = finding;
  if (!fix) return undefined;
  const edits = fix.replacements.map((replacement) => ({ ...places.ofReported(replacement), text: replacement.text }));
  return { title: titleOfFix(finding, places.snapshot), isPreferred: fix.safe, edit: workspaceEdit(edits) };
}

function ignoreOf(finding: Finding, places: Places): CodeAction | undefined {
  const { rule } = finding;
  // The remedy for these is no comment.
  if (['input/unreadable', 'input/unused-ignore'].includes(rule)) return undefined;
  const { project, repository } = places.snapshot;
  const lines = uniqueBy(linesToIgnore(finding), lineOf);
  const edits = lines.flatMap((location) => {
    const file = project.treePath(location.file);
    if (file === undefined || !project.isOwn(file)) return [];
    const text = repository.textOf(file) ?? '';
    const edit = ignoreEdit(repository, file, offsetAt(text, location), rule);
    if (!edit) return [];
    const withLineEnd = text.includes('\r\n') ? edit.text.replace('\n', '\r\n') : edit.text;
    return [{ ...places.ofSpan({ ...edit, file }), text: withLineEnd, isForDocument: edit.isForDocument }];
  });
  if (edits.length < lines.length) return undefined;
  const isWide = edits.some(({ isForDocument }) => isForDocument);
  const where = edits.length > 1 ? `in all ${edits.length} places` : isWide ? 'in this YAML document' : 'here';
  return {
    title: `Ignore ${inert(rule)} ${where}`,
    edit: workspaceEdit(uniqueBy(edits, (edit) => JSON.stringify(edit))),
  };
}

/** A finding that stands at its cause is hidden there. One that stands at its first member needs a comment at each. */
function linesToIgnore({ location, members = [] }: Finding): Reported[] {
  const places = members.map((member) => member.location);
  return places.map(lineOf).includes(lineOf(location)) ? places : [location];
}

function workspaceEdit(edits: readonly (Location & { readonly text: string })[]): WorkspaceEdit {
  const asEdit = ({ range, text }: (typeof edits)[number]): TextEdit => ({ range, newText: text });
  const byUri = [...groupBy(edits, ({ uri }) => uri)];
  return { changes: Object.fromEntries(byUri.map(([uri, own]) => [uri, own.map(asEdit)])) };
}
