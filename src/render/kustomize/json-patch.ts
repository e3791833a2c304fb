import { isDeepStrictEqual } from 'node:util';
import { type Field, isMapping, typeName } from '../../model/field.ts';
import { keysInPointer, pointerTo } from '../../model/field-path.ts';
import type { Key, Path } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, removeIn, setIn } from '../../model/write.ts';
import { bounded, checkDepth } from './limits.ts';

/** Where a pointer leads: an entry, which need not exist, of a container that does. */
interface Slot {
  readonly parent: Field;
  readonly parentPath: Path;
  readonly token: string;
  refuse(cause: string): Error;
}

/**
 * RFC 6902 as kustomize and Argo CD apply it: `replace` of a missing key adds it, and an index may be negative.
 * `subject` names the document in messages. Throws a `Failure` at the operation that cannot be applied.
 */
export const applyJsonPatch = (document: Field, operations: readonly Field[], subject: string): Field =>
  operations.reduce((patched, operation) => applyOperation(patched, operation, subject), document);

function applyOperation(document: Field, operation: Field, subject: string): Field {
  const op = operation.at('op');
  const slotOf = (root: Field, member = 'path') => locate(root, operation, member, subject);
  const value = operation.at('value').value === undefined ? causedBy(operation, null) : operation.at('value');
  switch (op.value) {
    case 'add':
      return insert(document, slotOf(document), value);
    case 'replace':
      return operation.at('path').value === '' ? value : setIn(document, pathTo(slotOf(document)), value);
    case 'remove':
      return remove(document, slotOf(document));
    case 'move': {
      const from = slotOf(document, 'from');
      const rest = remove(document, from);
      return bounded(insert(rest, slotOf(rest), read(from)), operation);
    }
    case 'copy':
      return bounded(insert(document, slotOf(document), read(slotOf(document, 'from'))), operation);
    case 'test': {
      const slot = slotOf(document);
      if (isDeepStrictEqual(read(slot).value, value.value)) return document;
      throw slot.refuse('it has another value');
    }
    default:
      throw buildFailure('op must be add, remove, replace, move, copy or test', op);
  }
}

function locate(document: Field, operation: Field, member: string, subject: string): Slot {
  const pointer = operation.at(member);
  const verb = operation.at('op').text();
  const refuse = (cause: string) => buildFailure(`cannot ${verb} ${pointer.text()} in ${subject}: ${cause}`, pointer);
  const tokens = keysInPointer(pointer.string() ?? '');
  checkDepth(tokens, pointer);
  const token = tokens.pop();
  if (token === undefined) throw buildFailure(`this operation needs a ${member} that starts with /`, pointer);
  const parentPath: Key[] = [];
  let parent = document;
  for (const [depth, step] of tokens.entries()) {
    const key = Array.isArray(parent.value) ? indexIn(step, parent.value.length) : step;
    parent = parent.at(key ?? -1);
    if (!isMapping(parent.value) && !Array.isArray(parent.value)) {
      const place = pointerTo(tokens.slice(0, depth + 1));
      throw refuse(parent.value === undefined ? `there is no ${place}` : `${place} is ${typeName(parent.value)}`);
    }
    parentPath.push(key ?? -1);
  }
  return { parent, parentPath, token, refuse };
}

function indexIn(token: string, length: number): number | undefined {
  const index = /^[-+]?\d+$/.test(token) ? Number(token) : Number.NaN;
  return index >= -length && index < length ? (index + length) % length : undefined;
}

function keyOf({ parent, token, refuse }: Slot, room = 0): Key {
  if (!Array.isArray(parent.value)) return token;
  const { length } = parent.value;
  const index = room && token === '-' ? length : indexIn(token, length + room);
  if (index === undefined) throw refuse(`the list has ${length} ${length === 1 ? 'item' : 'items'}, counted from 0`);
  return index;
}

const pathTo = (slot: Slot): Path => [...slot.parentPath, keyOf(slot)];

function read(slot: Slot): Field {
  const field = slot.parent.at(keyOf(slot));
  return field.value === undefined ? causedBy(field, null) : field;
}

function insert(document: Field, slot: Slot, value: Field): Field {
  const { parent, parentPath } = slot;
  const key = keyOf(slot, 1);
  if (typeof key === 'string') return setIn(document, [...parentPath, key], value);
  return setIn(document, parentPath, listOf(parent.items().toSpliced(key, 0, value), parent));
}

function remove(document: Field, slot: Slot): Field {
  if (slot.parent.at(keyOf(slot)).value === undefined) throw slot.refuse('it is not there');
  return removeIn(document, pathTo(slot));
}
