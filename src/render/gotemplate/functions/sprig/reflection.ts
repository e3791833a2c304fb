import { fn, shallow } from '../../function.ts';
import { type GoFunction, typeNameOf } from '../../values.ts';
import { deepEqual, kindOf } from '../go/reflect.ts';

export const REFLECTION: Readonly<Record<string, GoFunction>> = {
  typeOf: shallow(fn(['any'], typeNameOf)),
  typeIs: shallow(fn(['string', 'any'], (name, value) => name === typeNameOf(value))),
  typeIsLike: shallow(fn(['string', 'any'], (name, value) => [name, `*${name}`].includes(typeNameOf(value)))),
  kindOf: shallow(fn(['any'], kindOf)),
  kindIs: shallow(fn(['string', 'any'], (kind, value) => kind === kindOf(value))),
  deepEqual: fn(['any', 'any'], (a, b, call) => deepEqual(a, b, call)),
};
