import {
  blockedBy,
  defineRule,
  definitionAbove,
  type FluxUnit,
  isMeantForFlux,
  KUSTOMIZE_GROUP,
  mayGetMoreVariables,
  originId,
  placeOf,
  podOf,
  type Report,
  unitsOf,
  type VariableUse,
} from '../../src/analysis/index.ts';

const problem =
  '{{text}} is applied as it is written, because its Kustomization has {{#if postBuild}}no variable in its{{else}}no{{/if}} postBuild';
const fix = 'give that Kustomization its own postBuild with at least one variable';

export default defineRule({
  id: 'flux/substitute-not-run',
  level: 'error',
  doubts: { 'open-input': 'off' },
  supersedes: ['k8s/job-invalid'],
  messages: {
    rejected: {
      problem,
      effect: 'the API server rejects {{object}}, and the rest of the Kustomization is held up',
      fix,
    },
    image: { problem, effect: 'the image name is invalid, so the pods of {{object}} never start', fix },
    literal: { problem, effect: '{{object}} reaches the cluster with that text in it, and Flux reports nothing', fix },
    forgotten: {
      problem:
        'this Kustomization has {{#if postBuild}}no variable in its{{else}}no{{/if}} postBuild, so Flux fills in no variable in its manifests',
      effect: 'each is applied as it is written, which is invalid in a name, a label, a host or an image',
      fix: "give it a postBuild with substitute or substituteFrom; a parent's is not inherited",
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (unit.substitution.runs || mayGetMoreVariables(unit)) return;
    for (const use of unit.substitution.uses) {
      const fault = certainFault(use) ?? likelyFault(use, unit);
      if (fault && unit.treatment(use.object).role !== 'skipped') yield reportOn(use, unit, fault);
    }
  },
});

type Fault = 'rejected' | 'image' | 'literal';

function reportOn(use: VariableUse, unit: FluxUnit, message: Fault): Report<Fault | 'forgotten'> {
  const { object, name, text, field } = use;
  const postBuild = unit.spec.at('postBuild');
  const shown = object.is('', 'Secret') ? `\${${name}}` : text;
  const toEdit = postBuild.present ? postBuild.keyOrigin : unit.declaredAt;
  return {
    message,
    data: {
      text: shown,
      object: `${object.kind} ${object.name}`,
      postBuild: postBuild.present,
    },
    level: message === 'literal' ? 'warning' : undefined,
    at: placeOf(use),
    unit,
    object,
    subject: field,
    related: [
      { at: toEdit, label: 'the Kustomization that applies it' },
      { at: definitionAbove(unit, name)?.variable.at.keyOrigin, label: "a parent's variable, which is not inherited" },
    ],
    blocks: message === 'rejected' ? blockedBy(unit, 'applied') : undefined,
    cause: {
      key: originId(toEdit),
      message: 'forgotten',
      at: toEdit,
      object: unit.declaration,
      label: `${shown} in ${object.kind} ${object.name}`,
    },
  };
}

const likelyFault = (use: VariableUse, unit: FluxUnit): Fault | undefined =>
  isMeantForFlux(unit, use.name) && !isForAnother(use) ? 'literal' : undefined;

/** Places where `${` is never valid. */
function certainFault({ object, path }: VariableUse): Fault | undefined {
  const joined = path.join(' ');
  if (/^metadata (name$|namespace$|labels )/.test(joined)) return 'rejected';
  if (object.is('networking.k8s.io', 'Ingress') && /^spec (rules \d+ host|tls \d+ hosts \d+)$/.test(joined))
    return 'rejected';
  return podOf(object) && / (containers|initContainers) \d+ image$/.test(joined) ? 'image' : undefined;
}

/** A shell, a script or a child Kustomization may be the one to fill it in. */
const isForAnother = ({ object, path, field }: VariableUse): boolean =>
  path.includes('command') ||
  path.includes('args') ||
  (field.string() ?? '').includes('\n') ||
  (object.is(KUSTOMIZE_GROUP, 'Kustomization') && path[1] === 'patches');
