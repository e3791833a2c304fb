/** What someone without synclint would run on a repository, as shell scripts. None of it downloads anything. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadTypeScript } from '../scripts/lib/load-typescript.mjs';
import { toolPath } from '../scripts/lib/tools.mjs';
import { node, quoted } from './measure.mjs';

const { Checkout } = await loadTypeScript('test/render/kustomize/compare.ts');

/** A run that fails still counts: it is what the loop would cost. */
const loop = (tool, runs) =>
  runs.length
    ? { runs: runs.length, script: `${runs.map((args) => quoted(toolPath(tool), ...args)).join('\n')}\ntrue` }
    : undefined;

export function peersOf(directory) {
  const checkout = new Checkout(directory);
  const { repository } = checkout;
  const paths = checkout.fluxPaths.filter((path) => checkout.isLocal(path));
  const valuesOf = (chart) => {
    const ci = join(directory, chart, 'ci');
    const files = existsSync(ci) ? readdirSync(ci).filter((name) => name.endsWith('-values.yaml')) : [];
    return [[], ...files.map((name) => ['--values', join(ci, name)])];
  };
  const isArgo = ['Application', 'ApplicationSet'].some((kind) => repository.written('argoproj.io', kind).length);
  const charts = isArgo || paths.length ? [] : repository.charts;
  return {
    kustomize: loop(
      'kustomize',
      paths.map((path) => ['build', '--load-restrictor', 'LoadRestrictionsNone', join(directory, path)]),
    ),
    // A schema can make helm open a connection.
    helm: loop(
      'helm',
      charts.flatMap((chart) =>
        valuesOf(chart).map((values) => ['template', '--skip-schema-validation', join(directory, chart), ...values]),
      ),
    ),
    parser: isArgo ? { script: node(fileURLToPath(new URL('./parse-all.mjs', import.meta.url))) } : undefined,
  };
}
