/** Why a Kustomization, HelmRelease or Application cannot be read. Its other faults are left to the rules on schemas. */
import { memoize } from '../base/collections.ts';
import { bundledKindOf, bundledPatterns, bundledVersionsOf } from '../kube/schema/bundled.ts';
import { checkValue } from '../kube/schema/check.ts';
import { demandOf, describeValue, type LocatedValue, type SchemaFault } from '../kube/schema/faults.ts';
import type { Schema } from '../kube/schema/schema.ts';
import { type Field, isMapping, type Mapping } from '../model/field.ts';
import { dotted } from '../model/field-path.ts';
import type { KubeObject } from '../model/object.ts';
import { buildFailure, type Failure } from '../model/rendered.ts';

/**
 * These fields decide what a unit deploys, or how, so it cannot be built if one is missing or not among its choices.
 */
const DECIDING: ReadonlySet<unknown> = new Set(
  'chart destination kind mode name patch provider reconcileStrategy repoURL sourceRef spec'.split(' '),
);
const DURATIONS: ReadonlySet<unknown> = new Set(['interval', 'retryInterval', 'timeout']);

export function malformed(declaration: KubeObject, spec: Field): Failure[] {
  const schema = (bundledKindOf(declaration) ?? bundledVersionsOf(declaration)[0])?.schema.property('spec');
  if (!schema) return [];
  const faults = isMapping(spec.value) ? fatalFaultsUnder(schema)(spec.value) : fatalFaults(spec.value, schema);
  const isFlux = declaration.group !== 'argoproj.io';
  const nameOf = (path: LocatedValue['path']) => `${isFlux ? '' : "the Application's "}${dotted(['spec', ...path])}`;
  return faults.map((fault) => {
    const { path, value } = fault;
    const field = spec.at(...path);
    if (fault.is === 'missing') {
      const holder = path.slice(0, -1);
      return buildFailure(`${nameOf(holder)} has no ${path.at(-1)}`, isFlux ? field : spec.at(...holder).keyOrigin);
    }
    const demand = DURATIONS.has(path.at(-1)) ? 'be a duration such as 10m or 1h30m' : demandOf(fault);
    const hint = demand === 'be a string' && typeof value !== 'object' ? '; quote it' : '';
    return buildFailure(`${nameOf(path)} must ${demand}, not ${describeValue(value)}${hint}`, field);
  });
}

function fatalFaults(spec: unknown, schema: Schema): readonly SchemaFault[] {
  const { faults, pending } = checkValue(spec, schema);
  const durations = pending.filter(isBadDuration).map((located): SchemaFault => ({ is: 'type', ...located }));
  return [...faults.filter(isFatal), ...durations];
}

const fatalFaultsUnder = memoize((schema: Schema) => memoize((spec: Mapping) => fatalFaults(spec, schema)));

const isFatal = ({ is, path }: SchemaFault): boolean =>
  is === 'type' || ((is === 'missing' || is === 'enum') && DECIDING.has(path.at(-1)) && path[0] !== 'healthCheckExprs');

const isBadDuration = ({ path, value, schema }: LocatedValue): boolean =>
  DURATIONS.has(path.at(-1)) && bundledPatterns.get(String(schema.keywords.pattern))?.test(String(value)) === false;
