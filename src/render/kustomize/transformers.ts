import type { Field } from '../../model/field.ts';
import type { BuildContext } from './build.ts';
import { fieldSpecsIn } from './field-specs.ts';
import { conform, type Struct } from './go-types.ts';
import { entriesOf, FIELD_SPECS, IMAGE, METADATA, PATCH, REPLACEMENT, REPLICA } from './kustomization.ts';
import { addAffix, addLabels, addPairs, setNamespace } from './metadata.ts';
import { applyJson6902Patch, applyMergePatch, applyPatch } from './patches.ts';
import { applyReplacements } from './replacements.ts';
import { setImages, setReplicas } from './workloads.ts';

/**
 * Runs the transformers that a kustomization's own fields ask for, in the order of kustomize's
 * `configureBuiltinTransformers`.
 */
export function transform(context: BuildContext, kustomization: Field): void {
  const { build } = context;
  const { specs } = build.config;
  for (const entry of entriesOf(kustomization, 'patchesStrategicMerge')) applyMergePatch(context, entry);
  for (const entry of entriesOf(kustomization, 'patches')) applyPatch(context, entry);
  setNamespace(build, kustomization.at('namespace'), specs.namespace);
  addAffix(build, 'prefix', kustomization.at('namePrefix'), specs.namePrefix);
  addAffix(build, 'suffix', kustomization.at('nameSuffix'), specs.nameSuffix);
  for (const entry of entriesOf(kustomization, 'labels')) addLabels(build, entry);
  addPairs(build, 'labels', kustomization.at('commonLabels'), specs.commonLabels);
  addPairs(build, 'annotations', kustomization.at('commonAnnotations'), specs.commonAnnotations);
  for (const entry of entriesOf(kustomization, 'patchesJson6902')) applyJson6902Patch(context, entry);
  for (const entry of entriesOf(kustomization, 'replicas')) setReplicas(build, entry, specs.replicas);
  setImages(build, entriesOf(kustomization, 'images', 'imageTags'), specs.images);
  for (const entry of entriesOf(kustomization, 'replacements')) applyReplacements(context, entry);
}

type Transformer = (context: BuildContext, config: Field) => void;

const builtIn = (goType: Struct, run: Transformer): Transformer => {
  return (context, config) =>
    run(context, conform(config, { ...goType, fieldSpecs: FIELD_SPECS }, 'lenient', 'a transformer'));
};

const specsOf = (config: Field) => fieldSpecsIn(config.at('fieldSpecs'));

const affixes = builtIn({ prefix: 'string', suffix: 'string' }, ({ build }, config) => {
  for (const by of ['prefix', 'suffix'] as const) addAffix(build, by, config.at(by), specsOf(config));
});

/** The same transformers as objects with `apiVersion: builtin`, by kind. */
export const BUILT_IN_TRANSFORMERS: ReadonlyMap<string, Transformer> = new Map(
  Object.entries({
    PatchTransformer: builtIn(PATCH, applyPatch),
    PatchJson6902Transformer: builtIn({ ...PATCH, jsonOp: 'string' }, (context, config) =>
      applyJson6902Patch(context, config, 'jsonOp'),
    ),
    PatchStrategicMergeTransformer: builtIn({ paths: ['string'], patches: 'string' }, (context, config) => {
      for (const entry of [...entriesOf(config, 'paths'), config.at('patches')])
        if (entry.value) applyMergePatch(context, entry);
    }),
    NamespaceTransformer: builtIn(
      { metadata: METADATA, unsetOnly: 'boolean', setRoleBindingSubjects: 'string' },
      ({ build }, config) => setNamespace(build, config.at('metadata', 'namespace'), specsOf(config), config),
    ),
    PrefixTransformer: affixes,
    SuffixTransformer: affixes,
    PrefixSuffixTransformer: affixes,
    LabelTransformer: builtIn({ labels: 'strings' }, ({ build }, config) =>
      addPairs(build, 'labels', config.at('labels'), specsOf(config)),
    ),
    AnnotationsTransformer: builtIn({ annotations: 'strings' }, ({ build }, config) =>
      addPairs(build, 'annotations', config.at('annotations'), specsOf(config)),
    ),
    ImageTagTransformer: builtIn({ imageTag: IMAGE }, ({ build }, config) =>
      setImages(build, [config.at('imageTag')], specsOf(config)),
    ),
    ReplicaCountTransformer: builtIn({ replica: REPLICA }, ({ build }, config) =>
      setReplicas(build, config.at('replica'), specsOf(config)),
    ),
    ReplacementTransformer: builtIn({ replacements: [REPLACEMENT] }, (context, config) => {
      for (const entry of entriesOf(config, 'replacements')) applyReplacements(context, entry);
    }),
  }),
);
