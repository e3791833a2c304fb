import { isUnder } from '../../base/path.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import {
  anything,
  attempt,
  buildFailure,
  concatRendered,
  Failure,
  type Gap,
  type Rendered,
  rendered,
} from '../../model/rendered.ts';
import type { MissingInput } from '../../model/units/argo.ts';
import { atLeast } from '../../model/version.ts';
import { causedBy } from '../../model/write.ts';
import type { ChartFile } from '../../render/helm/chart/file.ts';
import { type PackedFiles, packedFiles } from '../../render/helm/chart/packed-files.ts';
import { renderChart } from '../../render/helm/index.ts';
import type { ChartSource, ValuesLayer } from '../../render/helm/request.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { mayReportOnChart } from '../reported.ts';
import { expandEnvironment } from './environment.ts';
import { asArgoReads } from './helm-output.ts';
import { argoVersion } from './installation.ts';
import type { SourceBuild, SourceDirectory } from './source-build.ts';
import { type Resolved, resolveValueFile } from './value-files.ts';

/** By `hack/tool-versions.sh` of each release of Argo CD. */
const FIRST_WITH_HELM_4 = '3.5';

const DECLARES_UNITS = /apiVersion["']?:\s*["']?(?:argoproj\.io|[\w.]*fluxcd\.)/;

export interface HelmOutcome extends Rendered {
  readonly missing: readonly MissingInput[];
  readonly assumed: boolean;
}

interface Files {
  readonly values: readonly Resolved[];
  readonly parameters: readonly { readonly name: Field; readonly file: Resolved }[];
}

/** Runs `helm template` as Argo CD does. Without a `chart` in view, only the value files are looked for. */
export async function renderHelmSource(
  build: SourceBuild,
  chart?: ChartSource,
  place?: SourceDirectory,
): Promise<HelmOutcome> {
  const packed = await packedFiles(build.context, chart, chartLine(build));
  const files = attempt(() => resolveFiles(build, place ?? packed));
  if (files instanceof Failure) return { ...rendered({ failures: [files] }), missing: [], assumed: false };
  const all = [...files.values, ...files.parameters.map(({ file }) => file)];
  const missing = all.flatMap((file) => (file.is === 'missing' ? [file.input] : []));
  const assumed = all.some((file) => 'assumed' in file && file.assumed);
  const found = rendered({
    inputs: all.flatMap((file) => (file.is === 'found' ? file.files : [])),
    gaps: all.flatMap((file) => (file.is === 'unseen' && file.gap ? [file.gap] : [])),
  });
  const values = attempt(() => layersOf(build, files));
  if (values instanceof Failure) return { ...found, failures: [values], missing, assumed };
  if (!chart || missing.length) return { ...found, missing, assumed };
  if (isPassedOver(build, chart, found.inputs)) return { ...found, gaps: [passedOver(build)], missing, assumed };
  const valuesUnseen = all.some((file) => file.is === 'unseen');
  const output = asArgoReads(await template(build, chart, values, valuesUnseen), build.source.at('helm'), valuesUnseen);
  return { ...concatRendered([output, found]), missing, assumed };
}

/** A chart that may declare further units is always rendered, since those may read what is reported on. */
const isPassedOver = ({ context, isOptional }: SourceBuild, chart: ChartSource, files: readonly string[]): boolean =>
  isOptional === true &&
  chart.kind === 'local' &&
  !files.some(context.overlaps) &&
  !mayReportOnChart(context, chart.path) &&
  !context.repository.mentioning(DECLARES_UNITS).some((file) => isUnder(file, chart.path));

const passedOver = (build: SourceBuild): Gap => ({
  reason: 'this chart is outside the paths that are linted, so it is not rendered',
  remedy: 'lint the whole repository',
  at: chartLine(build),
  hides: anything,
});

const chartLine = ({ source }: SourceBuild): Origin => (source.at('chart').ifPresent() ?? source.at('path')).origin;

async function template(build: SourceBuild, chart: ChartSource, values: ValuesLayer[], valuesUnseen: boolean) {
  const { context, application, source } = build;
  const block = source.at('helm');
  const apiVersions = block
    .at('apiVersions')
    .items()
    .flatMap((item) => item.string() ?? []);
  return renderChart(context, {
    chart: chart.kind === 'remote' ? { ...chart, versionAt: source.at('targetRevision') } : chart,
    at: chartLine(build),
    release: await releaseName(block.at('releaseName').string() || application.name),
    namespace:
      block.at('namespace').string() || application.at('spec', 'destination', 'namespace').string() || undefined,
    values,
    valuesUnseen,
    mode: 'template',
    helm: atLeast(argoVersion(context), FIRST_WITH_HELM_4) ? 4 : 3,
    skipCrds: block.at('skipCrds').boolean(),
    skipSchema: block.at('skipSchemaValidation').boolean(),
    kubeVersion: block.at('kubeVersion').string() || undefined,
    apiVersions: apiVersions.length ? apiVersions : undefined,
  });
}

/** The engine takes a while to load, so only a name with a template waits for it. */
const releaseName = async (written: string): Promise<string | undefined> =>
  written.includes('{{') ? (await import('./name-template.ts')).runNameTemplate(written) : written || undefined;

function resolveFiles(build: SourceBuild, place: SourceDirectory | PackedFiles | undefined): Files {
  const block = build.source.at('helm');
  const isExcused = (file: Resolved) =>
    block.at('ignoreMissingValueFiles').value === true &&
    file.is === 'missing' &&
    file.input.is === 'file' &&
    file.input.path !== undefined;
  const entries = block
    .at('valueFiles')
    .items()
    .filter((entry) => entry.string() !== undefined);
  const parameters = block.at('fileParameters').items();
  return {
    values: entries.map((entry) => resolveValueFile(build, entry, place)).filter((file) => !isExcused(file)),
    parameters: parameters.map((item) => ({
      name: item.at('name'),
      file: resolveValueFile(build, item.at('path'), place),
    })),
  };
}

/** Weakest first. Throws a `Failure` if a file cannot be read. */
function layersOf(build: SourceBuild, files: Files): ValuesLayer[] {
  const { repository } = build.context;
  const block = build.source.at('helm');
  const object = block.at('valuesObject');
  const documents = [
    ...inOrder(files.values, atLeast(argoVersion(build.context), '3.4')).flatMap((file) =>
      typeof file === 'string' ? repository.documents(file, 'kubectl') : file.documents(),
    ),
    ...(object.present ? [object] : parseEmbedded(block.at('values'), 'kubectl')),
  ];
  const literals = files.parameters.flatMap(({ name, file }) =>
    inOrder([file], false).map((each) =>
      causedBy(name, `${name.string()}=${typeof each === 'string' ? repository.text(each) : each.text}`),
    ),
  );
  return [
    ...documents.filter((document) => document.present).map(valuesLayer),
    ...parameterLayers(build),
    ...literals.map((assignment) => ({ kind: 'set-literal', assignment }) as const),
  ];
}

/**
 * A file that is named outright keeps its own place though a glob matches it too. From 3.4 each file counts only once.
 */
function inOrder(resolved: readonly Resolved[], isOnce: boolean): (string | ChartFile)[] {
  const found = resolved.filter((file) => file.is === 'found');
  const named = new Set(found.flatMap(({ files, glob }) => (glob ? [] : files)));
  const filesOf = (each: Resolved): readonly (string | ChartFile)[] => {
    if (each.is === 'packed') return [each.file];
    return each.is === 'found' ? each.files.filter((file) => !(each.glob && named.has(file))) : [];
  };
  const files = resolved.flatMap(filesOf);
  return isOnce ? [...new Set(files)] : files;
}

function valuesLayer(values: Field): ValuesLayer {
  if (!isMapping(values.value)) throw buildFailure('Helm values must be a mapping', values);
  return { kind: 'values', values };
}

/** Helm applies every `--set` before any `--set-string`. */
function parameterLayers({ application, source }: SourceBuild): ValuesLayer[] {
  const layers = source
    .at('helm', 'parameters')
    .items()
    .map((parameter) => {
      const value = expandEnvironment(parameter.at('value').text() ?? '', application, source);
      const isList = value.startsWith('{') && value.endsWith('}');
      const text = `${parameter.at('name').text() ?? ''}=${isList ? value : value.replace(/(?<!\\),/g, '\\,')}`;
      const kind = parameter.at('forceString').value === true ? 'set-string' : 'set';
      return { kind, assignment: causedBy(parameter.at('value'), text) } as const;
    });
  return [...layers.filter(({ kind }) => kind === 'set'), ...layers.filter(({ kind }) => kind !== 'set')];
}
