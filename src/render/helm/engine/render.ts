import { BoundedMap, cachePer, compareText, getOrMake } from '../../../base/collections.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { repeatsIn } from '../../../yaml/repeats.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import type { Block } from '../../gotemplate/syntax/tree.ts';
import type { ChartError } from '../errors/error.ts';
import { explainManifest, explainTemplate } from '../errors/explain.ts';
import type { Document, Output } from '../release/output.ts';
import type { Release } from '../release/release.ts';
import type { Renderer, Stop } from '../release/rendering.ts';
import type { Variant } from '../release/variant.ts';
import type { HelmMajor } from '../request.ts';
import { callOf, callsBehindFields } from '../trace/calls.ts';
import { type Execution, execute, type Written } from './execute.ts';
import { type ManifestFault, manifestsIn } from './manifests.ts';
import { inHelmOrder } from './order.ts';
import { isNotes } from './templates.ts';

export const engine: Renderer = {
  isEngine: true,
  render: async (release, variant) => renderInProcess(release, variant),
};

function renderInProcess(base: Release, variant: Variant): Output | Stop {
  const release = attempt(() => base.withValues(variant.values));
  if (release instanceof Failure) return { kind: 'other', cause: release.message, at: release.at };
  const tests = new Map<Block, Traced>();
  let [readsState, isInNotes] = [false, false];
  const execution = execute(release, variant, {
    onTemplate({ file }) {
      isInNotes = isNotes(file);
    },
    onBlock: (block, value) => void tests.set(block, value),
    onKey(key) {
      readsState ||= !isInNotes && (key === 'Revision' || key === 'IsInstall' || key === 'IsUpgrade');
    },
  });
  const outcomeOf = ({ written, failed, isTooLarge, marked, resume }: Execution): Output | Stop =>
    failed
      ? {
          ...explainTemplate(release, failed),
          isTooLarge,
          followsLookup: marked.some(({ mark }) => mark === 'cluster'),
          withoutFile: resume && (() => outcomeOf(resume())),
        }
      : outputOf(release, written, tests, readsState);
  return outcomeOf(execution);
}

function outputOf(
  release: Release,
  all: readonly Written[],
  tests: ReadonlyMap<Block, Traced>,
  readsState: boolean,
): Output | ChartError {
  const inRunOrder = all.filter(({ file }) => !isNotes(file));
  const written = inRunOrder.toSorted((a, b) => compareText(a.source, b.source));
  const tooMuch = outputPastLimit(written);
  if (tooMuch) return tooMuch;
  const documents: Document[] = [];
  for (const each of written) {
    const parsed = documentsOf(each, release.helm);
    if (!Array.isArray(parsed)) return explainManifest(release, each, parsed);
    for (const document of parsed) documents.push({ ...document, source: each.source });
  }
  const marked = inRunOrder.flatMap((each) => each.marked);
  const lookup = marked.find(({ mark }) => mark === 'cluster');
  return {
    documents: inHelmOrder(documents, release.helm),
    printed: written.map(({ output }) => output),
    readsState,
    lookup: lookup && callOf(release, lookup),
    secretsLookedUp: written.flatMap(({ source, marked: calls }) =>
      calls
        .filter(({ mark, args }) => mark === 'cluster' && args[1]?.value === 'Secret')
        .map(({ args }) => ({ source, name: args[3]?.value })),
    ),
    callsBehind: marked.some(({ mark }) => mark !== 'cluster') ? callsBehindFields(release, written, tests) : undefined,
  };
}

const MAX_DOCUMENTS = 20_000;
const MAX_OUTPUT = 32 << 20;

/** Reading a document and checking it costs far more than the steps that wrote it. */
function outputPastLimit(written: readonly Written[]): ChartError | undefined {
  let [documents, length] = [0, 0];
  for (const { file, output } of written) {
    length += output.value.length;
    for (let at = 0; at >= 0; at = output.value.indexOf('\n---', at + 1)) documents++;
    const limit = length > MAX_OUTPUT ? '32 MiB' : documents > MAX_DOCUMENTS ? '20,000 documents' : undefined;
    if (limit) return { kind: 'limit', cause: `the chart writes more than the limit of ${limit}`, at: file.at(), file };
  }
  return undefined;
}

type Parsed = Omit<Document, 'source'>[] | ManifestFault;

/** A template writes the same text in most renders of its chart, and parsing that costs more than writing it. */
const parsedBy = cachePer<Buffer, HelmMajor, Map<string, Parsed>>();

export function documentsOf({ file, output: { value: text } }: Written, helm: HelmMajor): Parsed {
  const known = parsedBy(file.bytes, helm, () => new BoundedMap(100));
  return getOrMake(known, text, () => {
    const manifests = manifestsIn(text, helm);
    if (!Array.isArray(manifests)) return manifests;
    return manifests.map(({ start, end, value }) => {
      const repeats = repeatsIn(text.slice(start, end), [value]).map(({ path, loses }) => ({ path, loses }));
      return { span: { start, end }, value, repeats };
    });
  });
}
