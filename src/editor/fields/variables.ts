/** Where Flux's variables are used, and what they stand for there. */
import { groupBy, memoize } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { type Origin, originId, rootOf } from '../../model/origin.ts';
import type { Substitution, Variable } from '../../model/units/flux.ts';
import type { FluxUnit, World } from '../../model/world.ts';
import { yamlCursorAt } from '../../yaml/cursor.ts';
import { lineAround } from '../../yaml/lines.ts';
import type { Cursor } from '../assistant.ts';
import { layersAt, pathBetween } from './written.ts';

export interface Binding {
  readonly unit: FluxUnit;
  readonly name: string;
  /** The scalar or key that holds the expression. */
  readonly at: Origin;
  /** Absent if nothing in view sets it. */
  readonly variable: Variable | undefined;
}

/** A webhook may switch substitution on where the Kustomization does not. */
export const isSubstituted = (substitution: Substitution | undefined): boolean =>
  substitution !== undefined && (substitution.runs || substitution.injector !== undefined);

const bindingsByFile = memoize((world: World) => {
  const bindings = world.units('flux').flatMap((unit) => {
    const { uses, variables } = unit.substitution;
    if (!isSubstituted(unit.substitution)) return [];
    return uses.map(({ name, field }) => ({ unit, name, at: field.origin, variable: variables.get(name) }));
  });
  return groupBy(bindings, ({ at }) => fileIn(at));
});

/** Template output is filed under no name, since only running the chart again would tell its file. */
function fileIn(origin: Origin): string {
  const root = rootOf(origin);
  return 'file' in root ? root.file : '';
}

/** Those in a scalar, and in the text around it if it is part of an inline patch. */
export function bindingsAt(world: World, origin: Origin): Binding[] {
  const id = originId(origin);
  const own = (bindingsByFile(world).get(fileIn(origin)) ?? []).filter(({ at }) => originId(at) === id);
  return 'host' in origin ? [...own, ...bindingsAt(world, origin.host)] : own;
}

/** The name that follows a `${`. It may be empty yet. */
export function variableAt({ text, offset }: Cursor): (Span & { readonly name: string }) | undefined {
  const line = lineAround(text, offset);
  for (const { 0: whole, 1: name = '', index } of text.slice(line.start, line.end).matchAll(/\$\{#?(\w*)/g)) {
    const end = line.start + index + whole.length;
    if (line.start + index <= offset && offset <= end) return { name, start: end - name.length, end };
  }
  return undefined;
}

/** What the variable at a cursor stands for in each unit. The file may also be one that a generator reads. */
export function bindingsOf(world: World, { file, text, offset }: Cursor, name: string): Binding[] {
  const outer = layersAt(file, yamlCursorAt(text, offset)).at(-1);
  return (bindingsByFile(world).get(file) ?? []).filter((binding) => {
    const root = rootOf(binding.at);
    const isHere =
      root.kind === 'text' ? root.start <= offset && offset <= root.end : outer && pathBetween(root, outer.origin);
    return binding.name === name && isHere;
  });
}
