/** Hovers and the documentation of completions, in which the repository's text stays text. */
import { type MarkupContent, MarkupKind } from 'vscode-languageserver';
import type { Paragraph, Phrase } from '../editor/assistant.ts';
import { fenceFor, inert } from '../report/escape.ts';
import type { Places } from './places.ts';

interface Syntax {
  text(text: string): string;
  code(text: string): string;
  block(yaml: string): string;
  link(label: string, target: string): string;
}

const markdown: Syntax = {
  // Terminal editors show escapes as they are, so only what could start a link, a tag or a style gets one.
  text: (text) => text.replace(/[\\`*[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|\$(?=\()/g, '\\$&'),
  code(text) {
    const padding = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
    return fenceFor(text, 1) + padding + text + padding + fenceFor(text, 1);
  },
  block: (yaml) => `${fenceFor(yaml, 3)}yaml\n${yaml}\n${fenceFor(yaml, 3)}`,
  link: (label, target) => `[${markdown.text(label)}](${target.replaceAll('(', '%28').replaceAll(')', '%29')})`,
};

const plain: Syntax = { text: String, code: String, block: String, link: (label) => label };

/** `formats` are those that the editor can show, the best first. */
export function markupOf(paragraphs: readonly Paragraph[], places: Places, formats?: MarkupKind[]): MarkupContent {
  const kind = formats?.[0] === MarkupKind.PlainText ? MarkupKind.PlainText : MarkupKind.Markdown;
  const syntax = kind === MarkupKind.Markdown ? markdown : plain;
  const phraseOf = (phrase: Phrase) => {
    if (typeof phrase === 'string') return syntax.text(inert(phrase));
    if ('code' in phrase) return syntax.code(inert(phrase.code));
    const name = inert(places.snapshot.project.shownPath(phrase.file));
    const { uri, range } = places.ofSpan(phrase);
    return syntax.link(`${name}:${range.start.line + 1}`, `${uri}#L${range.start.line + 1}`);
  };
  const paragraphOf = (paragraph: Paragraph) => {
    if ('yaml' in paragraph) return syntax.block(paragraph.yaml.trimEnd().split(/\r?\n/).map(inert).join('\n'));
    const line = paragraph.map(phraseOf).join('').trim();
    // At the start of a line these would make a heading, a quote or a rule.
    return syntax === markdown ? line.replace(/^(?:[#>=]|--)/, '\\$&') : line;
  };
  return { kind, value: paragraphs.map(paragraphOf).join('\n\n') };
}
