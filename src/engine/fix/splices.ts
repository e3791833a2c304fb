/** Turns a rule's edits to fields into splices of files, or refuses. */

import { isDeepStrictEqual } from 'node:util';
import { groupBy, memoize } from '../../base/collections.ts';
import { byPosition, overlaps, type TextEdit } from '../../base/span.ts';
import type { Field } from '../../model/field.ts';
import { type Origin, rootOf } from '../../model/origin.ts';
import type { Edit, Fix } from '../../model/rule.ts';
import { lineAround } from '../../yaml/lines.ts';
import { indexInContainer, type LocatedNode, type YamlText } from '../../yaml/locate.ts';
import { kindOf, scalarText, spanOf, valuesAt } from '../../yaml/nodes.ts';
import { type Region, regionOf, spanInFile } from '../../yaml/region.ts';
import { addEntries, innerSpan, isNull, isShared, removeEntries, replaceValue } from '../../yaml/splice.ts';
import type { Locator, Place } from '../locator.ts';
import type { Project } from '../project.ts';
import { locateInTemplate, outOfCondition, templateAsYaml } from './template-text.ts';

export interface Splice extends TextEdit {
  readonly file: string;
}

/** An edit with the text that it is about. */
interface Target {
  readonly edit: Edit;
  readonly place: Place;
  /** The whole file. */
  readonly source: string;
  readonly node: { readonly region: Region; readonly located: LocatedNode } | undefined;
}

/** The splices for one fault, given the fix of each unit that has it. None unless they all agree. */
export async function planFix(
  fixes: readonly (Fix | undefined)[],
  locator: Locator,
  project: Project,
): Promise<Splice[]> {
  if (!fixes.every((fix) => fix !== undefined) || fixes.some(({ edits }) => edits.some(isComputed))) return [];
  const plan = async ({ edits }: Fix) => splicesOf(await Promise.all(edits.map((edit) => targetOf(edit, locator))));
  const [first = [], ...others] = await Promise.all(fixes.map(plan));
  const isEditable = ({ file }: Splice) => project.isOwn(file) && !isEncrypted(locator.yaml(file));
  return first.every(isEditable) && others.every((other) => isDeepStrictEqual(other, first)) ? first : [];
}

function isComputed(edit: Edit): boolean {
  const root = rootOf(originOfEdit(edit));
  return root.kind === 'text' && root.computed === true;
}

