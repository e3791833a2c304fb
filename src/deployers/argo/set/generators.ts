import { nearest } from '../../../base/spelling.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { atLeast } from '../../../model/version.ts';
import { removeIn, setIn } from '../../../model/write.ts';
import { isOpen, OPEN, STRINGS } from '../../../render/gotemplate/data.ts';
import { clusters } from './clusters.ts';
import { type Child, checkCount, matrix, merge } from './combinations.ts';
import { withoutNulls } from './dialect.ts';
import { type Expansion, type Generator, unseen } from './expansion.ts';
import { git } from './git.ts';
import { list } from './list.ts';
import { doubted, flattened, isEmpty, type Parameters, parameters, scopesOf } from './parameters.ts';
import { checkSelector, selects } from './selector.ts';
import { withValues } from './values.ts';

const SIMPLE = new Map<string, Generator>(Object.entries({ list, git, clusters }));
const COMBINING = new Map(Object.entries({ matrix, merge }));
const SERVICES = ['pullRequest', 'scmProvider', 'plugin', 'clusterDecisionResource'];
const NAMES = [...SIMPLE.keys(), ...COMBINING.keys(), ...SERVICES];

/** On the list that `flatList` gives, whose Go type is not that of a list from JSON. */
const FLAT_LIST = Symbol('flat list');

/** Where a generator stands among matrices and merges. */
interface Nesting {
  /** How many are around it. */
  readonly depth: number;
  /** The set of each matrix that has it in its second generator, outermost first. */
  readonly outer: readonly Parameters[];
  /** Those of `outer` that render its selector: a matrix reads that of its own child as it is written. */
  readonly aroundSelector: readonly Parameters[];
}

const AT_THE_TOP: Nesting = { depth: 0, outer: [], aroundSelector: [] };

/** The names of the generators in one item of `generators`. There is nearly always one. Without any, the key that was meant as one. */
export function generatorsIn(item: Field): string[] {
  const keys = item.entries().flatMap(([key, settings]) => (key !== 'selector' && settings.present ? key : []));
  const known = keys.filter((key) => NAMES.includes(key));
  return known.length ? known : keys.slice(0, 1);
}

/** Runs the generator `name` of `item`. Follows `Transform` of Argo CD. Throws a `Failure`. */
export function generate(expansion: Expansion, item: Field, name: string, nesting = AT_THE_TOP): Parameters[] {
  const sets = (COMBINING.has(name) ? combining : simple)(expansion, item, name, nesting);
  checkCount(sets.length, item.at(name));
  if (!item.at('selector').present || (nesting.depth > 1 && !expansion.appliesNestedSelectors)) return sets;
  const selector = interpolated(expansion, item.at('selector'), nesting.aroundSelector);
  checkSelector(selector);
  return sets.flatMap((set) => {
    const answer = selects(selector, labelsOf(expansion, set.values));
    return answer === 'no' ? [] : [doubted(set, answer === 'maybe')];
  });
}

/** Follows `flattenParameters`, which looks only into lists from JSON, and before 3.4 not into a map of strings. */
function labelsOf({ version }: Expansion, values: Mapping): Mapping {
  const isLeaf = (part: object) =>
    FLAT_LIST in part || (STRINGS in part && (Array.isArray(part) || !atLeast(version, '3.4')));
  return { ...flattened(values, isLeaf), ...(isOpen(values) && { [OPEN]: true }) };
}

const interpolated = ({ interpolator }: Expansion, field: Field, outer: readonly Parameters[]): Field =>
  scopesOf(outer).reduce((part, scope) => interpolator.tree(part, scope), field);

function combining(expansion: Expansion, item: Field, name: string, { depth, outer }: Nesting): Parameters[] {
  const settings = item.at(name);
  if (depth > 1)
    throw buildFailure(`this ${name} is nested in two others, and only one is allowed`, settings.keyOrigin);
  const child: Child = (inner, first) => {
    const [only, another] = generatorsIn(inner);
    if (!only) throw buildFailure(`this item of a ${name} has no generator, or one without settings`, inner);
    if (another)
      throw buildFailure(`each generator of a ${name} needs an item of its own`, inner.at(another).keyOrigin);
    const sets = first && (first.placeholder || !isEmpty(first.values)) ? [...outer, first] : outer;
    return generate(expansion, inner, only, { depth: depth + 1, outer: sets, aroundSelector: outer });
  };
  return COMBINING.get(name)?.(expansion, settings, child) ?? [];
}

function simple(expansion: Expansion, item: Field, name: string, { outer }: Nesting): Parameters[] {
  const written = item.at(name);
  const own = removeIn(removeIn(written, ['values']), ['template']);
  const elements = own.at('elements');
  const copied = outer.length && elements.present ? setIn(own, ['elements'], withoutNulls(elements)) : own;
  const settings = interpolated(expansion, copied, outer);
  const sets = SIMPLE.get(name)?.(expansion, settings) ?? [fromService(expansion, item, name)];
  const valued = name === 'list' ? sets : sets.map((set) => withValues(expansion, set, written.at('values'), outer));
  const isFlat = settings.at('flatList').value === true && atLeast(expansion.version, '2.14');
  return isFlat ? [asOneList(valued)] : valued;
}

/** A name that is like none of today's may be that of a later release's generator. */
function fromService(expansion: Expansion, item: Field, name: string): Parameters {
  const at = item.at(name).keyOrigin;
  if (!SERVICES.includes(name) && !isUnknown(name)) {
    const meant = nearest(name, NAMES);
    const [bare] = item.entries().find(([key]) => NAMES.includes(key)) ?? [];
    if (bare) throw buildFailure(`${name} stands beside ${bare}, which is left without settings; indent it`, at);
    if (meant)
      throw buildFailure(`Argo CD has no generator ${name}; the nearest is ${meant}`, at, {
        written: name,
        meant,
        mayDelete: true,
      });
    if (!atLeast(expansion.version, '3.6') && !expansion.version.assumed)
      throw buildFailure(`Argo CD ${expansion.version.number} has no generator ${name}`, at);
  }
  const reason = SERVICES.includes(name)
    ? `the ${name} generator asks a service for its parameters`
    : `the ${name} generator is not known`;
  return unseen(expansion, {
    reason,
    remedy: 'none offline; the template is judged once, with unknown parameters',
    at,
  });
}

const asOneList = (sets: readonly Parameters[]): Parameters =>
  doubted(
    parameters({
      clusters: Object.assign(
        sets.map(({ values }) => values),
        { [FLAT_LIST]: true },
      ),
    }),
    sets.some((set) => set.placeholder),
  );
