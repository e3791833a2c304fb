import { memoize } from '../../base/collections.ts';
import type { UnitDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject, Reference } from '../../model/object.ts';
import { fileOf, isSamePlace } from '../../model/origin.ts';
import { buildFailure, type Failure, type Rendered, rendered } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import { atLeast } from '../../model/version.ts';
import type { Cluster, FluxUnit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { KUSTOMIZE_GROUP } from '../../tools/flux/kinds.ts';
import { remotesOf } from '../../tools/flux/remote-bases.ts';
import type { Controller, DeployContext, OpenInput, Placement } from '../deployer.ts';
import { noteDownload } from '../sources.ts';
import { locate } from './artifact.ts';
import { assemble, buildAssembly } from './assembly.ts';
import { buildDirectory } from './build.ts';
import { celGaps } from './cel-gaps.ts';
import { configReference } from './config-data.ts';
import { durationAt, faultsIn, identityOf, specOf, switchAt } from './declaration.ts';
import { excusing } from './excuse.ts';
import { sourceNeeds } from './external-artifact.ts';
import type { ImageEdit } from './generate.ts';
import { ignoredPaths } from './ignore-rules.ts';
import { fluxUnit } from './kustomization-behavior.ts';
import { postBuild } from './post-build.ts';
import { bootstrapFilesIn, isBootstrapFile, resolveSource, sourceReference } from './source.ts';
import { NO_VARIABLES, substitute } from './substitution/substitute.ts';
import { variableGaps } from './substitution/variables.ts';
import { bootstrapVersionIn, versionHeaderIn } from './version-header.ts';

export const kustomizeController: Controller = {
  mark: /kustomize\.toolkit\.fluxcd\.io\/v\d/,
  rootsShareCluster: true,
  declares: (object) =>
    object.is(KUSTOMIZE_GROUP, 'Kustomization') && (hasSource(object) || object.provenance.kustomized === true),
  pathsOf(_context, declaration) {
    const path = declaration.at('spec', 'path').string();
    return path === undefined ? [] : [artifactPath(path)];
  },
  needs,
  // What lacks a source is a fragment, unless a parent applies it as it is.
  build: async (context, declaration, placement) =>
    placement.parent || hasSource(declaration) ? [await reconcile(context, declaration, placement)] : [],
};

const hasSource = (declaration: KubeObject): boolean => declaration.at('spec', 'sourceRef').present;

function needs(declaration: KubeObject, cluster: Cluster): Partial<Reference>[] {
  const spec = declaration.at('spec');
  const variableSources = spec.at('postBuild', 'substituteFrom').items();
  return [
    ...sourceNeeds(sourceReference(spec.at('sourceRef'), declaration), cluster),
    ...variableSources.map((entry) => configReference(entry, declaration)),
  ];
}

async function reconcile(context: DeployContext, declaration: KubeObject, placement: Placement): Promise<FluxUnit> {
  const spec = specOf(declaration, placement);
  const source = resolveSource(context, placement, sourceReference(spec.at('sourceRef'), declaration));
  const { built, directory } = await build(context, placement, source, declaration, spec);

  const { objects, failures, substitution, encrypted } = postBuild(
    context,
    placement.cluster,
    declaration,
    spec,
    built.objects,
  );

  return fluxUnit({
    directory,
    ...built,
    ...identityOf(declaration, placement),
    ...settingsOf(spec),
    objects,
    inputs: placement.entryPoint ? withOwnFile(built.inputs, declaration) : built.inputs,
    failures: failures.length ? failures : built.failures,
    gaps: [...built.gaps, ...variableGaps(substitution), ...(await celGaps(spec))],
    source: hasSource(declaration) ? source : undefined,
    entryPoint: placement.entryPoint,
    doubts: placement.parent || placement.entryPoint ? [] : doubtsOfRoot(context, declaration, built),
    substitution,
    encrypted,
    installs: versionHeaderIn(context, built.inputs),
    bootstrapped: placement.entryPoint ? bootstrapVersionIn(context, placement.cluster.name) : undefined,
  });
}

/** Bootstrap has applied `gotk-sync.yaml` even if the cluster's kustomization leaves it out, so it is no root of its own. */
function withOwnFile(inputs: readonly string[], declaration: KubeObject): readonly string[] {
  const file = fileOf(declaration.origin);
  return isBootstrapFile(file) && !inputs.includes(file) ? [...inputs, file] : inputs;
}

/** A root whose path is gone, in a repository whose entry points do not lead to it, is probably a leftover. */
function doubtsOfRoot({ repository }: DeployContext, declaration: KubeObject, built: Rendered): UnitDoubt[] {
  const isAtPath = ({ at }: Failure) => isSamePlace(at, declaration.at('spec', 'path').origin);
  const lacksPath = !built.inputs.length && built.failures.some(isAtPath);
  return lacksPath && bootstrapFilesIn(repository).length ? ['maybe-leftover'] : [];
}

async function build(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
  declaration: KubeObject,
  spec: Field,
): Promise<{ built: Rendered; directory?: string }> {
  const failures = faultsIn(declaration, spec);
  if (failures.length) return { built: rendered({ failures }) };
  const located = locate(context, placement, source, spec.at('path'));
  const assembly = spec.at('path').unknown ? undefined : assemble(context, placement, source);
  const images = imageEditOf(spec, placement);
  if (assembly) {
    const built = await buildAssembly(context, assembly, spec, images);
    return { built: withoutRemoteBases(built, placement), ...(located.is === 'found' && { directory: located.path }) };
  }
  if (located.is === 'missing') return { built: rendered({ failures: [located.failure] }) };
  if (located.is === 'unseen') return { built: rendered({ gaps: [located.gap] }) };
  const { version } = installationOf(placement.cluster);
  const built = noteDownload(
    await buildDirectory(context, located, spec, images, version),
    located.path,
    spec.at('path'),
  );
  const remedy = 'keep what one path needs in one source, in the layout of the repository';
  return { built: withoutRemoteBases(excusing(built, located.incomplete, remedy), placement), directory: located.path };
}

/** Flux 2.9.3 was the first with kustomize-controller 1.9.4, which merges. */
const imageEditOf = (spec: Field, { cluster }: Placement): ImageEdit =>
  spec.at('images').present && !atLeast(installationOf(cluster).version, '2.9.3') ? 'replaces' : 'merges';

/** Under `--no-remote-bases` a clone fails the build. A file is still downloaded. */
function withoutRemoteBases(built: Rendered, { cluster }: Placement): Rendered {
  const base = remotesOf(built).find(({ isCloned }) => isCloned);
  if (!base || !installationOf(cluster).flag('kustomize-controller', 'no-remote-bases')) return built;
  const message = `${base.url} is a remote base, and kustomize-controller runs with --no-remote-bases`;
  return rendered({ inputs: built.inputs, failures: [buildFailure(message, base.at)] });
}

/** Open input as a Kustomization with default settings would apply it. */
export function adopt(context: DeployContext, input: OpenInput): FluxUnit {
  return fluxUnit({
    ...input,
    ...settingsOf(causedBy(input.declaredAt, undefined)),
    ...substitute(input.objects, NO_VARIABLES),
    home: input.cluster,
    source: undefined,
    entryPoint: false,
    directory: undefined,
    encrypted: [],
    installs: versionHeaderIn(context, input.inputs),
  });
}

const MIN_TIMEOUT = 30;

const settingsOf = memoize((spec: Field) => {
  const interval = durationAt(spec.at('interval')) ?? { value: undefined };
  const timeout = durationAt(spec.at('timeout')) ?? { value: interval.value && interval.value - 30 };
  return {
    spec,
    wait: switchAt(spec.at('wait')),
    force: switchAt(spec.at('force')),
    prune: switchAt(spec.at('prune')),
    interval,
    retryInterval: durationAt(spec.at('retryInterval')) ?? { value: interval.value },
    timeout: { ...timeout, value: timeout.value === undefined ? undefined : Math.max(timeout.value, MIN_TIMEOUT) },
    ignoredPaths: (object: KubeObject) => ignoredPaths(spec.at('ignore'), object),
  };
});
