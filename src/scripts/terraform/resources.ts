/** Finds each instance of a type of resource, from the root modules down. */
import { dirname, resolvePath } from '../../base/path.ts';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { anything, type Gap } from '../../model/rendered.ts';
import type { AddressMove, TerraformResource } from '../../model/units/helm.ts';
import { listOf, mappingOf } from '../../model/write.ts';
import { Budget, Stopped } from './budget.ts';
import { evaluate } from './evaluate.ts';
import { Instance, type Run } from './instance.ts';
import { generatedType, type Module, type Modules } from './modules.ts';
import { movesIn } from './moves.ts';
import { type Scope, withNames } from './scope.ts';
import type { Block } from './syntax.ts';
import { numberOf, pairsOf, spreadOf, truthOf, unknown } from './values.ts';

const MAX_INSTANCES = 500;

export interface Resource extends TerraformResource {
  readonly block: Block;
  readonly scope: Scope;
  readonly run: Run;
}

/** What `read` makes of the resources of one root module, and what stopped it from reading more. */
export interface Root<T> {
  readonly directory: string;
  readonly resources: T[];
  readonly gaps: Gap[];
}

/** `files` are those that declare such a resource. A module that nothing in the repository calls is a root. */
export function readResources<T>(
  modules: Modules,
  files: readonly string[],
  type: string,
  read: (resource: Resource) => T,
): Root<T>[] {
  const callers = modules.callers();
  const leading = new Set(files.map(dirname));
  for (const directory of leading) for (const caller of callers.get(directory) ?? []) leading.add(caller);
  const callsIn = (module: Module) =>
    module.blocks.flatMap((block) => {
      const directory = calledBy(block, module);
      return directory !== undefined && leading.has(directory) ? [{ block, called: modules.at(directory) }] : [];
    });
  const called = new Set(
    [...leading].flatMap((directory) => callsIn(modules.at(directory)).map((call) => call.called.directory)),
  );

  function readRoot(directory: string): Root<T> {
    const root: Root<T> = { directory, resources: [], gaps: [] };
    const run: Run = { modules, directory, budget: new Budget(), files: new Set(), sensitive: [], assumptions: 0 };
    const moves: AddressMove[] = [];
    let instances = 0;
    const eachTurn = (block: Block, scope: Scope, address: string, visit: (address: string, scope: Scope) => void) => {
      try {
        for (const [key, turn] of turnsOf(block, scope)) {
          if (++instances > MAX_INSTANCES)
            throw new Stopped(`its root module has more than the limit of ${MAX_INSTANCES} instances`, block.at);
          visit(address + key, turn);
        }
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        const remedy = 'list the chart with its values under `charts` in .synclint.yaml';
        root.gaps.push({ reason: `${address} is not read: ${error.message}`, remedy, at: error.at, hides: anything });
      }
    };
    const walk = (module: Module, { scope }: Instance, prefix: string, prefixLacksKeys: boolean) => {
      const lacksKeys = ({ attributes }: Block, address: string) =>
        prefixLacksKeys || ((attributes.has('count') || attributes.has('for_each')) && !address.endsWith(']'));
      moves.push(...movesIn(module, prefix));
      for (const block of module.blocks.filter((each) => each.type === 'resource' && each.labels[0] === type))
        eachTurn(block, scope, prefix + block.labels.join('.'), (address, turn) =>
          root.resources.push(read({ address, lacksKeys: lacksKeys(block, address), moves, block, scope: turn, run })),
        );
      for (const { block, called } of callsIn(module))
        eachTurn(block, scope, `${prefix}module.${block.labels[0]}`, (address, turn) =>
          walk(called, new Instance(run, called, { block, scope: turn }), `${address}.`, lacksKeys(block, address)),
        );
    };
    walk(modules.at(directory), new Instance(run, modules.at(directory)), '', false);
    return root;
  }

  return [...leading]
    .filter((directory) => !called.has(directory))
    .sort()
    .map(readRoot);
}

function calledBy({ type, attributes }: Block, { directory }: Module): string | undefined {
  const source = type === 'module' ? attributes.get('source')?.value : undefined;
  const [part, ...more] = source?.is === 'template' ? source.parts : [];
  return part?.is === 'text' && !more.length && /^\.\.?(\/|$)/.test(part.text)
    ? resolvePath(directory, part.text)
    : undefined;
}

/** The key and the scope of each instance of a block. If they are not known, one stands for them all. */
function turnsOf({ attributes, blocks, at }: Block, scope: Scope): [key: string, scope: Scope][] {
  // Only OpenTofu has this switch.
  const enabled = blocks.find(({ type }) => type === 'lifecycle')?.attributes.get('enabled');
  if (enabled && truthOf(evaluate(enabled.value, scope)) === false) return [];
  const count = attributes.get('count');
  if (count) {
    const turn = (index: Field) => withNames(scope, [['count', mappingOf([['index', index]], at)]]);
    const number = numberOf(evaluate(count.value, scope));
    if (number === undefined) return [['', turn(unknown('count.index', at))]];
    return Array.from({ length: Math.min(number, MAX_INSTANCES + 1) }, (_, index) => [
      `[${index}]`,
      turn(new Field(index, at)),
    ]);
  }
  const forEach = attributes.get('for_each');
  if (!forEach) return [['', scope]];
  const pairs = pairsOf(evaluate(forEach.value, scope));
  if (!pairs) return [['', scope]];
  return pairs.map((pair) => [`[${JSON.stringify(pair[0].value)}]`, withNames(scope, [['each', iterator(pair, at)]])]);
}

const iterator = ([key, value]: readonly [Field, Field], at: Origin): Field =>
  mappingOf(Object.entries({ key, value }), at);

/** An argument of a resource. Nested blocks of that name, `dynamic` or not, give a list of objects. */
export function argumentOf({ block, scope }: Resource, name: string): Field {
  const attribute = block.attributes.get(name);
  if (attribute) return evaluate(attribute.value, scope);
  const nested = block.blocks.filter((each) => generatedType(each) === name);
  if (!nested.length) return new Field(undefined, block.at);
  return listOf(
    nested.flatMap((each) => (each.type === 'dynamic' ? generate(each, scope) : [objectOf(each, scope)])),
    nested[0]?.at ?? block.at,
  );
}

const objectOf = ({ attributes, at }: Block, scope: Scope): Field =>
  mappingOf(
    [...attributes].map(([name, { value }]) => [name, evaluate(value, scope)]),
    at,
  );

function generate(dynamic: Block, scope: Scope): Field[] {
  const forEach = dynamic.attributes.get('for_each');
  const content = dynamic.blocks.find(({ type }) => type === 'content');
  if (!forEach || !content) return [];
  const renamed = dynamic.attributes.get('iterator')?.value;
  const name = renamed?.is === 'name' ? renamed.name : generatedType(dynamic);
  const collection = evaluate(forEach.value, scope);
  const turns = pairsOf(collection)?.map((pair) => withNames(scope, [[name, iterator(pair, dynamic.at)]]));
  return turns?.map((turn) => objectOf(content, turn)) ?? [spreadOf(new Field(collection.value, forEach.value.at))];
}