/** A SOPS file must not be edited at all, because its checksum also covers the values that are not encrypted. */
const isEncrypted = memoize(({ text }: YamlText) => /^sops:|"sops":\s*\{/m.test(text));

const templateRegion = memoize((yaml: YamlText) => regionOf(templateAsYaml(yaml.text)));

async function targetOf(edit: Edit, locator: Locator): Promise<Target> {
  const origin = originOfEdit(edit);
  const place = await locator.place(origin);
  const target = { edit, place, source: locator.text(place.file) };
  const host = origin.kind === 'key' ? origin.host : origin;
  if (host.kind !== 'template') return { ...target, node: place.node };
  // A field that the template takes from the values is left alone.
  if (!place.templated) return { ...target, node: undefined };
  const region = templateRegion(locator.yaml(place.file));
  const located = locateInTemplate(region.yaml, place.start, host.path);
  return { ...target, node: located && { region, located } };
}

function originOfEdit(edit: Edit): Origin {
  if ('replace' in edit) return edit.replace;
  if ('after' in edit) return edit.after;
  return ('set' in edit ? edit.set : 'remove' in edit ? edit.remove : edit.quote).origin;
}

function splicesOf(targets: readonly Target[]): Splice[] {
  // Entries that are added to one collection, or removed from one, are written together.
  const groups = groupBy(targets, (target) => {
    const located = target.node?.located;
    if ('remove' in target.edit) return located?.container?.items ?? target;
    return 'set' in target.edit && located?.missing.length ? located.value : target;
  });
  const planned = [...groups.values()].map((group) => {
    const [{ place, source, node }] = group;
    const edits = isShared(node?.located) ? undefined : textEditsOf(group);
    const toFile = node?.region.toFile ?? ((offset: number) => offset);
    const lineEnd = (source.includes('\r\n') ? '\r\n' : '\n') + (node?.region.indent ?? '');
    return edits?.map(({ start, end, text }) => {
      return { file: place.file, start: toFile(start), end: toFile(end), text: text.replaceAll('\n', lineEnd) };
    });
  });
  if (!planned.every((splices) => splices !== undefined)) return [];
  const splices = planned.flat().sort(byPosition);
  return splices.some((splice, index) => splices.slice(0, index).some((earlier) => overlap(earlier, splice)))
    ? []
    : splices;
}

export const overlap = (a: Splice, b: Splice): boolean => a.file === b.file && overlaps(a, b);

function textEditsOf(group: readonly [Target, ...Target[]]): TextEdit[] | undefined {
  const [target] = group;
  const { edit, node } = target;
  if ('replace' in edit || 'after' in edit) return rewrite(target, edit);
  if (!node) return undefined;
  const { located } = node;
  const { text } = node.region.yaml;
  if ('remove' in edit) {
    const indexes = group.map((each) =>
      'remove' in each.edit && isWritten(each, each.edit.remove) ? indexInContainer(each.node?.located) : -1,
    );
    if (!located.parent || indexes.includes(-1)) return undefined;
    if (!needsWholeEntryRemoved(target)) return removeEntries(text, located.parent, indexes);
    return located.parent.parent && removeEntries(text, located.parent.parent, [indexInContainer(located.parent)]);
  }
  if ('quote' in edit) {
    const span = isWritten(target, edit.quote) ? innerSpan(located.value) : undefined;
    return span && [{ ...span, text: JSON.stringify(text.slice(span.start, span.end)) }];
  }
  if (!located.missing.length) return isWritten(target, edit.set) ? replaceValue(text, located, edit.to) : undefined;
  // The field has a value that this text does not hold, so something else sets it and adding it here may not help.
  if (group.some((each) => 'set' in each.edit && each.edit.set.present)) return undefined;
  const additions = addEntries(
    text,
    located,
    group.map((each) => [each.node?.located.missing ?? [], 'to' in each.edit ? each.edit.to : undefined]),
  );
  return additions && target.place.templated ? outOfCondition(target.source, located, additions) : additions;
}

/**
 * An entry of a kustomization's `replicas`, or an operation of a JSON patch, exists only to set its value. With just
 * the value removed, it would set the field to zero or null.
 */
function needsWholeEntryRemoved({ place: { path }, node }: Target): boolean {
  const entry = node?.located.container;
  return path.at(-1) === 'count'
    ? path.at(-3) === 'replicas'
    : path.at(-1) === 'value' && valuesAt(entry, 'op').length > 0;
}

function rewrite({ place, source, node }: Target, edit: Extract<Edit, { text: string }>): TextEdit[] | undefined {
  const origin = originOfEdit(edit);
  let span = origin.kind === 'text' || (origin.kind === 'within' && !node) ? place : undefined;
  if (origin.kind === 'within' && source.slice(place.start, place.end) !== origin.text) return undefined;
  const inner =
    node && !node.located.missing.length
      ? innerSpan(origin.kind === 'key' ? node.located.key : node.located.value)
      : undefined;
  span = inner ? { ...place, ...inner } : span;
  if (span && 'was' in edit && source.slice(span.start, span.end) !== edit.was) return undefined;
  if (origin.kind === 'key' && valuesAt(node?.located.container, edit.text).length) return undefined;
  return span && [{ start: 'after' in edit ? span.end : span.start, end: span.end, text: edit.text }];
}

/** Whether the text at the target is the field's own value, and not a variable, an expression or what caused it. */
function isWritten({ node, source }: Target, field: Field): boolean {
  const span = spanOf(node?.located.value);
  if (!node || !span || node.located.missing.length) return false;
  const { value } = node.located;
  const { start, end } = spanInFile(node.region, span);
  const text = scalarText(value);
  const written = source.slice(start, text === undefined ? end : lineAround(source, end).end);
  if (/\$\{|\{\{/.test(written.replace(/\s#.*/g, ''))) return false;
  if (!field.present) return isNull(value);
  if (typeof field.value === 'object') return kindOf(value) === 'mapping' || kindOf(value) === 'sequence';
  if (text === undefined) return false;
  return typeof field.value === 'string'
    ? text === field.value
    : /^([-+.\d].*|true|false|y|n|yes|no|on|off)$/i.test(text);
}
