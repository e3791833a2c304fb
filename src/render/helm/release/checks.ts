/** What Helm refuses before it runs any template. */
import { isDnsSubdomain } from '../../../kube/names.ts';
import { MAX_RELEASE_NAME } from '../../../model/chart.ts';
import { buildFailure, type Failure, type Gap } from '../../../model/rendered.ts';
import { checkKubeVersion } from '../chart/validate.ts';
import type { ChartError } from '../errors/error.ts';
import { remedyIfGap } from '../errors/gaps.ts';
import { checkSchemas } from '../values/schema.ts';
import { kubeVersionOf } from './capabilities.ts';
import { notRendered } from './install.ts';
import type { Release } from './release.ts';

export interface Checked {
  readonly gaps: readonly Gap[];
  readonly failure?: Failure;
  readonly mayRender: boolean;
}

export async function checkRelease(release: Release, lacksDependency: boolean): Promise<Checked> {
  const { context, chart, request, name, enabled, effective, helm } = release;
  // Follows Helm's `ValidateReleaseName`.
  if (name.length > MAX_RELEASE_NAME || !isDnsSubdomain(name)) {
    const cause = `Helm refuses the release name ${name}: it takes at most ${MAX_RELEASE_NAME} lower-case letters, digits, dashes and dots`;
    return { gaps: [], failure: buildFailure(cause, request.at), mayRender: false };
  }
  const { complaint, unchecked } = request.skipSchema
    ? { unchecked: [] }
    : await checkSchemas(context, enabled, effective, helm);
  const gaps: Gap[] = [...unchecked];
  if (complaint) {
    const { cause, at, wantsValue } = complaint;
    const error: ChartError = {
      kind: 'schema',
      cause,
      at: at === effective ? request.at : at.origin,
      lacks: wantsValue ? 'value' : undefined,
    };
    const remedy = remedyIfGap(release, error, lacksDependency);
    if (!remedy) return { gaps: [], failure: buildFailure(error.cause, error.at), mayRender: false };
    gaps.push({ reason: `chart ${chart.name} is rendered without its schema: ${cause}`, ...remedy, at: error.at });
  }
  const version = kubeVersionOf(release);
  const cause = checkKubeVersion(chart, version.number);
  if (!cause) return { gaps, mayRender: true };
  const at = chart.metadata.at('kubeVersion').origin;
  return version.assumed
    ? {
        gaps: [notRendered(release, { cause, at }, { remedy: 'give the version with --kube-version' })],
        mayRender: false,
      }
    : { gaps: [], failure: buildFailure(cause, at), mayRender: false };
}
