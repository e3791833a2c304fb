import type { Fault, FaultKind } from '../../kube/validation/faults.ts';
import type { TypedField } from '../../kube/validation/typed-field.ts';
import type { Field } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import type { Level } from '../../model/level.ts';
import { fileOf, type Path } from '../../model/origin.ts';
import type { Fix, Report } from '../../model/rule.ts';
import { versionOf } from '../../model/version.ts';
import type { World } from '../../model/world.ts';
import { helmHookOf } from '../../tools/helm/hooks.ts';
import { blockedByRefusalOf } from '../schema/applied.ts';
import { isOpenChart } from '../submitted.ts';
import { awaitsValue, lacksValues } from './chart-values.ts';
import { isInBaselines, type Refusal } from './refusals.ts';

const OTHER_END: Partial<Record<FaultKind, string>> = {
  restartWithPolicy: 'the policy',
  selectorMismatch: "the pod's labels",
  podsNotSelected: "the pod's labels",
  repeatedContainer: 'the first of that name',
  repeated: 'the first',
  twoValues: 'its other source',
  requestAboveLimit: 'the limit',
  noImage: 'the container that the patch may be meant for',
};

/** The report of a fault whose kind is one of `Kind`. */
export function refusalReport<Kind extends FaultKind>(
  world: World,
  refusal: Refusal,
  level = levelOf(world, refusal),
): Report<Kind | 'misnamed'> {
  const { unit, object, misnamed } = refusal;
  const verdict = {
    unit,
    object,
    level,
    blocks: level === 'error' ? blockedByRefusalOf(refusal) : undefined,
  };
  if (!misnamed?.meant) return { ...verdict, ...aboutFault<Kind>(refusal) };
  // What is lacking because a field is misspelt or misplaced is reported at that field.
  const subject = object.at(...misnamed.path);
  const data = {
    object: object.shortTitle,
    kind: object.kind,
    written: dotted(misnamed.path),
    meant: dotted(misnamed.meant.path),
  };
  return { ...verdict, message: 'misnamed', data, at: subject.keyOrigin, subject };
}

/** What `printf` writes for a value that is missing. */
const PRINTED_NIL = '%!s(<nil>)';

function aboutFault<Kind extends FaultKind>(refusal: Refusal): Report<Kind> {
  const { object, fault } = refusal;
  const { kind, field, detail, limit, until, onCreate } = fault;
  const value = field.text() ?? '';
  const other = kind === 'noImage' ? containerMeantBy(field) : fault.other?.ifPresent();
  const renames = field.path.join() === 'metadata,name' ? (object.provenance.renames ?? []) : [];
  return {
    message: kind as Kind,
    data: {
      object: object.shortTitle.trim(),
      kind: object.kind,
      name: nameOf(field.path),
      holder: nameOf(field.path.slice(0, -1)),
      key: String(field.key),
      value,
      type: typeof field.value,
      empty: field.value !== undefined,
      templated: field.origin.kind === 'template',
      patched: other !== undefined,
      other: other?.text(),
      detail: detail ?? '',
      advice: fault.advice,
      limit,
      length: value.length,
      excess: value.length - (limit ?? 0),
      octal: kind === 'fileMode' ? octalOf(field) : undefined,
      until,
      onCreate,
      onDelete: isDeleteHook(refusal),
      // Before 1.34 the pod template of a StatefulSet is checked only when a pod is made from it.
      ofPods: object.kind === 'StatefulSet' && /^spec,(template,spec|volumeClaimTemplates)/.test(field.path.join()),
    },
    at: placeOf(fault),
    subject: field,
    related: [
      { at: other, label: OTHER_END[kind] ?? 'because of this' },
      ...renames.map(({ at, by }) => ({ at, label: `adds a ${by}` })),
    ],
    fix: fixOf(fault),
    // The chart's user may be meant to give the value, and a helper spreads its absence over every name and label.
    ...(value.includes(PRINTED_NIL) && {
      doubts: { 'default-values': 'warning' },
      cause: { key: `nil in ${refusal.unit?.label}` },
    }),
  };
}

/** The last two keys, such as `ports.nodePort`. Without indexes, one base gives one message under every overlay. */
const nameOf = (path: Path): string =>
  path
    .filter((key) => typeof key === 'string')
    .slice(-2)
    .join('.');

function placeOf({ kind, field }: Fault): Report['at'] {
  const isBlock = typeof field.value === 'object' && field.value !== null;
  return isBlock || kind === 'keyFormat' || kind === 'notJson' ? field.keyOrigin : field;
}

/** A patch that misnames a container adds another. Gives the name of the only container that it did not write. */
function containerMeantBy(image: TypedField): Field | undefined {
  const sourceOf = ({ origin }: Field) => `${fileOf(origin)} ${'document' in origin ? origin.document : ''}`;
  const container = image.parent;
  if (!container || container.origin.kind === 'template') return undefined;
  const others = container.parent?.items().filter((each) => sourceOf(each) !== sourceOf(container)) ?? [];
  return others.length === 1 ? others[0]?.as<{ name: string }>().at('name') : undefined;
}

const octalOf = ({ value }: Field): number | undefined =>
  /^[0-7]{3}$/.test(String(value)) ? Number.parseInt(String(value), 8) : undefined;

function fixOf({ kind, field }: Fault): Fix | undefined {
  if (kind === 'notString') return { safe: true, edits: [{ quote: field }] };
  if (kind === 'pasted') return { safe: true, edits: [{ remove: field }] };
  // In decimal, because JSON and YAML 1.2 do not read a leading zero as octal.
  const mode = kind === 'fileMode' ? octalOf(field) : undefined;
  return mode ? { safe: true, edits: [{ set: field, to: mode }] } : undefined;
}

function levelOf(world: World, refusal: Refusal): Level {
  const { unit, fault } = refusal;
  if (unit && isOpenChart(unit) && awaitsValue(world, fault)) return isInBaselines(refusal) ? 'warning' : 'note';
  if (unit && lacksValues(unit) && !isInBaselines(refusal)) return 'warning';
  const mayPass =
    fault.onCreate || isDeleteHook(refusal) || (fault.until && versionOf('kube', world.givenVersions).assumed);
  return mayPass ? 'warning' : 'error';
}

/** It is made only when its release is deleted, so no install or upgrade meets the fault. */
const isDeleteHook = ({ unit, object }: Refusal): boolean =>
  unit?.treatment(object).role === 'hook' &&
  (helmHookOf(object)?.events.every((event) => event.endsWith('-delete')) ?? false);
