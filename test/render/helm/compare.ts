/** Compares the engine with the real Helm. Tests and scripts/compare-helm.mjs share it. */
import { join } from 'node:path';
import { ancestors, basename, childPath, dirname } from '../../../src/base/path.ts';
import { digest } from '../../../src/host/cache.ts';
import { diskTree } from '../../../src/host/disk-tree.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { walk } from '../../../src/host/tree.ts';
import { startOf } from '../../../src/model/origin.ts';
import { attempt, Failure } from '../../../src/model/rendered.ts';
import type { RenderContext } from '../../../src/render/context.ts';
import { valuesIn } from '../../../src/render/helm/chart/defaults.ts';
import { ChartFile } from '../../../src/render/helm/chart/file.ts';
import { type Chart, loadChart, withSubcharts } from '../../../src/render/helm/chart/load.ts';
import type { ChartRequest } from '../../../src/render/helm/request.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { renderContext } from '../../support/render-context.ts';
import { carriesMark, type Lines, type Outcome, runEngine } from './compare-engine.ts';
import { type HelmProgram, KUBE_VERSION, type Printed } from './compare-program.ts';

export { diskCache } from '../../../src/host/cache.ts';
export { HelmProgram } from './compare-program.ts';

export interface Verdict {
  readonly verdict: 'same' | 'both fail' | 'declined' | 'different';
  readonly detail?: string;
  /** It is the same but for lines that come from the clock or chance. */
  readonly isMasked?: boolean;
  /** It took more than one run of Helm to meet the engine's order of keys. */
  readonly isRetried?: boolean;
}

export interface Comparison extends Verdict {
  readonly steps: number;
  /** Of CPU, for the engine alone. */
  readonly milliseconds: number;
}

const SOURCE = { kind: 'local', path: '.' } as const;
const AT = startOf('Chart.yaml');
const MAX_RETRIES = 20;

