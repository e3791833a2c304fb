import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import Handlebars from 'handlebars';
import { parseTxtar } from './txtar.mjs';

const LANGUAGES = { '.yaml': 'yaml', '.yml': 'yaml', '.tpl': 'yaml', '.json': 'json', '.sh': 'sh' };

export function ruleIds(root) {
  return readdirSync(join(root, 'rules'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /^[^/]+\/[^/]+\.ts$/.test(file))
    .map((file) => file.slice(0, -'.ts'.length))
    .sort();
}

/** A rule's page, with its examples taken from its fixtures, so that every example is tested. */
export function readPage(root, id) {
  const read = (path) => readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
  const example = (fixture, file) => {
    const content = parseTxtar(read(`fixtures/${id}/${fixture}.txtar`)).files.get(file);
    if (content === undefined) throw new Error(`rules/${id}.md: the fixture ${fixture} has no file ${file}`);
    const name = file.replace(/^@base\//, 'before: ').replace(/^@new\//, 'after: ');
    return `\`\`\`${LANGUAGES[extname(file)] ?? ''}\n# ${name}\n${content.trimEnd()}\n\`\`\``;
  };
  // Only `{{example}}` is a template: other braces belong to the charts that the page talks about.
  const markdown = read(`rules/${id}.md`).replace(/\{\{example [^}]*\}\}/g, (call) =>
    Handlebars.compile(call, { noEscape: true })({}, { helpers: { example } }),
  );
  const [heading, description] = markdown.split(/\n{2,}/);
  const level = /^ {2}level: '(\w+)'/m.exec(read(`rules/${id}.ts`))?.[1];
  return { id, level, summary: heading.replace(/^# /, ''), description: description.replaceAll('\n', ' '), markdown };
}

/** A page for `explain` and SARIF, where a relative link leads nowhere. A link to the manual keeps its file's name. */
export function withoutRelativeLinks(page) {
  const plain = (text) =>
    text.replace(/\[([^\]\n]+)\]\((?:\.\.\/\.\.\/(docs\/[\w-]+\.md)|[\w./-]+\.md)[\w#-]*\)/g, (_, label, file) =>
      file ? `${label} (${file})` : label,
    );
  return { ...page, description: plain(page.description), markdown: plain(page.markdown) };
}
