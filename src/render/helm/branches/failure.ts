/** Judges an error that stopped a template. */
import { isMapping } from '../../../model/field.ts';
import { originId } from '../../../model/origin.ts';
import type { TemplateError } from '../../gotemplate/errors.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import { type Block, nodesIn, type Place } from '../../gotemplate/syntax/tree.ts';
import type { Execution } from '../engine/execute.ts';
import { fileOfSource, parseFile } from '../engine/parse.ts';
import { explainTemplate } from '../errors/explain.ts';
import type { Release } from '../release/release.ts';
import { valuesBehind } from '../trace/values.ts';
import { encloses, type Fault } from './fault.ts';
import { BUILT_IN } from './samples.ts';
import { pathOf } from './solve.ts';

export function faultOfFailure(release: Release, { failed, marked }: Execution): Fault | undefined {
  if (!failed) return undefined;
  const { error } = failed;
  const followsLookup = marked.some(({ mark }) => mark === 'cluster');
  const places = [error.place, ...error.frames.map(({ place }) => place)].filter(
    ({ source }) => fileOfSource(release.chart, source)?.isPacked === false,
  );
  const explained = explainTemplate(release, failed);
  const sought = soughtBuiltIn(error);
  const rebinding = sought ? rebindingOf(places, release) : undefined;
  // Whoever has `tpl` run a value gives a text that is fit for it.
  const isInFile = fileOfSource(release.chart, error.place.source) !== undefined;
  const isOfChart = isInFile && (isMissingByName(error) || (error.kind === 'execution' && !followsLookup));
  const isUntraced = () => error.causes.length > 0 && !suspects().length;
  const place = rebinding?.place ?? places[0];
  const causes = [...error.causes, ...error.frames.flatMap(({ template }) => template ?? [])];
  const suspects = () => (rebinding ? [] : causes.flatMap((traced) => pathsBehind(release, traced)));
  return {
    is: rebinding ? 'dot' : isOfChart && !isUntraced() ? 'fails' : error.kind === 'limit' ? 'costly' : 'refused',
    id: originId(explained.at),
    cause: rebinding
      ? `${place === error.place ? 'this line' : 'what this line calls'} reads .${sought}, but inside \`${rebinding.block.is}\` the dot is not the chart's root`
      : explained.cause,
    mayPass: formWanted(error),
    lacksMap: explained.lacks === 'parent',
    suspects,
    places: () => places,
    locate: () => place && fileOfSource(release.chart, place.source)?.at(place),
  };
}

function formWanted({ kind, message, subject }: TemplateError): (form: unknown) => boolean {
  if (kind !== 'execution') return () => true;
  if (subject !== undefined || message.includes(' needs a map')) return isMapping;
  if (message.includes(' needs a list')) return Array.isArray;
  if (message.includes(' needs a string')) return (form) => typeof form === 'string';
  return (form) => typeof form === 'object' || !message.startsWith('range ');
}

/** A name that is worked out may come from a made-up value. */
const isMissingByName = ({ kind, subject, place: { source, start, end } }: TemplateError): boolean =>
  kind === 'undefined-template' && source.text.slice(start, end).includes(`"${subject}"`);

function pathsBehind(release: Release, traced: Traced) {
  const path = pathOf(traced);
  const paths = path ? [path] : valuesBehind(release, traced).map((value) => value.path);
  return paths.filter((each) => each.length && !each.some((key) => BUILT_IN.test(String(key))));
}

/** The built-in object that was looked for in one of the values. */
function soughtBuiltIn({ kind, subject, causes: [cause] }: TemplateError): string | undefined {
  if (kind !== 'execution' || !cause) return undefined;
  const isMissing = cause.is === 'entry' && (cause.value ?? null) === null && BUILT_IN.test(String(cause.key));
  if (isMissing) return cause.of.is === 'given' ? undefined : String(cause.key);
  const [key = ''] = subject?.split('.') ?? [];
  const isDot = cause.is !== 'entry' || !('keys' in cause.place) || cause.place.keys.join('.') !== subject;
  return BUILT_IN.test(key) && isDot ? key : undefined;
}

/** The innermost of the places that stands in a `with` or `range`, and uses its dot. */
function rebindingOf(places: readonly Place[], release: Release): { place: Place; block: Block } | undefined {
  for (const place of places) {
    const holds = (block: Block) =>
      block.is !== 'if' && block.place.start !== place.start && encloses({ ...block, otherwise: [] }, place);
    const usesDot = /[\s({]\.(?:[\s)}|-]|Values|Release|Chart|Capabilities|Template|Files)/.test(
      place.source.text.slice(place.start, place.end),
    );
    const block = usesDot ? blocksIn(place, release).findLast(holds) : undefined;
    if (block) return { place, block };
  }
  return undefined;
}

function blocksIn({ source }: Place, release: Release): Block[] {
  const file = fileOfSource(release.chart, source);
  const template = file && parseFile(file, release.helm);
  const bodies = template && 'defines' in template ? [template.body, ...template.defines.values()] : [];
  return [...nodesIn(bodies.flat())].filter((node) => 'body' in node);
}
