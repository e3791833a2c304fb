/** Finds the declarations that nothing else reaches, and builds a cluster from each. */

import { getOrMake, groupBy } from '../base/collections.ts';
import { childPath, dirname } from '../base/path.ts';
import { controllerOf, DECLARATION_MARK } from '../deployers/index.ts';
import { doubtsWhere } from '../model/doubt.ts';
import type { KubeObject } from '../model/object.ts';
import { startOf } from '../model/origin.ts';
import { anything, type Rendered, rendered } from '../model/rendered.ts';
import { kustomizationFileIn } from '../render/kustomize/index.ts';
import type { WorldBuilder } from './builder.ts';
import { type OpenInputs, renderOpenChart, withEnvironments } from './open/charts.ts';
import { excusingLocalFiles } from './open/local-files.ts';
import { addOpenUnit } from './open/unit.ts';
import { buildOverlay, overlaysOf } from './overlays.ts';
import { isBesideEntryPoint, isRetiredRoot } from './retired.ts';
import type { WorkList } from './work-list.ts';

/** A declaration or chart that becomes a root, unless the build of another candidate turns out to include it. */
interface Candidate {
  /** The overlay, chart or file that holds it. */
  readonly home: string;
  /** The file that writes it. */
  readonly file: string;
  /** The file at which a build of its home starts. Absent if it can be judged without its parent, as an Application can. */
  readonly opening: string | undefined;
  /** The directories that it probably reads. */
  readonly targets: readonly string[];
  isReached(): boolean;
  start(): void;
}

/** The objects of one overlay or of one directory's loose files. */
interface Group {
  readonly name: string;
  readonly objects: readonly KubeObject[];
  /** The overlay's kustomization. */
  readonly overlayFile?: string | undefined;
}

/** Returns the charts that it rendered as open input because their templates hold declarations. */
export async function buildRoots(builder: WorldBuilder, inputs: OpenInputs): Promise<ReadonlySet<string>> {
  const opened = new Set<string>();
  const [{ groups, builds }, charts] = await Promise.all([
    findGroups(builder),
    chartCandidates(builder, inputs, opened),
  ]);
  const grouped = await Promise.all(groups.map((group) => groupCandidates(builder, group)));
  const all = [...grouped.flat(), ...charts];
  const isLeft = (candidate: Candidate) =>
    !candidate.isReached() && !(candidate.opening && builder.skipWithGap(candidate.opening));
  let candidates = all.filter(isLeft);
  // Likely parents go first, so that a child is built once, as its parent renders it.
  while (candidates.length) {
    const wave = outermostOf(builder, candidates);
    for (const candidate of wave) candidate.start();
    await builder.grow();
    candidates = candidates.filter((candidate) => !wave.has(candidate) && isLeft(candidate));
  }
  for (const [overlay, build] of builds)
    recordUnseen(builder, overlay, excusingLocalFiles(builder.context.repository, build));
  return opened;
}

function outermostOf(builder: WorldBuilder, candidates: readonly Candidate[]): ReadonlySet<Candidate> {
  const overlays = overlaysOf(builder.context.repository);
  const pairs = candidates.flatMap((candidate) => candidate.targets.map((target) => ({ target, candidate })));
  const byTarget = groupBy(pairs, ({ target }) => target);
  const isBelowAnother = (child: Candidate) => {
    const paths = managesItself(builder, child) ? [child.home] : [child.home, child.file];
    const hasOther = (target: string) => byTarget.get(target)?.some(({ candidate }) => candidate !== child);
    return paths.some((path) => [...overlays.targetsReaching(path)].some(hasOther));
  };
  const outermost = candidates.filter((candidate) => !isBelowAnother(candidate));
  if (outermost.length) return new Set(outermost);
  return new Set(
    [candidates.find((candidate) => managesItself(builder, candidate)) ?? candidates[0]].filter((c) => !!c),
  );
}

const managesItself = (builder: WorldBuilder, { targets, home }: Pick<Candidate, 'targets' | 'home'>): boolean =>
  targets.some((target) => overlaysOf(builder.context.repository).targetsReaching(home).has(target));

async function findGroups(builder: WorldBuilder): Promise<{ groups: Group[]; builds: ReadonlyMap<string, Rendered> }> {
  const { repository } = builder.context;
  const files = repository
    .mentioning(DECLARATION_MARK)
    .filter(
      (file) =>
        !builder.isReached(file) &&
        repository.tree.realPath(file) === file &&
        repository.objects(file).some(controllerOf),
    );
  if (!files.length) return { groups: [], builds: new Map() };
  const overlays = overlaysOf(repository);
  const whole = files.filter((file) => !overlays.isFragment(file));
  const tops = [...new Set(whole.flatMap((file) => overlays.outermost(file)))].sort();
  const builds = await Promise.all(tops.map(async (top) => [top, await buildOverlay(builder.context, top)] as const));
  const built = new Map(builds.filter(([, build]) => !build.failures.length));

  const loose = whole.filter((file) => !overlays.outermost(file).some((top) => built.has(top)));
  const isBeside = (file: string) =>
    !builder.isReached(file) && !overlays.isIncluded(file) && !overlays.isCommentedOut(file);
  const siblings = repository.query('manifests by directory', ({ manifests }) => groupBy(manifests, dirname));
  const groups = [
    ...[...built].map(([name, { objects }]) => ({ name, objects, overlayFile: kustomizationFileIn(repository, name) })),
    ...[...groupBy(loose, dirname)].map(([name, declaring]) => {
      const own = new Set(declaring);
      const beside = (siblings.get(name) ?? []).filter((file) => own.has(file) || isBeside(file));
      return { name, objects: beside.flatMap((file) => repository.objects(file)) };
    }),
  ];
  return { groups, builds: new Map(builds) };
}

