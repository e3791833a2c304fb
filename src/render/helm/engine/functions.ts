/** Follows `funcMap` and `initFunMap` of Helm's `engine` package. */
import { isMapping } from '../../../model/field.ts';
import { mapOf } from '../../gotemplate/data.ts';
import { Demand } from '../../gotemplate/errors.ts';
import { type Call, type Functions, fn, functionsOf, shallow } from '../../gotemplate/function.ts';
import { BUILTINS } from '../../gotemplate/functions/builtins.ts';
import { SPRIG } from '../../gotemplate/functions/sprig/index.ts';
import { type Output, type Traced, withoutNil, withText } from '../../gotemplate/run/traced.ts';
import { NO_VALUE } from '../../gotemplate/run/write.ts';
import type { Value } from '../../gotemplate/values.ts';
import type { HelmMajor } from '../request.ts';
import { formatsOf } from './formats.ts';

/** Helm lets a missing value print as Go does, and then takes that text out. */
export const withoutNoValue = (text: string): string => text.replaceAll(NO_VALUE, '');

const dotOf = ({ traced: [, dot] }: Call): Traced => withoutNil(dot as Traced);

function tpl(_text: string, _dot: Value, call: Call): Output {
  const output = call.expand(call.traced[0] as Traced, dotOf(call));
  return withText(output, withoutNoValue(output.value));
}

function required(message: string, value: Value): Value {
  if (value === null || value === '') throw new Demand(message);
  return value;
}

function lookup(_apiVersion: string, kind: string, _namespace: string, name: string, call: Call): Value {
  const found = call.cluster()[`${kind}/${name}`];
  return mapOf(isMapping(found) ? found : {});
}

const OWN = {
  include: shallow(fn(['string', 'any'], (name, _dot, call) => call.include(name, dotOf(call)))),
  tpl: shallow(fn(['string', 'any'], tpl)),
  required: shallow(fn(['string', 'any'], required)),
  lookup: fn(['string', 'string', 'string', 'string'], lookup),
  // Without `--enable-dns`, Helm asks no name server either.
  getHostByName: fn(['string'], () => ''),
};

export const HELM_FUNCTIONS: Readonly<Record<HelmMajor, Functions>> = {
  3: functionsOf(BUILTINS, SPRIG, formatsOf(3), OWN),
  4: functionsOf(BUILTINS, SPRIG, formatsOf(4), OWN),
};
