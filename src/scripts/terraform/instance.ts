import { relativePath } from '../../base/path.ts';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { absolute, pathsFor } from '../shell/directories.ts';
import { type Budget, Stopped } from './budget.ts';
import { evaluate } from './evaluate.ts';
import type { Module, Modules } from './modules.ts';
import { assignmentOf, isRunDirectly, withoutBlanks } from './root-variables.ts';
import type { Scope, Surroundings } from './scope.ts';
import { copied } from './strings.ts';
import type { Block, Expression } from './syntax.ts';
import { converted } from './types.ts';
import { unknown } from './values.ts';

/** What a root module shares with all that it calls. */
export interface Run {
  readonly modules: Modules;
  /** Where Terraform runs, and so where relative paths start. */
  readonly directory: string;
  readonly budget: Budget;
  /** Every file that was read so far. */
  readonly files: Set<string>;
  readonly sensitive: Field[];
  /** How often a default was read that a caller outside the repository may replace. */
  assumptions: number;
}

/** A `module` block, in one turn of its `count` or `for_each`. */
interface Call {
  readonly block: Block;
  readonly scope: Scope;
}

/** A module with the arguments of one call. Its locals and variables are evaluated when they are first asked for. */
export class Instance implements Surroundings {
  readonly budget: Budget;
  readonly scope: Scope = { module: this, names: new Map() };
  readonly #run: Run;
  readonly #module: Module;
  readonly #call: Call | undefined;
  readonly #values = new Map<string, Field | 'under way'>();
  readonly #assuming = new Set<string>();

  constructor(run: Run, module: Module, call?: Call) {
    this.budget = run.budget;
    this.#run = run;
    this.#module = module;
    this.#call = call;
    for (const file of module.files) run.files.add(file);
  }

  lookUp(reference: string, at: Origin): Field | undefined {
    if (this.#values.get(reference) === 'under way') throw new Stopped(`${reference} refers to itself`, at);
    const known = this.#values.get(reference);
    if (this.#assuming.has(reference)) this.#run.assumptions++;
    if (known instanceof Field) return known;
    const { assumptions } = this.#run;
    this.#values.set(reference, 'under way');
    try {
      const value = this.#compute(reference, at);
      if (value) this.#values.set(reference, value);
      if (this.#run.assumptions > assumptions) this.#assuming.add(reference);
      return value;
    } finally {
      if (this.#values.get(reference) === 'under way') this.#values.delete(reference);
    }
  }

  resolve(path: string): string | undefined {
    return pathsFor(path, [this.#run.directory])[0];
  }

  text(path: string): Field | undefined {
    const file = this.#file(path);
    const text = file && this.#run.modules.repository.textOf(file);
    if (file === undefined || text === undefined) return undefined;
    return copied(text, { kind: 'text', file, start: 0, end: text.length, computed: true }, file);
  }

  template(path: string): Expression | undefined {
    const file = this.#file(path);
    return file === undefined ? undefined : this.#run.modules.template(file);
  }

  conceal(value: Field): Field {
    for (const [, leaf] of value.leaves()) if (leaf.present && !leaf.unknown) this.#run.sensitive.push(leaf);
    return unknown('a sensitive value', value.origin);
  }

  #compute(reference: string, at: Origin): Field | undefined {
    const [kind, name = '', ...rest] = reference.split('.');
    if (rest.length) return this.#evaluate(this.#module.echoes.get(reference));
    if (kind === 'path') return this.#path(name, at);
    if (kind === 'var') return this.#variable(name, at);
    return kind === 'local' ? this.#evaluate(this.#module.locals.get(name)?.value) : undefined;
  }

  #file(path: string): string | undefined {
    const file = this.resolve(path);
    if (file === undefined || this.#run.modules.repository.kind(file) !== 'file') return undefined;
    this.#run.files.add(file);
    return file;
  }

  #path(name: string, at: Origin): Field | undefined {
    const root = this.#run.directory;
    const paths = new Map([
      ['module', relativePath(root, this.#module.directory)],
      ['root', '.'],
      ['cwd', absolute(root)],
    ]);
    return new Field(paths.get(name), at).ifPresent();
  }

  #evaluate(expression: Expression | undefined, scope = this.scope): Field | undefined {
    return expression && evaluate(expression, scope);
  }

  #variable(name: string, at: Origin): Field | undefined {
    const declaration = this.#module.variables.get(name);
    if (!declaration) return undefined;
    const setting = (key: string) => this.#evaluate(declaration.attributes.get(key)?.value);
    const typed = (value: Field) => converted(value, declaration.attributes.get('type')?.value, this.scope);
    const unseen = unknown(`var.${name}`, at);
    const assigned = this.#call
      ? this.#call.block.attributes.get(name)?.value
      : assignmentOf(this.#run.modules, this.#run.directory, name);
    if (assigned === 'unknown') return typed(unseen);
    if (assigned) this.#run.files.add(assigned.at.file);
    const given = this.#evaluate(assigned, this.#call?.scope);
    const written =
      (given?.value === null && setting('nullable')?.value === false ? undefined : given) ?? setting('default');
    if (!written) return typed(unseen);
    if (setting('sensitive')?.value === true) return typed(this.conceal(written));
    if (!this.#call && !given && !isRunDirectly(this.#module)) this.#run.assumptions++;
    return typed(this.#call ? written : withoutBlanks(typed(written), `var.${name}`));
  }
}
