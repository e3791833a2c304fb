/** Helm's type `Values`, which both `.Values` and the dot itself have. */
import { toYaml } from '../../gotemplate/encoding/yaml.ts';
import { CallError, Declined } from '../../gotemplate/errors.ts';
import { fn, functionsOf, shallow } from '../../gotemplate/function.ts';
import { DICT, GoMap, type MapType, type Value, viewOf } from '../../gotemplate/values.ts';
import type { HelmMajor } from '../request.ts';

/** Follows a dotted path. */
export const lookUp = (values: Value, path: string): Value | undefined =>
  path
    .split('.')
    .reduce<Value | undefined>((map, key) => (map instanceof GoMap ? map.entries.get(key) : undefined), values);

const methods = functionsOf({
  AsMap: shallow(
    fn(['any'], (values) => ((values as GoMap).entries.size ? viewOf(values as GoMap, DICT) : new GoMap())),
  ),
  Table: shallow(
    fn(['any', 'string'], (values, path) => {
      const table = lookUp(values, path);
      if (!(table instanceof GoMap)) throw new CallError('there is no map at this path');
      return viewOf(table, (values as GoMap).type);
    }),
  ),
  PathValue: shallow(
    fn(['any', 'string'], (values, path) => {
      const value = path ? lookUp(values, path) : undefined;
      if (value === undefined || value instanceof GoMap) throw new CallError('there is no single value at this path');
      return value;
    }),
  ),
  YAML: fn(['any'], (values) => `${toYaml(values)}\n`),
  Encode: fn(['any', 'any'], () => {
    throw new Declined('the method Encode');
  }),
});

export const VALUES: Record<HelmMajor, MapType> = {
  3: { name: 'chartutil.Values', zero: null, methods },
  4: { name: 'common.Values', zero: null, methods },
};
