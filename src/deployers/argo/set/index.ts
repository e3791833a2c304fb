import { memoize, uniqueBy } from '../../../base/collections.ts';
import { sourcesIn } from '../../../kube/argo-application.ts';
import { hasDoubt, LIMITS } from '../../../model/doubt.ts';
import type { Field } from '../../../model/field.ts';
import { KubeObject } from '../../../model/object.ts';
import { originId } from '../../../model/origin.ts';
import { anything, attempt, buildFailure, Failure, type Gap, rendered } from '../../../model/rendered.ts';
import type { Generation, TemplateFault } from '../../../model/units/argo.ts';
import { atLeast } from '../../../model/version.ts';
import type { ArgoUnit } from '../../../model/world.ts';
import { causedBy } from '../../../model/write.ts';
import type { DeployContext, Placement } from '../../deployer.ts';
import { buildApplication } from '../application.ts';
import { argoVersion } from '../installation.ts';
import { argoUnit } from '../unit.ts';
import { type Interpolator, interpolatorsFor, optionFailure } from './dialect.ts';
import { expansionOf } from './expansion.ts';
import { foreignGap, isForAnotherInstallation } from './foreign.ts';
import { generate, generatorsIn } from './generators.ts';
import { flattened, isEmpty, type Parameters, parameters } from './parameters.ts';
import { patched } from './patch.ts';
import { instantiate, templateOf } from './template.ts';

/** One ApplicationSet, and where it was found. */
interface SetBuild {
  readonly context: DeployContext;
  readonly set: KubeObject;
  readonly placement: Placement;
  newInterpolator(): Interpolator;
}

/** The template, filled with one set of parameters. */
interface Draft {
  readonly given: Parameters;
  readonly interpolator: Interpolator;
  readonly plain: KubeObject;
  /** With `templatePatch`. Absent when unknown values decide what that says. */
  readonly application: KubeObject | Failure | undefined;
}

/** One unit for each Application. A generator or template that fails gives one too, and the rest are still made. */
export async function buildApplicationSet(
  context: DeployContext,
  set: KubeObject,
  placement: Placement,
): Promise<ArgoUnit[]> {
  const spec = set.at('spec');
  const build = { context, set, placement, newInterpolator: await interpolatorsFor(spec) };
  const items = spec.at('generators');
  if (!Array.isArray(items.value)) return withoutGenerators(build);
  const runs = items.items().flatMap((item) => generatorsIn(item).map((name) => expand(build, item, name)));
  const units = (await Promise.all(runs)).flat();
  // Wrong syntax fails alike for every set of parameters.
  return uniqueBy(units, (unit) =>
    unit.generation?.faults.some(isWrongSyntax) ? unit.failures.map(({ at }) => originId(at)).join() : unit,
  );
}

/** The API server refuses such a set. One that nothing is known to apply may be a base, or wait for values. */
function withoutGenerators(build: SetBuild): ArgoUnit[] {
  const { set, placement } = build;
  const spec = set.at('spec');
  const items = spec.at('generators');
  const failure = items.present
    ? buildFailure("the ApplicationSet's generators must be a list", items)
    : buildFailure('the ApplicationSet has no generators', spec.keyOrigin);
  const { parent } = placement;
  const isApplied =
    parent !== undefined && !hasDoubt(parent, 'open-input') && !parent.doubts.some((doubt) => LIMITS[doubt]);
  if (items.present || isApplied)
    return [failed(build, generationOf(parameters({}), build.newInterpolator()), failure)];
  placement.addGap({ reason: failure.message, remedy: 'add spec.generators', at: failure.at });
  return [];
}

/** The source paths that a set gives without its installation, as a guess at what it reads. */
export async function previewPaths(context: DeployContext, set: KubeObject): Promise<string[]> {
  const interpolator = (await interpolatorsFor(set.at('spec')))();
  const expansion = expansionOf(context, set, [], interpolator);
  return set
    .at('spec', 'generators')
    .items()
    .flatMap((item) =>
      generatorsIn(item).flatMap((name) => {
        const sets = attempt(() => generate(expansion, item, name));
        const paths = sourcesIn(templateOf(set, item.at(name)).at('spec')).map((source) => source.at('path'));
        return sets instanceof Failure
          ? []
          : sets.flatMap(({ values }) => paths.map((path) => interpolator.text(path, values)));
      }),
    );
}

