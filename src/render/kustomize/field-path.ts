/** The paths of replacements: `spec.containers.[name=app].env.0.value`. */
import { Field, isMapping, typeName } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, mappingOf, setIn } from '../../model/write.ts';
import { Declined } from './declined.ts';
import { type Change, mapItems, splitPath } from './field-specs.ts';
import { checkDepth } from './limits.ts';
import { patternTest } from './pattern.ts';

const INDEX = /^\d+$/;
const FILTER = /^\[([^=]*)=(.*)\]$/s;

/** Splits a path at the dots that are not inside brackets. Follows kyaml's `SmarterPathSplitter`. */
function segmentsOf(path: Field): string[] {
  const segments: string[] = [];
  let open: string | undefined;
  for (const part of splitPath(path.text() ?? '', '.')) {
    const segment = open === undefined ? part : `${open}.${part}`;
    const wasOpen = open !== undefined;
    open = segment.startsWith('[') && !segment.endsWith(']') ? segment : undefined;
    if (open === undefined) segments.push(wasOpen && !segment.includes('=') ? segment.slice(1, -1) : segment);
  }
  if (open !== undefined) throw new Declined('a path with an unclosed bracket', path);
  checkDepth(segments, path);
  return segments;
}

/** The field that a source's path names. */
export function readPath(root: Field, path: Field): Field {
  return segmentsOf(path).reduce((field, segment) => {
    const [, key, value] = FILTER.exec(segment) ?? [];
    if (key !== undefined) {
      return field.items().find((item) => (key ? item.at(key) : item).text() === value) ?? causedBy(field, undefined);
    }
    return field.at(segment === '-' ? field.items().length - 1 : INDEX.test(segment) ? Number(segment) : segment);
  }, root);
}

/**
 * Changes each field that a target's path names. With `create`, what is missing on the way is made. Follows kyaml's
 * `PathMatcher`.
 */
export function changePath(root: Field, path: Field, create: boolean, change: Change): Field {
  const segments = segmentsOf(path);

  function visit(field: Field, depth: number): Field {
    const segment = segments[depth];
    if (segment === undefined) return change(field);
    const next: Change = (child) => visit(child, depth + 1);
    const inList = segment === '*' || INDEX.test(segment) || FILTER.test(segment);
    const container = containerFor(field, inList, path);
    if (segment === '*') return mapItems(container, next);
    if (FILTER.test(segment)) return visitMatches(container, segment, next);
    const key = inList ? Number(segment) : segment;
    const child = container.at(key);
    if (child.value !== undefined || (create && (!inList || key === container.items().length))) {
      return setIn(container, [key], next(child));
    }
    if (inList) throw buildFailure(`the list has no item ${segment}`, path);
    return field;
  }

  /** In a target, the value of a filter is a pattern that may match anywhere. */
  function visitMatches(list: Field, segment: string, next: Change): Field {
    const [, key = '', pattern = ''] = FILTER.exec(segment) ?? [];
    const test = patternTest(pattern, path, (body) => body);
    const matches = (item: Field) => {
      const text = (key ? item.at(key) : item).text();
      return text !== undefined && test(text);
    };
    if (!create || list.items().some(matches)) return mapItems(list, (item) => (matches(item) ? next(item) : item));
    const value = new Field(pattern, path.origin);
    return listOf([...list.items(), next(key ? mappingOf([[key, value]], path) : value)], list);
  }

  return visit(root, 0);
}

/** `field` if it is the list or mapping that a segment needs, or an empty one if it is absent. */
function containerFor(field: Field, isList: boolean, path: Field): Field {
  if (field.value === undefined) return causedBy(path, isList ? [] : {});
  if (field.value === null || typeof field.value !== 'object')
    throw new Declined('a replacement inside a scalar', path);
  if (isList !== isMapping(field.value)) return field;
  throw buildFailure(
    `this path expects ${isList ? 'a list' : 'a mapping'} where there is ${typeName(field.value)}`,
    path,
  );
}
