import { isUnder } from '../../../base/path.ts';
import type { BranchFault } from '../../../model/chart.ts';
import type { Origin } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { type NamedFile, templatesOfRelease } from '../engine/templates.ts';
import { stubFor, undefinedHelpers } from '../errors/stubs.ts';
import { Release } from '../release/release.ts';
import type { Variant } from '../release/variant.ts';
import { loadSchemas } from '../values/schema.ts';
import { confirmed } from './confirm.ts';
import { Samples } from './samples.ts';
import { Search } from './search.ts';
import { Trials } from './trial.ts';
import { Verdicts } from './verdict.ts';

export interface Explored {
  readonly faults: readonly BranchFault[];
  readonly stoppedAt?: Origin | undefined;
}

/** Searches the chart in `directory` from its own defaults, whatever values `release` has. */
export async function explore({ context, request, chart, helm }: Release, directory: string): Promise<Explored> {
  const { at, mode } = request;
  const base = attempt(() => new Release(context, { chart: request.chart, at, mode, helm, values: [] }, chart));
  if (base instanceof Failure) return { faults: [] };
  const tools = { trials: new Trials(base, variantFor(base)), samples: new Samples(base) };
  const verdicts = new Verdicts(tools);
  const search = new Search(tools, (trial, fault) => verdicts.consider(trial, fault));
  const isOwn = ({ file: { place } }: NamedFile) => typeof place === 'string' && isUnder(place, directory);
  // A helper's branch is taken only once, which must not be where a digest hides what it writes.
  const digests = ({ file }: NamedFile) => Number(file.bytes.includes('sha256sum'));
  let stoppedAt: Origin | undefined;
  for (const template of templatesOfRelease(base)
    .files.filter(isOwn)
    .sort((a, b) => digests(a) - digests(b))) {
    search.template(template);
    stoppedAt = tools.trials.isSpent ? template.file.at() : tools.trials.stoppedAt;
    if (tools.trials.isSpent) break;
  }
  const faults = confirmed(tools, verdicts.cases, search.needs, await loadSchemas(context, base.members, helm));
  return { faults, stoppedAt };
}

function variantFor({ chart, members }: Release): Variant {
  const missing = members.some((member) => member.chart.missing.size) ? undefinedHelpers(chart) : [];
  return missing.length ? { stubs: new Map(missing.map((name) => [name, stubFor(chart, name)])) } : {};
}
