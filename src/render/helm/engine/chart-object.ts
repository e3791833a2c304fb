/** `.Chart`, which is a struct in Helm 3 and a map in Helm 4. */
import type { Mapping } from '../../../model/field.ts';
import { fromData, STRINGS } from '../../gotemplate/data.ts';
import { GoMap, isTrue, LIST, Slice, STRING_LIST, STRING_MAP, Struct, type Value } from '../../gotemplate/values.ts';
import { keptDependencies, keyOfDependency, keyOfMember, type Member } from '../chart/members.ts';
import { METADATA, type Shape, type StructShape } from '../chart/metadata.ts';
import type { HelmMajor } from '../request.ts';
import { importsOf } from '../values/import-values.ts';

export type VersionOf = (member: Member, key: 'version' | 'appVersion', written: string) => string;

export function chartObject(
  member: Member,
  enabled: ReadonlySet<Member>,
  helm: HelmMajor,
  versionOf?: VersionOf,
): Value {
  const fields = () => fieldsOf(metadataOf(member, enabled, versionOf), METADATA, helm).set('IsRoot', !member.parent);
  if (helm === 4) return new GoMap(fields);
  return new Struct(
    { name: 'struct { chart.Metadata; IsRoot bool }', toJson: jsonOf(METADATA) },
    Object.fromEntries(fields()),
  );
}

/** `Chart.yaml` as `ProcessDependencies` leaves it. */
function metadataOf(member: Member, enabled: ReadonlySet<Member>, versionOf: VersionOf | undefined): Mapping {
  const { metadata } = member.chart;
  const version = (key: 'version' | 'appVersion') => {
    const written = metadata.at(key).string() ?? '';
    return versionOf?.(member, key, written) ?? written;
  };
  const dependencies = keptDependencies(member, enabled).map((entry) => {
    const imports = importsOf(entry).map((paths) => ({ ...paths, [STRINGS]: true }));
    return {
      ...(entry.value as Mapping),
      ...(member.followsDependencies && { name: keyOfDependency(entry), enabled: true }),
      'import-values': imports.length ? imports : undefined,
    };
  });
  return {
    ...(metadata.value as Mapping),
    name: keyOfMember(member),
    apiVersion: metadata.at('apiVersion').string() || 'v1',
    version: version('version'),
    appVersion: version('appVersion'),
    dependencies: dependencies.length ? dependencies : undefined,
  };
}

function fieldsOf(data: Mapping | null, { fields }: StructShape, helm: HelmMajor): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const [key, name, shape] of fields) values.set(name, convert(data?.[key], shape, helm));
  return values;
}

/** Helm 4's `structToMap` makes a map of each struct, and a list that is never nil of each slice. */
function convert(data: unknown, shape: Shape, helm: HelmMajor): Value {
  if (shape === 'any') return fromData(data);
  if (shape === 'boolean') return data === true;
  if (shape === 'line' || shape === 'string') return typeof data === 'string' ? data : '';
  if (shape === 'strings by key') {
    const entries = Object.entries(data ?? {}).map(([key, text]) => [key, convert(text, 'string', helm)] as const);
    return new GoMap(data ? new Map(entries) : null, STRING_MAP);
  }
  if ('struct' in shape) {
    const fields = () => fieldsOf(data as Mapping | null, shape, helm);
    if (helm === 4) return new GoMap(fields);
    const type = { name: `*chart.${shape.struct}`, isPointer: true, toJson: jsonOf(shape) };
    return new Struct(type, Object.fromEntries(fields()));
  }
  const { list } = shape;
  const items = Array.isArray(data) ? data.map((item) => convert(item, list, helm)) : null;
  if (helm === 4) return new Slice(items ?? []);
  if (typeof list === 'object' && 'struct' in list) return new Slice(items, { name: `[]*chart.${list.struct}` });
  return new Slice(items, list === 'any' ? LIST : STRING_LIST);
}

/** Every field is `omitempty`, except a dependency's name and repository. */
const jsonOf =
  (shape: StructShape) =>
  ({ type, fields }: Struct): Value => {
    const entries = [...fields].flatMap(([name, value]) => {
      const key = shape.fields.find((field) => field[1] === name)?.[0];
      const isKept = !key || isTrue(value) || (shape.struct === 'Dependency' && ['name', 'repository'].includes(key));
      return isKept ? [[key ?? name, value] as const] : [];
    });
    return new Struct({ name: type.name }, Object.fromEntries(entries));
  };
