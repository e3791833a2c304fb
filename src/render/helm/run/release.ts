import { memoize } from '../../../base/collections.ts';
import { splice } from '../../../base/span.ts';
import type { Helm } from '../../../host/helm.ts';
import { type ChartCall, STAND_IN_RELEASE } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { ifKnown } from '../../../model/unknown.ts';
import type { RenderContext } from '../../context.ts';
import type { Token } from '../../gotemplate-old/lexer.ts';
import { type ChartFile, isPacked } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { effectiveValues, type Member, membersOf } from '../chart/members.ts';
import type { ChartRequest } from '../request.ts';
import { type Action, actionsIn, enclosing } from '../templates/actions.ts';
import { type CallSite, type CallSource, callsIn } from '../templates/calls.ts';
import { valuePathsIn } from '../templates/references.ts';
import { callsByFile, chartUses, hasWord, layoutVia, templatesIn } from '../templates/search.ts';
import { mergeLayers, overriding } from '../values/merge.ts';

export interface NumberedCall extends ChartCall {
  readonly id: number;
  readonly standIn: string;
  readonly source: CallSource | undefined;
}

/** A chart with its name, namespace and values: what all renders for one request have in common. */
export class Release {
  readonly context: RenderContext;
  readonly request: ChartRequest;
  readonly chart: Chart;
  readonly members: readonly Member[];
  readonly name: string;
  readonly namespace: string;
  /** The values of the request, merged into one mapping. */
  readonly values: Field;
  /** `values` merged over the charts' defaults, which is what the templates see. */
  readonly effective: Field;
  readonly calls: NumberedCall[] = [];
  /** For each file, the edits that pin its calls: they replace the clock, chance and `lookup` with stand-ins. */
  readonly pins = new Map<ChartFile, Token[]>();
  /** The values that hold such calls for `tpl` to run, with their `text` after pinning and as `written`. */
  readonly pinnedValues: { readonly path: Path; readonly text: string; readonly written: string }[] = [];
  readonly #valueTemplates: { readonly path: Path; readonly field: Field; readonly actions: Action[] }[];

  /** Throws a `Failure` if the values cannot be merged. */
  constructor(context: RenderContext, request: ChartRequest, chart: Chart) {
    this.context = context;
    this.request = request;
    this.chart = chart;
    this.members = membersOf(request.defaults ? { ...chart, defaults: request.defaults } : chart);
    this.name = ifKnown(request.release) ?? STAND_IN_RELEASE;
    this.namespace = ifKnown(request.namespace) ?? 'default';
    this.values = mergeLayers(request.values, request.at);
    this.effective = effectiveValues(this.members, this.values);
    this.#valueTemplates = templatesIn(this.effective.value, []).map(([path, text]) => {
      return { path, field: this.effective.at(...path), actions: actionsIn(text) };
    });
    this.#pinFiles();
    if (this.#valueTemplates.length && chartUses(chart, TPL)) this.#pinValues();
  }

  /** The actions in values, which `tpl` may run. */
  get valueActions(): Action[] {
    return this.#valueTemplates.flatMap(({ actions }) => actions);
  }

  /** Whether a word in an action matches, in a template or a value. */
  uses(word: RegExp): boolean {
    return chartUses(this.chart, word) || hasWord(this.valueActions, word);
  }

  /** `values`, with the pinned text in place of each value that holds calls, unless `values` changes that value. */
  pinned(values: Field): Field {
    if (!this.pinnedValues.length) return values;
    const effective = effectiveValues(this.members, values);
    const held = this.pinnedValues.filter(({ path, written }) => effective.at(...path).value === written);
    return overriding(
      values,
      effective,
      held.map(({ path, text }) => [path, text]),
    );
  }

  /** The template that Helm calls `source`. */
  find(source: string): { member: Member; file: ChartFile } | undefined {
    for (const member of this.members) {
      if (!source.startsWith(member.prefix)) continue;
      const file = filesByName(member.chart).get(source.slice(member.prefix.length));
      if (file) return { member, file };
    }
    return undefined;
  }

  /** The values that the conditions around an action read. */
  #selectors(action: Action, { scope }: Member): Origin[] {
    return enclosing(action)
      .flatMap(valuePathsIn)
      .map(({ path }) => this.valueAt(path, scope))
      .filter((field) => field.value !== undefined && !isPacked(field))
      .map((field) => field.origin);
  }

  /** What `.Values.a.b` is in the chart at `scope`. */
  valueAt(path: Path, scope: Path): Field {
    return (path[0] === 'global' && this.effective.at(...path).ifPresent()) || this.effective.at(...scope, ...path);
  }

  #pinFiles(): void {
    for (const member of this.members) {
      for (const [file, sites] of callsByFile(member.chart)) {
        if (this.pins.has(file)) continue;
        const edits = sites.flatMap((site) =>
          this.#number(site, {
            origin: file.at(site.token),
            packed: file.isPacked,
            selectedBy: this.#selectors(site.action, member),
            format: layoutVia(site, file),
          }),
        );
        this.pins.set(file, edits);
      }
    }
  }

  #pinValues(): void {
    for (const { path, field, actions } of this.#valueTemplates) {
      const written = field.string() ?? '';
      const edits = callsIn(actions).flatMap((site) =>
        this.#number(site, { origin: field.within(site.name), packed: false, format: site.format }),
      );
      if (edits.length) this.pinnedValues.push({ path, text: splice(written, edits), written });
    }
  }

  #number(site: CallSite, facts: Omit<ChartCall, 'name'>): Token[] {
    const id = this.calls.length;
    const name = site.token.text === 'now' ? 'now' : site.name;
    this.calls.push({ ...facts, id, name, standIn: site.name, source: site.source });
    return site.edits(id);
  }
}

/** What every run of Helm starts from: the release, and the program that renders it. */
export interface Setup {
  readonly release: Release;
  readonly helm: Helm;
}

const TPL = /\btpl\b/;

const filesByName = memoize((chart: Chart) => new Map(chart.files.map((file) => [file.name, file])));
