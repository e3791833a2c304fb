import { groupBy } from '../../base/collections.ts';
import { Field, isMapping } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { isOpaque } from '../../model/unknown.ts';
import { listOf, mappingOf } from '../../model/write.ts';
import { callFunction } from './functions.ts';
import { operate } from './operators.ts';
import { type Scope, withNames } from './scope.ts';
import { copied, joined, keyed } from './strings.ts';
import type { Comprehension, Expression, Loop, Part } from './syntax.ts';
import { causeIn, Invalid, isOpen, mapMembers, membersOf, pairsOf, truthOf, unified, unknown } from './values.ts';

type Of<Kind extends Expression['is']> = Extract<Expression, { is: Kind }>;

/** An expression that Terraform would refuse is unknown: the fault is for `terraform validate` to find. */
export const evaluate = (expression: Expression, scope: Scope): Field =>
  unlessInvalid(expression, scope) ?? unknown('an expression that fails', expression.at);

function unlessInvalid(expression: Expression, scope: Scope): Field | undefined {
  try {
    return run(expression, scope);
  } catch (error) {
    if (error instanceof Invalid) return undefined;
    throw error;
  }
}

const run = (expression: Expression, scope: Scope): Field =>
  scope.module.budget.step(expression.at, () => compute(expression, scope));

/** An unknown that depends on `input`. `shown` tells it apart from `input` itself, since equal words are equal values. */
const dependingOn = (input: Field, shown: string, at: Origin): Field => unknown(`${causeIn(input) ?? '…'}${shown}`, at);

function compute(expression: Expression, scope: Scope): Field {
  const { at } = expression;
  switch (expression.is) {
    case 'literal':
      return new Field(expression.value, at);
    case 'name':
      return scope.names.get(expression.name) ?? unknown(expression.name, at);
    case 'splat':
      return unknown('a splat expression', at);
    case 'tuple':
      return listOf(
        expression.items.map((item) => run(item, scope)),
        at,
      );
    case 'object':
      return mappingOf(
        expression.entries.map(([key, value]) => entryOf(run(key, scope), run(value, scope))),
        at,
      );
    case 'template': {
      const [only, ...more] = expression.parts;
      return only?.is === 'interpolation' && !more.length
        ? run(only.value, scope)
        : joined(expand(expression.parts, scope), at);
    }
    case 'index':
      return index(expression, scope);
    case 'call':
      return call(expression, scope);
    case 'operation': {
      const operands = expression.operands.map((operand) => run(operand, scope));
      scope.module.budget.read(operands, at);
      return operate(expression.operator, operands, at);
    }
    case 'conditional':
      return choose(expression, scope);
    case 'for':
      return comprehend(expression, scope);
  }
}

const entryOf = (key: Field, value: Field): [string, Field] => [key.text() ?? 'null', keyed(value, key.origin)];

/** `a.b[0]` as `a.b.0`, if it is short and starts with a name that only the module can know. */
function referenceOf(expression: Expression, scope: Scope, steps = 4): string | undefined {
  if (expression.is === 'name') return scope.names.has(expression.name) ? undefined : expression.name;
  if (expression.is !== 'index' || expression.key.is !== 'literal' || !steps) return undefined;
  const start = referenceOf(expression.of, scope, steps - 1);
  return start && `${start}.${expression.key.value}`;
}

function index(expression: Of<'index'>, scope: Scope): Field {
  const { of, key, at } = expression;
  const reference = referenceOf(expression, scope);
  const named = reference && scope.module.lookUp(reference, at);
  if (named) return named;
  const wanted = run(key, scope);
  const name = wanted.text() ?? '';
  const collection = run(of, scope);
  if (wanted.unknown) return dependingOn(wanted, '', at);
  if (isOpen(collection)) return dependingOn(collection, /^\d+$/.test(name) ? `[${name}]` : `.${name}`, at);
  const member = collection.at(Array.isArray(collection.value) ? Number(name) : name);
  if (member.value === undefined) throw new Invalid();
  return member;
}

function call({ name, args, expands, at }: Of<'call'>, scope: Scope): Field {
  if (name === 'try' || name === 'can') return attemptEach(name, args, scope, at);
  const given = args.map((arg) => run(arg, scope));
  scope.module.budget.read(given, at);
  const last = expands ? given.pop() : undefined;
  if (last && isOpen(last)) return dependingOn(last, '', at);
  const values = [...given, ...(last?.items() ?? [])];
  const [path, variables] = values;
  if (name !== 'templatefile' || !path || !variables) return callFunction(name, values, at, scope.module);
  const template = scope.module.template(path.text() ?? '');
  if (!template) return unknown(`templatefile("${causeIn(path) ? '…' : path.text()}")`, at);
  // A name that is missing from the variables evaluates to an unknown.
  return run(template, { module: scope.module, names: new Map(isOpen(variables) ? [] : variables.entries()) });
}

