/** A missing input or a failed build is a fault only if Argo CD would do the same build. Any other is a gap. */

import { childPath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { anything, buildFailure, type Failure, type Gap, type Rendered } from '../../model/rendered.ts';
import type { ArgoSource, MissingInput } from '../../model/units/argo.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { hasDiscoveringPlugin } from '../../tools/argo/plugins.ts';

/** What is not known about an Application. */
export interface Guesswork {
  /** Its sources, or the values that wrote them, are only taken to be what is in view. */
  readonly guessed: boolean;
  /**
   * Set when the parameters are placeholders for a generator that cannot be run. It tells whether every real
   * Application would have this value.
   */
  readonly isInevitable?: ((field: Field) => boolean) | undefined;
}

export interface ExcusedSource extends Rendered {
  /** It fails whatever parameters the generator would really give. */
  readonly isDoomed: boolean;
}

export function excuseGuesswork(
  repository: Repository,
  source: ArgoSource,
  { guessed, isInevitable }: Guesswork,
): ExcusedSource {
  const isDetected = source.tool === 'directory' && !source.field.at('directory').present;
  const isPlugins = isDetected && source.failures.length > 0 && hasDiscoveringPlugin(repository);
  const isFault = (holdsAlways: boolean) => !guessed && !isPlugins && holdsAlways;
  const isMissing = ({ is, at }: MissingInput) => isFault(is === 'ref' || (isInevitable?.(at) ?? true));
  const isFailing = (failure: Failure) => isFault(!isInevitable || isIndependent(failure, source));
  const [missing, failing] = [source.missing.filter(isMissing), source.failures.filter(isFailing)];
  const failures = [...missing.map(missingFailure), ...failing];
  const excused = [
    ...source.missing.filter((input) => !isMissing(input)).map(missingFailure),
    ...source.failures.filter((failure) => !isFailing(failure)),
  ];
  // A template may also fail for the release's name or namespace.
  const isSure = missing.length > 0 || (failing.length > 0 && source.tool !== 'helm');
  // The chart is deployed, though badly, so it must not be judged as open input too.
  const chart = failures.length && source.directory && childPath(source.directory, 'Chart.yaml');
  return {
    ...source,
    failures,
    inputs: chart && repository.kind(chart) === 'file' ? [...source.inputs, chart] : source.inputs,
    gaps: [...source.gaps, ...excused.map((failure) => gapFor(failure, isPlugins))],
    isDoomed: isSure && (isInevitable?.(source.field.at('path')) ?? true),
  };
}

/** No unknown parameter went into the build that failed, or none could have mended it. */
function isIndependent({ kind, message }: Failure, { field, tool }: ArgoSource): boolean {
  if (isUnknown(message)) return false;
  const hasParameter = [...field.at(tool ?? 'path').leaves()].some(([, leaf]) => leaf.unknown);
  // What a `kustomize` block adds takes effect only after every resource is read.
  return !hasParameter || (tool === 'kustomize' && (kind === 'unreadable' || MISSING_BASE.test(message)));
}

const MISSING_BASE = / does not exist| has no kustomization\.yaml$/;

function gapFor({ kind, message, at }: Failure, isPlugins: boolean): Gap {
  const reason = kind === 'unreadable' ? `this file cannot be read as YAML: ${message}` : message;
  const remedy = isPlugins
    ? 'if a plugin discovers this source, name it in the source'
    : 'if Argo CD deploys this, show that it does: commit the cluster Secret, or give --values or --source';
  return { reason, remedy, at, hides: anything };
}

function missingFailure(input: MissingInput): Failure {
  if (input.is === 'ref') return buildFailure(`no source has the ref ${input.ref}`, input.at);
  return buildFailure(`there is no ${input.is} ${input.path ?? input.at.string()}`, input.at);
}
