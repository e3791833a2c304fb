/** Follows the lint rules of Helm that read a chart's files without rendering them. */
import type { ChartFault } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import { unlessFailing } from '../../../model/rendered.ts';
import { crdDocuments, isCrdFile } from '../release/crds.ts';
import type { Release } from '../release/release.ts';

export function* layoutFaults({ context, chart, helm }: Release, hasTemplates: boolean): Generator<ChartFault> {
  const { files, metadata, dependencies, subcharts } = chart;
  for (const { name, metadata: own } of subcharts) {
    if (!dependencies.some((entry) => entry.at('name').value === name))
      yield {
        is: 'unlistedSubchart',
        at: metadata.at('dependencies').ifPresent()?.keyOrigin ?? metadata.origin,
        subject: name,
        other: own.at('version').string(),
      };
  }
  for (const file of files.filter(({ isTemplate }) => isTemplate)) {
    if (!/\.(?:ya?ml|tpl|txt)$/.test(file.name)) yield { is: 'extension', at: file.at(), subject: file.name };
    const start = helm === 3 ? file.text.indexOf('.Release.Time') : -1;
    if (start >= 0) yield { is: 'releaseTime', at: file.at({ start, end: start + '.Release.Time'.length }) };
  }
  if (helm === 3) return;
  if (!hasTemplates) yield { is: 'noTemplates', at: metadata.origin };
  for (const file of files.filter(isCrdFile)) yield* crdFaults(unlessFailing(() => crdDocuments(context, file)) ?? []);
}

function* crdFaults(documents: readonly Field[]): Generator<ChartFault> {
  for (const document of documents) {
    const kind = document.at('kind');
    const isInGroup = document.at('apiVersion').string()?.startsWith('apiextensions.k8s.io');
    if (document.present && !(isInGroup && kind.value === 'CustomResourceDefinition'))
      yield { is: 'notCrd', at: kind.origin, subject: kind.text() ?? 'document' };
  }
}
