/** Takes a chart through the product's own steps, without its repairs, and prints the result as `helm template` does. */
import { compareText } from '../../../src/base/collections.ts';
import type { Span } from '../../../src/base/span.ts';
import { Field } from '../../../src/model/field.ts';
import { KubeObject } from '../../../src/model/object.ts';
import { attempt, Failure } from '../../../src/model/rendered.ts';
import type { RenderContext } from '../../../src/render/context.ts';
import { inputsOf } from '../../../src/render/gotemplate/provenance/inputs.ts';
import type { Output } from '../../../src/render/gotemplate/run/traced.ts';
import type { Chart } from '../../../src/render/helm/chart/load.ts';
import { checkChart } from '../../../src/render/helm/chart/validate.ts';
import { execute } from '../../../src/render/helm/engine/execute.ts';
import { manifestsIn } from '../../../src/render/helm/engine/manifests.ts';
import { inHelmOrder } from '../../../src/render/helm/engine/order.ts';
import { isNotes } from '../../../src/render/helm/engine/templates.ts';
import { checkRelease } from '../../../src/render/helm/release/checks.ts';
import type { Document } from '../../../src/render/helm/release/output.ts';
import { Release } from '../../../src/render/helm/release/release.ts';
import type { ChartRequest } from '../../../src/render/helm/request.ts';
import { helmHookOf } from '../../../src/tools/helm/hooks.ts';

export interface Line {
  readonly text: string;
  readonly source: string;
  /** Where a template wrote it. The lines that Helm adds have none. */
  readonly from?: { readonly output: Output; readonly span: Span };
}

export interface Lines {
  readonly lines: readonly Line[];
  readonly steps: number;
  /** The names of the functions that asked the clock or chance. */
  readonly unstable: readonly string[];
  /** The same render with the other answers of the clock and chance. */
  otherSide(): Outcome;
}

export type Outcome = Lines | { readonly failure: string } | { readonly declined: string };

type Printable = Document & { readonly output: Output };

export async function runEngine(context: RenderContext, request: ChartRequest, chart: Chart): Promise<Outcome> {
  const release = attempt(() => {
    const made = new Release(context, request, chart);
    checkChart(chart, made.helm);
    return made;
  });
  if (release instanceof Failure) return { failure: release.message };
  const { failure, gaps } = await checkRelease(release, false);
  if (failure) return { failure: failure.message };
  return gaps[0] ? { declined: gaps[0].reason } : print(release, false);
}

function print(release: Release, isFlipped: boolean): Outcome {
  const { written, failed, marked, steps } = execute(release, { isFlipped });
  if (failed) {
    const cause = `${failed.source}: ${failed.error.message}`;
    return failed.error.kind === 'declined' || failed.error.kind === 'limit' ? { declined: cause } : { failure: cause };
  }
  const documents: Printable[] = [];
  for (const { file, source, output } of written.toSorted((a, b) => compareText(a.source, b.source))) {
    const manifests = isNotes(file) ? [] : manifestsIn(output.value, release.helm);
    if (!Array.isArray(manifests)) {
      const cause = `${source}: ${manifests.cause}`;
      return manifests.isUncertain || manifests.isLimit ? { declined: cause } : { failure: cause };
    }
    for (const { value, ...span } of manifests) documents.push({ source, span, value, repeats: [], output });
  }
  const ordered = inHelmOrder(documents, release.helm) as Printable[];
  const hookOf = ({ value }: Document) => helmHookOf(new KubeObject(new Field(value, release.request.at)));
  const plain = ordered.filter((document) => !hookOf(document));
  const hooks = ordered.filter((document) => hookOf(document)?.dropped === false);
  // Helm trims all that comes before the hooks, and ends it with a line break even if it is empty.
  const last = plain.pop();
  const end = last ? linesOf(trimmed(last)) : [{ text: '', source: '' }];
  const lines = [...plain.flatMap(linesOf), ...end, ...hooks.flatMap(linesOf)];
  const unstable = marked.filter(({ mark }) => mark !== 'cluster').map(({ name }) => name);
  return { lines, steps, unstable, otherSide: () => print(release, !isFlipped) };
}

function trimmed(document: Printable): Printable {
  const { start, end } = document.span;
  return { ...document, span: { start, end: start + document.output.value.slice(start, end).trimEnd().length } };
}

function linesOf({ source, span: { start, end }, output }: Printable): Line[] {
  const lines: Line[] = ['---', `# Source: ${source}`].map((text) => ({ text, source }));
  let offset = start;
  for (const text of output.value.slice(start, end).split('\n')) {
    lines.push({ text, source, from: { output, span: { start: offset, end: offset + text.length } } });
    offset += text.length + 1;
  }
  return lines;
}

export const carriesMark = ({ from }: Line): boolean =>
  from !== undefined &&
  inputsOf(from.output, from.span).some((input) => input.is === 'mark' && input.result.mark !== 'cluster');
