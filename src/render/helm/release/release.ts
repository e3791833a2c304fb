import { memoize } from '../../../base/collections.ts';
import { STAND_IN_RELEASE } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import { ifKnown } from '../../../model/unknown.ts';
import { versionOf } from '../../../model/version.ts';
import type { RenderContext } from '../../context.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { type Member, membersOf } from '../chart/members.ts';
import { type ChartRequest, type HelmMajor, majorOf } from '../request.ts';
import { layersReadBy, mergeLayers } from '../values/merge.ts';
import { resolveValues } from '../values/resolve.ts';

/** A template, in one use of its chart. */
export interface MemberFile {
  readonly member: Member;
  readonly file: ChartFile;
}

interface Change {
  readonly from: Release;
  readonly values: Field;
  /** If the caller has merged them itself, the same subcharts stay enabled. */
  readonly effective?: Field;
}

/** A chart with its name, namespace and values. */
export class Release {
  readonly context: RenderContext;
  readonly request: ChartRequest;
  readonly chart: Chart;
  readonly helm: HelmMajor;
  readonly name: string;
  readonly namespace: string;
  /** The chart and each use of a subchart. */
  readonly members: readonly Member[];
  /** Those that the values do not switch off. */
  readonly enabled: readonly Member[];
  /** The values of the request, merged into one mapping. */
  readonly values: Field;
  /** `values` merged over the charts' defaults, which is what the templates see. */
  readonly effective: Field;
  readonly #withDefaults: Chart;

  /** Throws a `Failure` if the values cannot be merged. */
  constructor(context: RenderContext, request: ChartRequest, chart: Chart, changed?: Change) {
    this.context = context;
    this.request = request;
    this.chart = chart;
    this.helm = request.helm ?? majorOf(versionOf('helm', context.versions));
    this.name = ifKnown(request.release) ?? STAND_IN_RELEASE;
    this.namespace = ifKnown(request.namespace) ?? 'default';
    this.#withDefaults = changed
      ? changed.from.#withDefaults
      : request.defaults
        ? { ...chart, defaults: request.defaults }
        : chart;
    this.members = membersOf(this.#withDefaults);
    this.values = changed?.values ?? mergeLayers(layersReadBy(this.helm, request.values), request.at);
    const { enabled, effective } = changed?.effective
      ? { enabled: changed.from.enabled, effective: changed.effective }
      : resolveValues(this.#withDefaults, this.values, this.helm);
    this.enabled = enabled;
    this.effective = effective;
  }

  /** The same release with these in place of `values`. Throws a `Failure` if they cannot be merged. */
  withValues(values: Field | undefined): Release {
    return values ? new Release(this.context, this.request, this.chart, { from: this, values }) : this;
  }

  /** The template that Helm calls `source`. */
  find(source: string): MemberFile | undefined {
    for (const member of this.members) {
      if (!source.startsWith(member.prefix)) continue;
      const file = filesByName(member.chart).get(source.slice(member.prefix.length));
      if (file) return { member, file };
    }
    return undefined;
  }
}

const filesByName = memoize((chart: Chart) => new Map(chart.files.map((file) => [file.name, file])));
