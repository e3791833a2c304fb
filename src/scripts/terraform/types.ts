import { type Field, isMapping } from '../../model/field.ts';
import { isOpaque } from '../../model/unknown.ts';
import { mappingOf } from '../../model/write.ts';
import { evaluate } from './evaluate.ts';
import type { Scope } from './scope.ts';
import type { Expression } from './syntax.ts';
import { causeIn, isOpen, mapMembers, numberOf, openList, openMapping, setOf, truthOf } from './values.ts';

/** A variable's value as its `type` makes it: `"3"` is a number to `number`, and an object gets its optional attributes. */
export function converted(value: Field, type: Expression | undefined, scope: Scope): Field {
  if (!value.present) return value;
  if (type?.is === 'name') return primitive(value, type.name);
  if (type?.is !== 'call') return value;
  const [inner] = type.args;
  if (type.name === 'optional') return converted(value, inner, scope);
  if (isOpaque(value.value))
    return type.name === 'object' || type.name === 'map' ? openMapping(value) : openList(value);
  if (isOpen(value)) return value;
  if (type.name === 'object' && inner?.is === 'object' && isMapping(value.value)) {
    const attributes = inner.entries.map(([key, attribute]) => {
      const name = evaluate(key, scope).text() ?? '';
      const fallback = attribute.is === 'call' && attribute.name === 'optional' ? attribute.args[1] : undefined;
      const given = value.at(name).ifPresent() ?? (fallback ? evaluate(fallback, scope) : value.withValue(null));
      return [name, converted(given, attribute, scope)] as const;
    });
    return mappingOf(attributes, value.origin);
  }
  const members = mapMembers(value, (member) => converted(member, inner, scope));
  return type.name === 'set' && !causeIn(members) ? setOf(members.items(), value.origin) : members;
}

function primitive(value: Field, type: string): Field {
  const result =
    type === 'string'
      ? value.text()
      : type === 'number'
        ? numberOf(value)
        : type === 'bool'
          ? truthOf(value)
          : undefined;
  return result === undefined ? value : value.withValue(result);
}
