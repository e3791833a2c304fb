import { type Assignment, type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { basename } from '../../base/path.ts';
import { ExpansionBudget } from './budget.ts';
import { pathsFor } from './directories.ts';
import { type Excerpt, withoutCarriageReturns } from './excerpt.ts';
import { type ExpansionContext, expandValue, expandWord, type Value } from './words.ts';

/** One simple command, after expansion and without wrappers such as `sudo`. */
export interface ShellCommand {
  /** The program's name, without its directory. */
  readonly program: string;
  readonly name: Excerpt;
  readonly args: readonly Excerpt[];
  /** Where it may run, likeliest first. None if that is not known. */
  readonly directories: readonly string[];
  /** `HELM_NAMESPACE`, if the script or its job sets it. */
  readonly namespace: Excerpt | undefined;
}

export interface ScriptOptions {
  readonly directories: readonly string[];
  /** The script's own path, if it is a file. */
  readonly script?: string | undefined;
  environment?(name: string): Excerpt | undefined;
}

const DECLARES = new Set(['export', 'local', 'declare', 'typeset', 'readonly']);
const READS_INTO = new Set(['read', 'getopts', 'mapfile', 'readarray', 'unset']);
const WRAPPERS = new Set(['sudo', 'exec', 'time', 'env', 'command', 'nohup', 'timeout']);
const WRAPPER_FLAGS_WITH_VALUE = new Set(['-u', '-g', '-s', '-k', '--user', '--group']);
const MAX_DIRECTORIES = 4;
const MAX_ELEMENTS = 1024;

/** The commands of a script, in the order they are written. Nothing is run, so every branch counts. */
export function commandsIn(text: Excerpt, options: ScriptOptions): ShellCommand[] {
  const source = withoutCarriageReturns(text);
  const tree = parse(source.text);
  const reader = new Reader(source, options, bindingCounts(tree), tree.errors?.[0]?.pos);
  reader.visit(tree);
  return reader.commands;
}

class Reader implements ExpansionContext {
  readonly commands: ShellCommand[] = [];
  readonly source: Excerpt;
  readonly script: string | undefined;
  directories: readonly string[];
  readonly #options: ScriptOptions;
  readonly #bindings: ReadonlyMap<string, number>;
  readonly #firstError: number;
  readonly #budget = new ExpansionBudget();
  readonly #values = new Map<string, Value>();
  readonly #earlierDirectories: (readonly string[])[] = [];
  /** In a function or a loop, an assignment that is written later may run first. */
  #outOfOrder = false;

  constructor(source: Excerpt, options: ScriptOptions, bindings: ReadonlyMap<string, number>, firstError?: number) {
    this.source = source;
    this.script = options.script;
    this.directories = options.directories;
    this.#options = options;
    this.#bindings = bindings;
    this.#firstError = firstError ?? Number.POSITIVE_INFINITY;
  }

  readonly lookUp = (name: string): Value => {
    const assigned = this.#values.get(name);
    if (this.#outOfOrder && (this.#bindings.get(name) ?? 0) > Number(assigned !== undefined)) return 'unknown';
    const inherited = assigned ? undefined : this.#options.environment?.(name);
    const value = assigned ?? (inherited ? [inherited] : 'unset');
    return typeof value === 'string' || this.#budget.trySpend(...value) ? value : 'unknown';
  };

  visit(node: SyntaxNode): void {
    // Positions inside escaped backticks are not the file's.
    if (node.type === 'HereDoc' || (node.type === 'Script' && node.source !== undefined)) return;
    const [directories, outOfOrder] = [this.directories, this.#outOfOrder];
    if (['Function', 'For', 'While', 'ArithmeticFor'].includes(node.type)) this.#outOfOrder = true;
    for (const name of namesReadBy(node)) this.#values.set(name, 'unknown');
    forEachChild(node, (child) => this.visit(child));
    if (node.type === 'Command') this.#run(node);
    this.#outOfOrder = outOfOrder;
    if (['Subshell', 'CommandExpansion', 'Function'].includes(node.type)) this.directories = directories;
    else if (node.type === 'If' || node.type === 'CaseItem')
      this.directories = [...new Set([...directories, ...this.directories])].slice(0, MAX_DIRECTORIES);
  }

  #run(command: Command): void {
    for (const assignment of assignmentsOf(command)) this.#assign(assignment);
    if (!command.name || DECLARES.has(command.name.value)) return;
    const words = [command.name, ...command.args].flatMap((word) =>
      word.type === 'Word' ? expandWord(word, this) : [],
    );
    const [name, ...args] = unwrapped(words);
    if (!name) return;
    const program = basename(name.text);
    // What the parser could not read may hold more arguments.
    if (command.end >= this.#firstError) args.push(name.becomes('…').unresolved());
    this.commands.push({ program, name, args, directories: this.directories, namespace: this.#namespace(command) });
    if (['cd', 'pushd', 'popd'].includes(program)) this.#changeDirectory(program, args.at(-1)?.text ?? '~');
  }

  #assign({ name, value, append, index }: Assignment): void {
    const isOnly = !this.#values.has(name) && !append && !index;
    // In `X=${X:-default}` the variable reads its own earlier value. If nothing else assigns it, order cannot matter.
    const outOfOrder = this.#outOfOrder;
    if (this.#bindings.get(name) === 1 && value.type === 'Word' && value.text.includes(name)) this.#outOfOrder = false;
    const elements =
      value.type === 'Word' ? [expandValue(value, this)] : value.elements.flatMap((word) => expandWord(word, this));
    this.#outOfOrder = outOfOrder;
    this.#values.set(name, isOnly && elements.length <= MAX_ELEMENTS ? elements : 'unknown');
  }

  #changeDirectory(program: string, target: string): void {
    const goesBack = program === 'popd' || target === '-';
    if (!goesBack) this.#earlierDirectories.push(this.directories);
    this.directories = goesBack ? (this.#earlierDirectories.pop() ?? []) : pathsFor(target, this.directories);
  }

  #namespace({ prefix }: Command): Excerpt | undefined {
    for (const item of prefix) {
      if (item.type === 'Assignment' && item.name === 'HELM_NAMESPACE' && item.value.type === 'Word')
        return expandValue(item.value, this);
    }
    const value = this.lookUp('HELM_NAMESPACE');
    return typeof value === 'string' ? undefined : value[0];
  }
}

/** The assignments that outlast the command: `X=1 program` sets nothing in the script. */
function assignmentsOf(command: Command): Assignment[] {
  const items = command.name ? (DECLARES.has(command.name.value) ? command.args : []) : command.prefix;
  return items.filter((item) => item.type === 'Assignment');
}

/** The variables that get a value which the script does not show. */
function namesReadBy(node: SyntaxNode): string[] {
  if (node.type === 'For' || node.type === 'Select') return [node.name.value];
  if (node.type !== 'Command') return [];
  const name = node.name?.value ?? '';
  if (name === 'printf') return node.args[0]?.text === '-v' ? [node.args[1]?.text ?? ''] : [];
  return READS_INTO.has(name) ? node.args.map((word) => word.text) : [];
}

function bindingCounts(tree: SyntaxNode): Map<string, number> {
  const counts = new Map<string, number>();
  const visit = (node: SyntaxNode): void => {
    const assigned = node.type === 'Command' ? assignmentsOf(node).map(({ name }) => name) : [];
    for (const name of [...assigned, ...namesReadBy(node)]) counts.set(name, (counts.get(name) ?? 0) + 1);
    if (node.type !== 'Word' && node.type !== 'HereDoc') forEachChild(node, visit);
  };
  visit(tree);
  return counts;
}

function unwrapped(words: readonly Excerpt[]): readonly Excerpt[] {
  let index = 0;
  const word = () => words[index]?.text ?? '';
  while (WRAPPERS.has(basename(word()))) {
    index++;
    // `command -v helm` only looks for it.
    if (word() === '-v') return [];
    while (/^(-|\d|\w+=)/.test(word())) index += WRAPPER_FLAGS_WITH_VALUE.has(word()) ? 2 : 1;
  }
  return words.slice(index);
}