function attemptEach(name: 'try' | 'can', args: readonly Expression[], scope: Scope, at: Origin): Field {
  for (const arg of args) {
    const value = unlessInvalid(arg, scope);
    if (value) return name === 'try' ? value : value.unknown ? dependingOn(value, '', at) : new Field(true, at);
  }
  if (name === 'try') throw new Invalid();
  return new Field(false, at);
}

/** The result has a type that suits both branches. */
function choose({ test, yes, no, at }: Of<'conditional'>, scope: Scope): Field {
  const condition = run(test, scope);
  const truth = truthOf(condition);
  if (truth === undefined) return dependingOn(condition, ' ? … : …', at);
  const chosen = run(truth ? yes : no, scope);
  const other = unlessInvalid(truth ? no : yes, scope);
  if (!other?.present) return chosen;
  if (typeof chosen.value !== 'object') return unified(chosen, [other]);
  const keysOf = ({ value }: Field) =>
    Object.keys(value ?? {})
      .sort()
      .join();
  const members = [chosen, other].flatMap(membersOf);
  return isOpaque(other.value) || keysOf(chosen) === keysOf(other)
    ? chosen
    : mapMembers(chosen, (member) => unified(member, members));
}

/** A scope for each turn of a loop, or the collection if its members are not known. */
function turnsOf({ names: [first = '', second], collection }: Loop, scope: Scope): Scope[] | Field {
  const value = run(collection, scope);
  const pairs = pairsOf(value);
  scope.module.budget.spend(pairs?.length ?? 0, collection.at);
  return (
    pairs?.map(([key, item]) =>
      withNames(
        scope,
        second
          ? [
              [first, key],
              [second, item],
            ]
          : [[first, item]],
      ),
    ) ?? value
  );
}

function comprehend(loop: Comprehension & { at: Origin }, scope: Scope): Field {
  const { key, value, filter, groups, at } = loop;
  const turns = turnsOf(loop, scope);
  if (turns instanceof Field) return dependingOn(turns, '[*]', at);
  const tests = filter ? turns.map((turn) => run(filter, turn)) : [];
  const undecided = tests.find((test) => truthOf(test) === undefined);
  if (undecided) return dependingOn(undecided, ' ? … : …', at);
  const kept = turns.filter((_, position) => tests[position] === undefined || truthOf(tests[position]));
  if (!key)
    return listOf(
      kept.map((turn) => run(value, turn)),
      at,
    );
  const entries = kept.map((turn) => entryOf(run(key, turn), run(value, turn)));
  if (!groups) return mappingOf(entries, at);
  const grouped = [...groupBy(entries, ([name]) => name)];
  return mappingOf(
    grouped.map(([name, group]) => [
      name,
      listOf(
        group.map(([, member]) => member),
        at,
      ),
    ]),
    at,
  );
}

function expand(parts: readonly Part[], scope: Scope): Field[] {
  return parts.flatMap((part): Field[] => {
    if (part.is === 'text') {
      const text = copied(part.text, part.at);
      scope.module.budget.spend(1, part.at);
      scope.module.budget.read([text], part.at);
      return [text];
    }
    if (part.is === 'interpolation') {
      const value = run(part.value, scope);
      if (!value.present || isMapping(value.value) || Array.isArray(value.value)) throw new Invalid();
      scope.module.budget.read([value], part.value.at);
      return [value];
    }
    if (part.is === 'for') {
      const turns = turnsOf(part, scope);
      return turns instanceof Field
        ? [unknownSection(turns, part.body)]
        : turns.flatMap((turn) => expand(part.body, turn));
    }
    const condition = run(part.test, scope);
    const truth = truthOf(condition);
    return truth === undefined
      ? [unknownSection(condition, [...part.yes, ...part.no])]
      : expand(truth ? part.yes : part.no, scope);
  });
}

/** Whole lines get a line of their own, which leaves the YAML around them readable. */
function unknownSection(cause: Field, parts: readonly Part[]): Field {
  const word = dependingOn(cause, ' ? … : …', cause.origin);
  return hasLines(parts) ? word.withValue(`\n${word.value}\n`) : word;
}

const hasLines = (parts: readonly Part[]): boolean =>
  parts.some((part) => {
    if (part.is === 'text' || part.is === 'interpolation') return part.is === 'text' && part.text.includes('\n');
    return hasLines(part.is === 'for' ? part.body : [...part.yes, ...part.no]);
  });
