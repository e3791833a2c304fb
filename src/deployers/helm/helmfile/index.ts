import { uniqueBy } from '../../../base/collections.ts';
import { dirname, isUnder } from '../../../base/path.ts';
import type { Field } from '../../../model/field.ts';
import { originId } from '../../../model/origin.ts';
import { anything, type Gap } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { isHelmfile } from '../../../scripts/helmfiles.ts';
import type { Pipeline } from '../../../scripts/pipeline.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import type { DeployContext } from '../../deployer.ts';
import type { ReleaseFile, ReleaseSpec } from '../release-spec.ts';
import { unmetNeedsOf } from './needs.ts';
import { isInstalled, selectedReleasesOf } from './release.ts';
import { releaseSpecOf } from './release-spec.ts';
import { type Run, runsIn, selectorsOf } from './runs.ts';
import { State } from './state.ts';
import { type Environment, noStateValues, templateData } from './state-values.ts';

const MAX_ENVIRONMENTS = 16;
/** Ends a helmfile that lists itself with ever new values. */
const MAX_LISTED = 2000;
const NO_VALUES = { partial: false };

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
  const unclear = candidates.filter(({ states }) => states.some(({ gaps }) => gaps.some(({ hides }) => hides)));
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
  const environments = [...new Set(states.flatMap((state) => [...state.environmentNames]))].slice(0, MAX_ENVIRONMENTS);
  return {
    file,
    environments,
    states: [...states, ...environments.filter((name) => name !== 'default').flatMap(statesIn)],
  };
}

/** Its name or its list of other helmfiles shows that it is no part of another. */
const isWhole = (repository: Repository, file: string): boolean =>
  isHelmfile(file) || repository.mentions(file, /^helmfiles:/m);

/** A helmfile, then those that it lists. With `isNamed`, a command asks for the environment, so a file must declare it. */
function statesFrom(
  repository: Repository,
  file: string,
  environment: Environment,
  isNamed = false,
  seen = new Set<string>(),
): State[] {
  // One helmfile may be listed several times, with other values.
  const key = JSON.stringify([file, environment.overrides?.value, environment.selectors]);
  if (seen.has(key) || seen.size >= MAX_LISTED) return [];
  seen.add(key);
  const state = new State(repository, file, environment);
  if (isNamed && state.lacksEnvironment) return [];
  const listed = state.list('helmfiles').flatMap((entry) => {
    const path = entry.at('path').ifPresent() ?? entry;
    const files = state.filesNamedBy(path);
    const remedy = 'copy it into the repository';
    if (!files.length)
      state.gaps.push({ reason: `helmfile ${path.text()} cannot be seen`, remedy, at: path.origin, hides: anything });
    const inner = environmentOf(entry, state);
    return files.flatMap((other) => statesFrom(repository, other, inner, isNamed, seen));
  });
  return [state, ...listed];
}

/** A listed helmfile gets the values of its entry, and none of the command or of the file that lists it. */
function environmentOf(entry: Field, state: State): Environment {
  const { name, namespace, selectors } = state.environment;
  const bare = { name, namespace: '', partial: false };
  const { values, partial } = state.readValues(
    entry.at('values'),
    templateData(noStateValues(bare, entry.origin), bare),
  );
  const own = entry.at('selectors');
  return {
    name,
    namespace,
    overrides: values,
    partial,
    selectors: own.present ? own.items().map((each) => each.text() ?? '') : selectors,
  };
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
    const isNamed = Boolean(named) && !isUnknown(named);
    return (named && isNamed ? [named] : environments).flatMap((name) => {
      const states = statesFrom(context.repository, file, { name, ...(run?.stateValues ?? NO_VALUES) }, isNamed);
      const at = run?.args.last('environment')?.word.origin;
      if (at && !states.length)
        gaps.push({
          reason: `helmfile ${file} has no environment ${name}`,
          remedy: 'declare it under `environments`',
          at,
        });
      return states.flatMap((state) => {
        const selectors = state.environment.selectors ?? (run ? selectorsOf(run) : []);
        const selected = selectedReleasesOf(state, selectors);
        const needs = unmetNeedsOf(state, selected);
        const environment = environments.length > 1 ? name : undefined;
        const specs = selected
          .filter(isInstalled)
          .map((release, index) =>
            releaseSpecOf(context, state, release, { run, environment, unmetNeeds: needs[index] ?? [] }),
          );
        gaps.push(...state.gaps);
        return specs;
      });
    });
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
