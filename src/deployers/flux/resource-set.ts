import { uniqueBy } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, objectsIn, referenceId } from '../../model/object.ts';
import { anything, attempt, buildFailure, Failure, rendered } from '../../model/rendered.ts';
import type { Lifecycle } from '../../model/units/behavior.ts';
import type { PlainUnit, Unit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { OPERATOR_GROUP } from '../../tools/flux/kinds.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import type { Controller, Placement } from '../deployer.ts';
import { plainUnit } from '../plain.ts';
import { identityOf, withCommonMetadata } from './declaration.ts';
import { rewriterOf } from './rewrite.ts';
import { NOT_YAML, placeOf, reprint } from './substitution/reprint.ts';

/** The Flux Operator applies these objects itself, so they get no rule that is about kustomize-controller. */
export const resourceSetController: Controller = {
  mark: /kind["']?:\s*["']?ResourceSet\b/,
  rootsShareCluster: true,
  declares: (object) =>
    object.is(OPERATOR_GROUP, 'ResourceSet') &&
    ['resources', 'resourcesTemplate', 'steps'].some((key) => object.at('spec', key).present),
  pathsOf: () => [],
  needs: () => [],
  async build(_context, declaration, placement) {
    const objects = attempt(() => expand(declaration.at('spec')));
    if (!(objects instanceof Failure)) return [unitOf(declaration, placement, objects)];
    placement.addGap({
      reason: `${declaration.title} ${objects.message}`,
      remedy:
        'use only literal inputs and plain << inputs.name >> templates, or lint the output of `flux-operator build`',
      at: objects.at,
      hides: anything,
    });
    return [];
  },
};

/** Follows the operator's `ResourceSetReconciler`, which always prunes. */
function unitOf(declaration: KubeObject, placement: Placement, objects: readonly KubeObject[]): PlainUnit {
  const plain = plainUnit({ ...rendered({ objects }), ...identityOf(declaration, placement), doubts: [] });
  const isSuspended = setting(declaration, 'reconcile') === 'disabled';
  const isPrunable = (object: KubeObject) => setting(object, 'prune') !== 'disabled';
  const forceOn = (object: KubeObject) =>
    [object, declaration]
      .map((each) => each.annotation(`${OPERATOR_GROUP}/force`))
      .find((at) => at.value === 'enabled');
  const lifecycle: Lifecycle<Unit> = {
    ...plain.lifecycle(),
    forceOn(before, after) {
      const at = forceOn(after);
      return at || setting(before, 'force') === 'enabled' ? { at } : undefined;
    },
    prunes: isPrunable,
    cascadesTo: () => (isSuspended ? [] : objects.filter(isPrunable)),
    heldBy: isSuspended ? 'suspension' : undefined,
  };
  return {
    ...plain,
    treatment: (object) => ({ role: 'tracked', recreated: forceOn(object) !== undefined }),
    lifecycle: () => lifecycle,
  };
}

const setting = (object: KubeObject, key: string) => object.annotation(`${OPERATOR_GROUP}/${key}`).string();

const rewrite = rewriterOf(/<</);

/** Throws a `Failure` that says what only the operator can work out. */
function expand(spec: Field): KubeObject[] {
  const beyond = ['inputsFrom', 'steps'].find((key) => spec.at(key).present);
  if (beyond) throw buildFailure(`has ${beyond}`, spec.at(beyond).keyOrigin);
  const strategy = spec.at('inputStrategy', 'name');
  if (strategy.value === 'Permute') throw buildFailure('permutes its inputs', strategy);

  const inputs = spec.at('inputs').items();
  const template = spec.at('resourcesTemplate');
  const documents = (inputs.length ? inputs : [spec.at('inputs')]).flatMap((input) => [
    ...spec
      .at('resources')
      .items()
      .map((resource) => fillResource(resource, input)),
    ...parseEmbedded(causedBy(template, fill(template.string() ?? '', template, input)), 'kubectl'),
  ]);
  const enabled = objectsIn(documents).filter((object) => setting(object, 'reconcile') !== 'disabled');
  return uniqueBy(enabled, referenceId).map((object) => withCommonMetadata(object, spec));
}

const fillResource = (resource: Field, input: Field): Field =>
  rewrite(resource, (text, field, path, isKey) => {
    const unfolded = { ...placeOf(path, isKey), width: Infinity };
    const value = reprint(text, (printed) => fill(printed, field, input), unfolded);
    if (value === NOT_YAML) throw buildFailure('has a template that does not give YAML', field);
    return value;
  });

function fill(template: string, at: Field, input: Field): string {
  return template.replace(/<<(?: ?inputs\.([\w.]+) ?>>)?/g, (_, name: string | undefined) => {
    const value = name === undefined ? undefined : input.at(...name.split('.')).text();
    if (value === undefined) throw buildFailure('has a template that is more than a literal input', at);
    return value;
  });
}