/** Helm would download what these name. It has the usual drafts of JSON Schema built in. */
const OUTSIDE_REFERENCE =
  /"\$(?:ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#)|"\$schema"\s*:\s*"(?!https?:\/\/json-schema\.org\/(?:draft-0[467]\/|draft\/(?:2019-09|2020-12)\/)?schema#?")/;

/** The charts at or below a directory. Subcharts are left to their parents. */
export function chartsIn(root: string): string[] {
  const files = [...walk(diskTree(root), '.')];
  const charts = new Set(files.filter((file) => basename(file) === 'Chart.yaml').map(dirname));
  const isSubchart = (chart: string) =>
    [...ancestors(chart)].some((above) => basename(above) === 'charts' && charts.has(dirname(above)));
  return [...charts].filter((chart) => !isSubchart(chart)).map((chart) => join(root, chart));
}

export class ComparedChart {
  /** `undefined` stands for the defaults. */
  readonly valuesFiles: readonly (string | undefined)[];
  /** Why it cannot be compared. */
  readonly obstacle: string | undefined;
  /** Neither side checks its schema, since Helm might go to the network for it. */
  readonly skipSchema: boolean;
  readonly #directory: string;
  readonly #context: RenderContext;
  readonly #chart: Chart | Failure;
  readonly #digest: string;

  static async load(directory: string): Promise<ComparedChart> {
    const tree = diskTree(directory);
    const context = renderContext(new Repository({ tree, files: [...walk(tree, '.')] }), new Scratch());
    const { chart } = await loadChart(context, SOURCE, AT);
    return new ComparedChart(directory, context, chart as Chart | Failure);
  }

  private constructor(directory: string, context: RenderContext, chart: Chart | Failure) {
    const { tree, files } = context.repository;
    this.#directory = directory;
    this.#context = context;
    this.#chart = chart;
    this.#digest = digest(files.flatMap((file) => [file, tree.bytes(file)]));
    const ci = tree.list('ci').map((name) => childPath('ci', name));
    this.valuesFiles = [undefined, ...ci.filter((file) => file.endsWith('.yaml') && tree.kind(file) === 'file')];
    this.obstacle = chart instanceof Failure ? undefined : obstacleOf(chart);
    this.skipSchema = chart instanceof Failure || withSubcharts(chart).some(refersOutside);
  }

  async compare(helm: HelmProgram, valuesFile: string | undefined): Promise<Comparison> {
    const before = process.cpuUsage();
    const ours = await this.#render(helm, valuesFile);
    const { user, system } = process.cpuUsage(before);
    const job = { directory: this.#directory, digest: this.#digest, valuesFile, skipSchema: this.skipSchema };
    const verdict = judgeRuns(ours, (retry) => helm.template(job, retry));
    return { ...verdict, steps: 'steps' in ours ? ours.steps : 0, milliseconds: (user + system) / 1000 };
  }

  async #render(helm: HelmProgram, file: string | undefined): Promise<Outcome> {
    if (this.#chart instanceof Failure) return { failure: this.#chart.message };
    const { tree } = this.#context.repository;
    const values = file && attempt(() => valuesIn(new ChartFile(file, tree.bytes(file), file))[helm.major]);
    if (values instanceof Failure) return { failure: values.message };
    const request: ChartRequest = {
      chart: SOURCE,
      at: AT,
      mode: 'template',
      values: values ? [{ kind: 'values', values }] : [],
      helm: helm.major,
      kubeVersion: KUBE_VERSION,
      apiVersions: helm.ownApis,
      skipSchema: this.skipSchema,
    };
    return runEngine(this.#context, request, this.#chart);
  }
}

function obstacleOf(chart: Chart): string | undefined {
  if (chart.metadata.at('type').value === 'library') return 'it is a library chart';
  const isVendored = withSubcharts(chart).every(({ missing, resolved }) => !missing.size && !resolved.size);
  return isVendored ? undefined : 'its dependencies are not vendored';
}

const refersOutside = ({ files }: Chart): boolean =>
  files.some((file) => file.name === 'values.schema.json' && OUTSIDE_REFERENCE.test(file.text));

const isOrder = (name: string): boolean => name === 'keys' || name === 'values';

/**
 * Go gives the keys of a map in any order, which moves whole lines and documents. A mask would hide too much of those,
 * so Helm first gets more runs to give the engine's order.
 */
function judgeRuns(ours: Outcome, run: (retry: number) => Printed): Verdict {
  let best = judge(ours, run(0));
  if (!('unstable' in ours && ours.unstable.some(isOrder))) return best;
  const isSettled = ({ verdict, isMasked }: Verdict) =>
    verdict === 'same' && !(isMasked && ours.unstable.every(isOrder));
  for (let retry = 1; retry <= MAX_RETRIES && !isSettled(best); retry++) {
    const next = judge(ours, run(retry));
    if (next.verdict === 'same') best = { ...next, isRetried: true };
  }
  return best;
}

function judge(ours: Outcome, theirs: Printed): Verdict {
  if ('declined' in ours) return { verdict: 'declined', detail: ours.declined };
  if ('failure' in theirs) {
    const cause = theirs.failure.replace(/\s+/g, ' ').slice(0, 400);
    return 'failure' in ours
      ? { verdict: 'both fail', detail: `${ours.failure}\n  Helm: ${cause}` }
      : { verdict: 'different', detail: `only Helm fails: ${cause}` };
  }
  if ('failure' in ours) return { verdict: 'different', detail: `only synclint fails: ${ours.failure}` };
  return judgeLines(ours, theirs.text.replace(/\n$/, '').split('\n'));
}

function judgeLines({ lines, otherSide }: Lines, theirs: readonly string[]): Verdict {
  let other: Outcome | undefined;
  const masked: string[] = [];
  for (let at = 0; at < Math.max(lines.length, theirs.length); at++) {
    const [line, expected] = [lines[at], theirs[at]];
    if (line?.text === expected) continue;
    other ??= otherSide();
    const flipped = 'lines' in other && other.lines.length === lines.length ? other.lines[at] : line;
    if (line && expected !== undefined && (flipped?.text !== line.text || carriesMark(line))) {
      masked.push(line.text.trim().split(': ')[0]?.slice(0, 30) ?? '');
      continue;
    }
    const show = (text: string | undefined) => JSON.stringify(text)?.slice(0, 200) ?? 'nothing';
    const place = `line ${at + 1}, in ${(line ?? lines.at(-1))?.source}`;
    return { verdict: 'different', detail: `${place}\n  synclint: ${show(line?.text)}\n  Helm:     ${show(expected)}` };
  }
  return { verdict: 'same', isMasked: masked.length > 0, detail: masked.join(', ') };
}
