/** Changes to the copy that get a render past an error, so that the rest of the chart is still judged. */
import { cachePer, memoize } from '../../../base/collections.ts';
import { anything, type Gap } from '../../../model/rendered.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { type Chart, inRemoteChart, templatesOf } from '../chart/load.ts';
import type { Variant } from '../run/variant.ts';
import { definedBy, enclosing, includedBy, keywordOf, mentions, prints } from '../templates/actions.ts';
import type { HelmError } from './explain.ts';

const DEFINE = /\{\{-?\s*(?:define|block)\s+["`]([^"`\n]*)/g;
const INCLUDE = /\b(?:include|template)\s+["`]([^"`\\\n]*)["`]/g;

export interface Repair {
  readonly change: Variant;
  /** What is given up. */
  readonly effect: string;
  readonly hides?: Gap['hides'];
}

/** `earlier` are the errors that `variant` already gets past. */
export function repairFor(
  chart: Chart,
  variant: Variant,
  error: HelmError,
  earlier: readonly HelmError[],
): Repair | undefined {
  const { kind, file, helper } = error;
  const { withoutSchemas, stubs = new Map(), dropped = [] } = variant;
  const without = (what: string) => `chart ${chart.name} is rendered without ${what}`;
  const stubbing = (names: readonly string[], what: string): Repair => ({
    change: { stubs: new Map([...stubs, ...names.map((name) => [name, stubFor(chart, name)] as const)]) },
    effect: without(what),
    hides: inRemoteChart,
  });
  if (kind === 'schema' && !withoutSchemas) return { change: { withoutSchemas: true }, effect: without('its schema') };
  if (kind === 'undefined' && undefinedHelpers(chart).some((name) => !stubs.has(name)))
    return stubbing(undefinedHelpers(chart), 'the helpers of its dependencies');
  // A helper that has now broken two templates would break all that call it, so it is stubbed instead of dropping each.
  if (helper && !stubs.has(helper) && earlier.some((other) => other.helper === helper))
    return stubbing([helper], `its helper ${helper}`);
  if (!file || dropped.includes(file)) return undefined;
  return {
    change: { dropped: [...dropped, file] },
    effect: `${file.name} of chart ${chart.name} is left out`,
    hides: file.name.endsWith('NOTES.txt') ? undefined : mayBeWrittenBy(file.text),
  };
}

/** An action that starts a line and does not indent its output may write whole objects. */
const WRITES_OBJECTS =
  /^(?!.*\bn?indent\b) *\{\{-?\s*(?:include|template|tpl|toYaml|printf?|\$\w*\s*[|}-]|\.)|^kind:.*\{\{/m;

/** What a template could hold: if it spells out its kinds, only those. */
function mayBeWrittenBy(text: string): NonNullable<Gap['hides']> {
  const hides = text.includes('fluxcd.io') ? anything : inRemoteChart;
  const kinds = [...text.matchAll(/^kind: *["']?(\w+)/gm)].map(([, kind]) => kind);
  if (!kinds.length || kinds.includes('List') || WRITES_OBJECTS.test(text)) return hides;
  return (reference) => hides(reference) && (reference.kind === undefined || kinds.includes(reference.kind));
}

const undefinedHelpers = memoize((chart: Chart): readonly string[] => {
  const namesBy = (pattern: RegExp) =>
    new Set(templatesOf(chart).flatMap(({ text }) => [...text.matchAll(pattern)].flatMap(([, name]) => name ?? [])));
  const defined = namesBy(DEFINE);
  return [...namesBy(INCLUDE)].filter((name) => !defined.has(name));
});

const stubsOf = cachePer<Chart, string, string>();

/**
 * The body that replaces a helper: it prints nothing if the helper writes whole lines, and otherwise an unknown value.
 * It is never empty, since an empty body does not replace a definition.
 */
function stubFor(chart: Chart, name: string): string {
  return stubsOf(chart, name, () => (writesLines(chart, name) ? '{{ "" }}' : unknownValue('…')));
}

/** A place that includes a helper. */
interface Use {
  /** Its output is indented, or parsed. */
  readonly isBlock: boolean;
  readonly prints: boolean;
  readonly hasOwnLine: boolean;
  /** The helper that it stands in. */
  readonly wrapper: string | undefined;
}

function usesOf(chart: Chart, name: string): Use[] {
  return templatesOf(chart)
    .filter(({ text }) => text.includes(name))
    .flatMap(({ text, actions }) =>
      actions.flatMap((action, index) => {
        if (!includedBy(action).includes(name)) return [];
        const printer = keywordOf(action) === 'with' ? (actions[index + 1] ?? action) : action;
        const line = lineAt(text, action.start);
        const first = action.tokens.find(({ text }) => ['include', 'template', 'printf'].includes(text));
        const isArgument = includedBy(action)[0] !== name || first?.text === 'printf';
        return {
          isBlock: !isArgument && mentions(printer, 'indent', 'nindent', 'fromYaml', 'fromJson'),
          prints: prints(action),
          hasOwnLine: !isArgument && line.start === action.start && line.end <= action.end,
          wrapper: enclosing(action).map(definedBy).find(Boolean),
        };
      }),
    );
}

/**
 * Whether a helper writes whole lines of YAML, judged by how it is included. If another helper only passes its output
 * on, the uses of that one decide.
 */
function writesLines(chart: Chart, name: string, seen = new Set<string>()): boolean {
  if (seen.has(name)) return false;
  seen.add(name);
  const uses = usesOf(chart, name);
  const isWord = uses.some((use) => use.prints && !use.hasOwnLine && !use.isBlock);
  if (isWord && seen.size > 1) return false;
  return uses.some(({ isBlock, prints, hasOwnLine, wrapper }) => {
    if (isBlock || !prints || !hasOwnLine) return isBlock;
    return wrapper === undefined || (!isWord && writesLines(chart, wrapper, seen));
  });
}