/** An overlay of roots is applied by hand or by a script, so whether its failure matters is not known. */
function recordUnseen(builder: WorldBuilder, overlay: string, { gaps, failures }: Rendered): void {
  const file = kustomizationFileIn(builder.context.repository, overlay) ?? overlay;
  if (builder.isReached(file) || builder.behind.has(file)) return;
  builder.gaps.push(...gaps);
  if (!failures.length) return;
  if (builder.hasEntryPoint) {
    const remedy = 'mend it or delete it; until then its roots are judged as they are written';
    const reasonOf = (cause: string) =>
      `kustomization ${overlay}, which nothing here deploys, does not build: ${cause}`;
    builder.gaps.push(
      ...failures.map(({ message, at }) => ({ reason: reasonOf(message), remedy, at, hides: anything })),
    );
  } else {
    const input = { name: overlay, label: `kustomization ${overlay}`, at: startOf(file) };
    addOpenUnit(builder, { ...input, doubts: ['maybe-leftover'], content: rendered({ failures }) });
  }
}

const targetsOf = ({ context }: WorldBuilder, objects: readonly KubeObject[]) =>
  Promise.all(objects.map((object) => controllerOf(object)?.pathsOf(context, object) ?? []));

async function groupCandidates(builder: WorldBuilder, { name, objects, overlayFile }: Group): Promise<Candidate[]> {
  const declarations = objects.filter(controllerOf);
  const surroundings = objects.filter((object) => !controllerOf(object));
  const lists = new Map<unknown, WorkList>();
  // A file that a unit has read stays read, so those at the end of this list are dropped and never checked again.
  const unreached = declarations.map((declaration) => builder.fileOf(declaration));
  const hasOwnRoot = () => {
    unreached.length = unreached.findLastIndex((file) => !builder.isReached(file)) + 1;
    return unreached.length > 0;
  };
  const allTargets = await targetsOf(builder, declarations);

  return declarations.map((declaration, index) => {
    const controller = controllerOf(declaration);
    const file = builder.fileOf(declaration);
    const home = overlayFile ? name : file;
    const targets = allTargets[index] ?? [];
    const shares = controller?.rootsShareCluster;
    return {
      home,
      file,
      opening: shares ? (overlayFile ?? file) : undefined,
      targets,
      isReached() {
        if (builder.isReached(overlayFile ?? file)) return true;
        if (!builder.isReached(file) || managesItself(builder, { targets, home })) return false;
        // A unit reads its file through another overlay of the same base. It is still a root if this overlay differs.
        return shares ? !hasOwnRoot() : builder.hasBuilt(declaration);
      },
      start() {
        const retired = isRetiredRoot(builder, declaration, home);
        const doubts = doubtsWhere({ retired, 'maybe-leftover': isBesideEntryPoint(builder, declaration) });
        const traits = { doubts, seeds: surroundings };
        const list = getOrMake(lists, shares ? retired : declaration, () =>
          builder.addCluster(
            shares ? name : overlayFile ? `${name}#${declaration.name}` : `${file}#${declaration.name}`,
            traits,
          ),
        );
        if (list.cluster.declaredBy(declaration).some((unit) => unit.parent)) return;
        list.cluster.seed(declaration);
        list.addRoot(declaration);
      },
    };
  });
}

/** Charts whose templates hold declarations, such as an app of apps. */
async function chartCandidates(builder: WorldBuilder, inputs: OpenInputs, opened: Set<string>): Promise<Candidate[]> {
  const { context } = builder;
  const { repository } = context;
  const templates = repository.query('templates by chart', ({ files }) =>
    groupBy(
      files.flatMap((file) =>
        [...file.matchAll(/(?:^|\/)templates(?=\/)/g)].map(({ index }) => ({
          file,
          chart: file.slice(0, index) || '.',
        })),
      ),
      ({ chart }) => chart,
    ),
  );
  const declares = (chart: string) =>
    templates.get(chart)?.some(({ file }) => repository.mentions(file, DECLARATION_MARK));
  const charts = repository.charts.filter(
    (chart) => !builder.isDeployed(childPath(chart, 'Chart.yaml')) && declares(chart),
  );

  return Promise.all(
    charts.map(async (chart) => {
      const file = childPath(chart, 'Chart.yaml');
      const renders = await renderOpenChart(context, chart, withEnvironments(context, chart, inputs));
      const objects = renders.flatMap(({ content }) => content.objects);
      const targets = (await targetsOf(builder, objects)).flat();
      return {
        home: chart,
        file,
        opening: file,
        targets: [...new Set(targets)],
        isReached: () => builder.isDeployed(file),
        start() {
          opened.add(chart);
          for (const render of renders) addOpenUnit(builder, render);
        },
      };
    }),
  );
}
