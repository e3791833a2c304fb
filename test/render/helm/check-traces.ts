/** Checks traces against an oracle of their own: renaming the key on the blamed line must rename the rendered field. */
import { isDeepStrictEqual } from 'node:util';
import { compareText } from '../../../src/base/collections.ts';
import { digest } from '../../../src/host/cache.ts';
import { diskTree } from '../../../src/host/disk-tree.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { memoryTree, walk } from '../../../src/host/tree.ts';
import { startOf } from '../../../src/model/origin.ts';
import { renderChart } from '../../../src/render/helm/index.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { renderContext } from '../../support/render-context.ts';

const RENAMED = 'zz';
const WRITES_YAML = /\b(?:to(?:Yaml|Json|PrettyJson|YamlPretty)|tpl|fromYaml)\b/;

/** A verdict for each of `size` scalars, drawn from all that the charts in `directory` render with their defaults. */
export async function checkTraces(directory, size) {
  const tree = diskTree(directory);
  const scratch = new Scratch();
  const repository = new Repository({ tree, files: [...walk(tree, '.')] });
  const objectsOf = async (path, edits = []) => {
    const edited = new Repository({ tree: memoryTree(new Map(edits), tree), files: [] });
    const context = renderContext(edited, scratch);
    const request = {
      chart: { kind: 'local', path },
      at: startOf(path),
      values: [],
      mode: 'template',
      open: true,
      skipCrds: true,
    };
    return (await renderChart(context, request)).objects;
  };

  async function verdictOn({ chart, objects, object, path, field }) {
    const { render, document } = field.origin;
    const { at } = await render.trace(document, field.origin.path);
    if (at.kind !== 'text') return { verdict: 'missed', place: chart };
    const text = repository.text(at.file);
    const start = text.lastIndexOf('\n', at.start) + 1;
    const [line] = text.slice(start).split('\n', 1);
    const place = `${at.file}:${text.slice(0, start).split('\n').length}`;
    const edited = text.slice(0, start) + rename(line) + text.slice(start + line.length);
    const after = await objectsOf(chart, [[at.file, Buffer.from(edited)]]);
    const depth = renamedDepth(object, path, after);
    const isGone =
      ['apiVersion', 'kind'].includes(path.join()) && after.length < objects.length && line.includes(`${path}:`);
    if (isGone || depth === path.length) return { verdict: 'own line', place };
    if (depth && /:\s*[[{][^{]/.test(line)) return { verdict: 'own line', place };
    const encloses = depth && WRITES_YAML.test(blockAt(text, start));
    return { verdict: encloses ? 'enclosing key' : 'missed', place };
  }

  try {
    const fields = await Promise.all(repository.charts.map(async (chart) => fieldsOf(chart, await objectsOf(chart))));
    const sample = fields
      .flat()
      .sort((a, b) => compareText(a.lot, b.lot))
      .slice(0, size);
    const verdicts = [];
    for (const entry of sample)
      verdicts.push({ field: `${entry.object.title} ${entry.path.join('.')}`, ...(await verdictOn(entry)) });
    return verdicts;
  } finally {
    scratch.remove();
  }
}

/** CRDs are left out: they are literal text, and would make up most of any sample. */
const fieldsOf = (chart, objects) =>
  objects
    .filter(({ kind }) => kind !== 'CustomResourceDefinition')
    .flatMap((object) =>
      [...object.leaves()].map(([path, field]) => ({
        chart,
        objects,
        object,
        path,
        field,
        lot: digest([chart, object.title, path.join()]),
      })),
    );

/** The line with a prefix on its key, or with another scalar for its item. */
function rename(line) {
  const [lead] = /^(?:\s|- |\{\{-? *(?:if|else|with|range)\b[^}]*\}\})*/.exec(line);
  const rest = line.slice(lead.length);
  const hasKey = /^(?:"[^"]*"|'[^']*'|[^"']+?):(?:\s|$)/.test(
    rest.replace(/\{\{.*?\}\}/g, 'x ').replaceAll('x :', 'x:'),
  );
  return lead + (hasKey ? rest.replace(/^["']?/, `$&${RENAMED}`) : RENAMED);
}

/** How far along `path` the renamed key or item lies, or 0. */
function renamedDepth(object, path, after) {
  const isRenamed = (key, index) =>
    after.some((other) => {
      if (other.kind !== object.kind) return false;
      if (typeof key === 'number') return other.at(...path.slice(0, index + 1)).value === RENAMED;
      const moved = other.at(...path.with(index, RENAMED + key)).value;
      return isDeepStrictEqual(moved, object.at(...path).value) || (moved !== undefined && /checksum/.test(key));
    });
  return path.findLastIndex(isRenamed) + 1;
}

/** A line, and those after it up to the next key that is no deeper. */
function blockAt(text, start) {
  const [first, ...rest] = text.slice(start).split('\n');
  const end = rest.findIndex((line) => /^\s*[\w"]/.test(line) && line.search(/\S/) <= first.search(/[^\s-]/));
  return [first, ...(end < 0 ? rest : rest.slice(0, end))].join('\n');
}