async function expand(build: SetBuild, item: Field, name: string): Promise<ArgoUnit[]> {
  const { context, set, placement } = build;
  const interpolator = build.newInterpolator();
  const expansion = expansionOf(context, set, placement.cluster.all('', 'Secret'), interpolator);
  const sets = attempt(() => generate(expansion, item, name));
  const gaps = [...expansion.gaps, ...interpolator.gaps];
  for (const gap of uniqueBy(gaps, ({ at }) => originId(at))) placement.addGap(gap);
  const generation = generationOf(parameters({}), interpolator);
  if (generation.faults.some(isFatal)) return [failed(build, generation)];
  if (sets instanceof Failure) return [failed(build, generation, sets)];
  // The options are read only once something is rendered.
  const refusal = optionFailure(set.at('spec'));
  if (refusal && (interpolator.isUsed || sets.some(({ values }) => !isEmpty(values))))
    return [failed(build, generation, refusal)];
  const template = templateOf(set, item.at(name));
  const drafts = sets.map((given) => fill(build, template, given));
  // A `<no value>` in an Application may have been printed into one of its generator's values.
  const inValues = uniqueBy(
    interpolator.faults.filter(({ isOutOfScope }) => isOutOfScope),
    ({ at }) => originId(at),
  );
  for (const draft of drafts) draft.interpolator.faults.push(...inValues);
  const isCommon = commonValues(
    drafts.map(({ application, plain }) => (application instanceof KubeObject ? application : plain)),
  );
  const foreign = drafts.filter(
    ({ given, application }) =>
      application instanceof KubeObject && isForAnotherInstallation(context, given, application),
  );
  if (foreign.length)
    placement.addGap(
      foreignGap(
        foreign.map(({ plain }) => plain),
        item.at(name),
      ),
    );
  const own = drafts.filter((draft) => !foreign.includes(draft));
  const likely = expansion.likelyFailures.slice(0, 1).map((failure) => failed(build, generation, failure, true));
  return [...likely, ...(await Promise.all(own.map((each) => generateOne(build, each, isCommon))))];
}

function fill({ context, set, newInterpolator }: SetBuild, template: Field, given: Parameters): Draft {
  const interpolator = newInterpolator();
  const plain = instantiate(set, template, given, interpolator);
  const patch = set.at('spec', 'templatePatch');
  const isPatched = patch.string() && atLeast(argoVersion(context), '2.10');
  const application = isPatched ? attempt(() => patched(plain, patch, given, interpolator)) : plain;
  return { given, interpolator, plain, application };
}

/** Whether the sources of all these Applications hold a field's value. It is asked only about what fails. */
function commonValues(applications: readonly KubeObject[]): (field: Field) => boolean {
  const valuesOf = memoize((application: KubeObject) => {
    const leaves = sourcesIn(application.at('spec')).flatMap((source) => [...source.leaves()]);
    return new Set(leaves.map(([, leaf]) => leaf.value));
  });
  return ({ present, value }) => !present || applications.every((application) => valuesOf(application).has(value));
}

async function generateOne(build: SetBuild, draft: Draft, isCommon: (field: Field) => boolean): Promise<ArgoUnit> {
  const { context, set, placement } = build;
  const { given, interpolator, plain, application } = draft;
  const generation = generationOf(given, interpolator);
  if (generation.faults.some(isFatal)) return failed(build, generation, undefined, given.assumed);
  if (application instanceof Failure && !given.placeholder)
    return failed(build, generation, application, given.assumed);
  const whole = application instanceof Failure ? undefined : application;
  return buildApplication(context, whole ?? plain, placement, {
    set,
    generation: whole ? generation : { ...generation, placeholder: true },
    assumed: given.assumed,
    isInevitable: whole && given.placeholder ? (field) => !given.conditional || isCommon(field) : undefined,
    inputs: given.inputs,
    gaps: whole ? interpolator.gaps : [...interpolator.gaps, unpatched(set.at('spec', 'templatePatch'))],
  });
}

const unpatched = (patch: Field): Gap => ({
  reason: 'templatePatch depends on values that are not known, so it is left out',
  remedy: 'commit what gives the values',
  at: patch.keyOrigin,
  hides: anything,
});

const isWrongSyntax = ({ is }: TemplateFault): boolean => is === 'syntax' || is === 'function';

const isFatal = (fault: TemplateFault): boolean => isWrongSyntax(fault) || fault.is === 'execution';

/** With placeholder parameters a missing key proves nothing, so only faults of syntax are kept. */
const generationOf = (
  { values, elements, placeholder }: Parameters,
  { goTemplate, faults }: Interpolator,
): Generation => ({
  elements,
  placeholder,
  goTemplate,
  parameters: () => Object.keys(flattened(values)),
  faults: placeholder ? faults.filter(isWrongSyntax) : faults,
});

/** Stands for the Applications that could not be generated. */
function failed(
  { context, set, placement }: SetBuild,
  generation: Generation,
  failure?: Failure,
  assumed = false,
): ArgoUnit {
  const fatal = generation.faults.filter(isFatal);
  const failures = failure ? [failure] : fatal.map(({ cause, at }) => buildFailure(`the template fails: ${cause}`, at));
  const isAssumed = assumed && !fatal.some(isWrongSyntax);
  return argoUnit(context, causedBy(set.at('spec', 'template', 'spec'), undefined), {
    ...rendered({ failures }),
    label: set.title,
    name: set.name,
    cluster: placement.cluster,
    parent: placement.parent,
    declaration: set,
    declaredAt: set.at('metadata', 'name').origin,
    doubts: isAssumed ? ['sources-assumed', 'declaration-assumed'] : [],
    set,
    generation,
  });
}
