import { uniqueBy } from '../../../base/collections.ts';
import { dirname, isUnder } from '../../../base/path.ts';
import { originId } from '../../../model/origin.ts';
import { anything, type Gap } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { isHelmfile } from '../../../scripts/helmfiles.ts';
import type { Pipeline } from '../../../scripts/pipeline.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import type { DeployContext } from '../../deployer.ts';
import type { ReleaseFile, ReleaseSpec } from '../release-spec.ts';
import { releasesOf } from './release.ts';
import { releaseSpecOf } from './release-spec.ts';
import { type Run, runsIn, selects } from './runs.ts';
import { type Environment, State } from './state.ts';

const MAX_ENVIRONMENTS = 16;
const NO_VALUES = { overrides: [], partial: false };

/** The releases of each helmfile that no other lists, as the repository's `helmfile` commands would deploy them. */
export function readHelmfiles(
  context: DeployContext,
  files: readonly string[],
  pipelines: readonly Pipeline[],
): ReleaseFile[] {
  const { repository } = context;
  const runs = pipelines.flatMap((pipeline) => runsIn(repository, pipeline));
  const run = new Set(runs.flatMap((each) => each.files));
  const candidates = [...new Set([...files, ...run])].map((file) => candidateOf(repository, file));
  const listed = new Set(
    candidates.flatMap(({ file, states }) =>
      states.flatMap((state) => [...state.files].filter((other) => other !== file)),
    ),
  );
  const unclear = candidates.filter(({ states }) => states.some(({ gaps }) => gaps.length));
  // A file that is only taken for a helmfile may be a part of one whose lists could not be read.
  const mayBePart = (file: string) =>
    unclear.some(
      (other) => other.file !== file && isWhole(repository, other.file) && isUnder(file, dirname(other.file)),
    );
  const isDoubtful = (file: string) => !isHelmfile(file) && (GUESSES.testDataDirectory.test(file) || mayBePart(file));
  return candidates
    .filter(({ file }) => run.has(file) || (!listed.has(file) && !isDoubtful(file)))
    .map(({ file, environments }) => {
      const own = runs.filter((each) => each.files.includes(file));
      return readHelmfile(context, file, own, environments.length ? environments : ['default']);
    });
}

/** A helmfile with the environments that it declares, and all that it lists in any of them. */
function candidateOf(repository: Repository, file: string): { file: string; environments: string[]; states: State[] } {
  const statesIn = (name: string) => statesFrom(repository, file, { name, ...NO_VALUES });
  const states = statesIn('default');
  const environments = [...new Set(states.flatMap((state) => state.environmentNames))].slice(0, MAX_ENVIRONMENTS);
  return {
    file,
    environments,
    states: [...states, ...environments.filter((name) => name !== 'default').flatMap(statesIn)],
  };
}

/** Its name or its list of other helmfiles shows that it is no part of another. */
const isWhole = (repository: Repository, file: string): boolean =>
  isHelmfile(file) || repository.mentions(file, /^helmfiles:/m);

/** A helmfile, then those that it lists. */
function statesFrom(repository: Repository, file: string, environment: Environment, seen = new Set<string>()): State[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const state = new State(repository, file, environment);
  const listed = state.list('helmfiles').flatMap((entry) => {
    const path = entry.at('path').ifPresent() ?? entry;
    const files = state.filesNamedBy(path);
    const remedy = 'copy it into the repository';
    if (!files.length)
      state.gaps.push({ reason: `helmfile ${path.text()} cannot be seen`, remedy, at: path.origin, hides: anything });
    const { layers, partial } = state.readValues(entry.at('values'));
    const inner = {
      name: environment.name,
      overrides: [...environment.overrides, ...layers],
      partial: partial || environment.partial,
    };
    return files.flatMap((other) => statesFrom(repository, other, inner, seen));
  });
  return [state, ...listed];
}

/** What no command selects is judged as a bare `helmfile sync` would deploy it, in each environment. */
function readHelmfile(
  context: DeployContext,
  file: string,
  runs: readonly Run[],
  environments: readonly string[],
): ReleaseFile {
  const gaps: Gap[] = [];
  const specsUnder = (run: Run | undefined): ReleaseSpec[] => {
    const named = run?.args.value('environment');
    return (named && !isUnknown(named) ? [named] : environments).flatMap((name) =>
      statesFrom(context.repository, file, { name, ...(run?.stateValues ?? NO_VALUES) }).flatMap((state) => {
        gaps.push(...state.gaps);
        return releasesOf(state)
          .filter((release) => !run || selects(run, release))
          .map((release) => releaseSpecOf(context, state, release, run, environments.length > 1 ? name : undefined));
      }),
    );
  };
  const commanded = runs.flatMap(specsUnder);
  const covered = new Set(commanded.map(({ declaredAt }) => originId(declaredAt)));
  const coversAll = runs.some(({ args }) => !args.last('selector'));
  const others = coversAll ? [] : specsUnder(undefined).filter(({ declaredAt }) => !covered.has(originId(declaredAt)));
  return {
    name: file,
    specs: uniqueBy([...commanded, ...others], signature),
    gaps: uniqueBy(gaps, ({ reason }) => reason),
  };
}

/** Equal for two environments or commands that deploy a release alike. */
const signature = ({
  declaredAt,
  name,
  namespace,
  chart,
  actions,
  version,
  inputs,
  invocation,
  doubts,
}: ReleaseSpec): string =>
  JSON.stringify([
    [originId(declaredAt), name, namespace, chart.source, version.number, actions, inputs.layers],
    [doubts, invocation.jobAwaitedLater, invocation.unmetNeeds?.length],
  ]);
