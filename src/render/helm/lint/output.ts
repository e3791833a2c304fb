/** Follows the lint rules of Helm that read what the top chart's templates write. */
import type { ChartFault } from '../../../model/chart.ts';
import { isMapping } from '../../../model/field.ts';
import { atLeast } from '../../../model/version.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { writersOf } from '../../gotemplate/provenance/writers.ts';
import type { Output } from '../../gotemplate/run/traced.ts';
import type { ChartFile } from '../chart/file.ts';
import { fileOfSource } from '../engine/parse.ts';
import { kubeVersionOf } from '../release/capabilities.ts';
import type { Release } from '../release/release.ts';
import type { FreshRendering } from '../release/rendering.ts';
import { fieldsOf } from '../trace/index.ts';

const POLICY = 'helm.sh/resource-policy';

export function* outputFaults(rendering: FreshRendering): Generator<ChartFault> {
  const { release, documents, printed = [] } = rendering;
  const extension = release.helm === 3 ? /\.yaml$/ : /\.ya?ml$/i;
  const linted = release.chart.files.filter((file) => file.isTemplate && extension.test(file.name));
  for (const output of printed) yield* indentFaults(release, output, linted);
  // Few charts have either kind, and only they need origins.
  if (!documents.some(({ value }) => isMapping(value) && (value.kind === 'List' || value.kind === 'Endpoints'))) return;
  for (const [index, document] of fieldsOf(rendering, () => undefined).entries()) {
    if (!linted.some(({ name }) => documents[index]?.source === `${release.chart.name}/${name}`)) continue;
    const kind = document.at('kind');
    if (kind.value === 'Endpoints' && atLeast(kubeVersionOf(release).number, '1.33'))
      yield { is: 'endpoints', at: kind.origin };
    for (const item of kind.value === 'List' ? document.at('items').items() : []) {
      const policy = item.at('metadata', 'annotations', POLICY);
      if (policy.present) yield { is: 'policyInList', at: policy.keyOrigin, subject: POLICY };
    }
  }
}

function* indentFaults({ chart }: Release, output: Output, linted: readonly ChartFile[]): Generator<ChartFault> {
  const offset = output.value.search(/\S/);
  const [writer] = /[ \t]/.test(output.value.charAt(offset - 1)) ? writersOf(output, offset) : [];
  const file = writer && fileOfSource(chart, writer.piece.place.source);
  if (!file || !linted.includes(file)) return;
  const { place, printed } = writer.piece;
  yield {
    is: 'indent',
    at: file.at(printed ? place : lineAt(file.text, place.start + writer.offset)),
    subject: file.name,
  };
}
