import { isOpaque, unknownValue } from '../../../model/unknown.ts';
import { LimitError, TemplateError } from '../errors.ts';
import { checkLength, tooDeep } from '../limits.ts';
import { show } from '../show.ts';
import { type Action, type Block, type Body, type Invocation, type Node, nodesIn, type Place } from '../syntax/tree.ts';
import { Bytes, describe, GoMap, Integer, int, isTrue, Slice, UINT8, type Value } from '../values.ts';
import { Evaluator } from './evaluate.ts';
import type { RunState } from './state.ts';
import { entryOf, given, type Output, type Piece, type Traced } from './traced.ts';

export const NO_VALUE = '<no value>';

type Jump = 'break' | 'continue' | undefined;

/** Writes the output of one template, as `walk` of Go's `text/template` does. */
export class Writer {
  readonly #run: RunState;
  readonly #evaluator: Evaluator;
  readonly #pieces: Piece[] = [];
  #text = '';

  constructor(run: RunState, dot: Traced) {
    this.#run = run;
    this.#evaluator = new Evaluator(run, dot);
  }

  write(body: Body, dot: Traced, template?: Traced): Output {
    this.#list(body, dot);
    return { is: 'output', value: this.#text, pieces: this.#pieces, template };
  }

  #list(nodes: Body, dot: Traced): Jump {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] as Node;
      try {
        const jump = this.#node(node, dot);
        if (jump) return jump;
      } catch (error) {
        throw placed(error, node.place);
      }
    }
    return undefined;
  }

  #node(node: Node, dot: Traced): Jump {
    this.#run.budget.spendOnNode(node.place);
    if (node.is === 'text') this.#add(node);
    else if (node.is === 'action') this.#action(node, dot);
    else if (node.is === 'template') this.#invoke(node, dot);
    else if ('body' in node) {
      const { variables } = this.#evaluator;
      const outer = variables.length;
      const jump = this.#block(node, dot);
      if (variables.length > outer) variables.length = outer;
      return jump;
    } else return node.is;
    return undefined;
  }

  #action({ pipeline, place }: Action, dot: Traced): void {
    const printed = this.#evaluator.pipeline(pipeline, dot);
    if (pipeline.variables.length) return;
    const { value } = printed;
    if (typeof value === 'object') this.#run.budget.spendOnWhole(value);
    const text = value === undefined ? NO_VALUE : (printed.is === 'result' && printed.unknown) || show(value);
    this.#add({ text, place, printed });
  }

  #invoke({ name, pipeline, place }: Invocation, dot: Traced): void {
    const printed = this.#run.include(
      name,
      pipeline ? this.#evaluator.pipeline(pipeline, dot) : given(undefined),
      place,
    );
    this.#add({ text: printed.value, place, printed });
  }

  #block(block: Block, dot: Traced): Jump {
    const tested = this.#evaluator.pipeline(block.pipeline, dot);
    const { value } = tested;
    const { unknowns, onBlock } = this.#run.options;
    onBlock?.(block, tested);
    if (unknowns === 'undecided' && isUnseen(block, value)) return this.#undecided(block);
    if (block.is === 'range') return this.#range(block, tested, dot);
    return isTrue(value)
      ? this.#list(block.body, block.is === 'with' ? tested : dot)
      : this.#list(block.otherwise, dot);
  }

  #range({ pipeline, body, otherwise, place }: Block, of: Traced, dot: Traced): Jump {
    const evaluator = this.#evaluator;
    const outer = evaluator.variables.length;
    const [first, second] = pipeline.variables;
    let isEmpty = true;
    if (of.value instanceof GoMap) this.#run.budget.spendOnKeys(of.value);
    for (const [key, value] of itemsOf(of, pipeline.variables.length, place)) {
      isEmpty = false;
      this.#run.budget.spend(1);
      const item = entryOf(of, key, value, place);
      if (first) evaluator.bind(pipeline, first, second ? given(typeof key === 'number' ? int(key) : key) : item);
      if (second) evaluator.bind(pipeline, second, item);
      const jump = this.#list(body, item);
      evaluator.variables.length = outer;
      if (jump === 'break') break;
    }
    // Go's `break` in the `else` of a range ends only that range.
    return isEmpty && this.#list(otherwise, dot) === 'continue' ? 'continue' : undefined;
  }

  /** Whatever either branch assigns is unknown afterwards. */
  #undecided({ is, body, otherwise, place }: Block): Jump {
    const word = unknownValue(`{{${is} …}}`);
    let prints = false;
    for (const node of nodesIn([...body, ...otherwise])) {
      this.#run.budget.spend(1);
      if (node.is === 'action' && node.pipeline.assigns) {
        for (const variable of this.#evaluator.variables)
          if (node.pipeline.variables.includes(variable.name)) variable.value = given(word);
      } else prints ||= node.is === 'text' ? node.text.trim() !== '' : !('body' in node);
    }
    if (!prints) return undefined;
    this.#run.remarks.push({ is: 'undecided', place });
    this.#add({ text: word, place, printed: given(word) });
    return undefined;
  }

  #add(piece: Piece): void {
    checkLength(this.#text.length + piece.text.length);
    if (piece.printed) this.#run.budget.spendOnText(piece.text);
    this.#text += piece.text;
    this.#pieces.push(piece);
  }
}

const isUnseen = ({ is }: Block, value: Value | undefined): boolean =>
  isOpaque(value) || (is === 'range' && value instanceof GoMap && value.isOpen);

function placed(error: unknown, place: Place): unknown {
  // Blocks and parentheses at each of many levels of calls can fill JavaScript's stack first.
  const cause = error instanceof RangeError && error.message.includes('call stack') ? tooDeep() : error;
  return cause instanceof LimitError ? new TemplateError('limit', cause.message, place) : cause;
}

function itemsOf(of: Traced, variables: number, place: Place): Iterable<readonly [string | number, Value]> {
  const { value } = of;
  if (value === undefined) return [];
  if (value instanceof GoMap) return value.sorted();
  if (value instanceof Slice) return value.items.entries();
  if (value instanceof Bytes)
    return counting(value.buffer.length, (at) => new Integer(BigInt(value.buffer[at] ?? 0), UINT8));
  if (value instanceof Integer && variables < 2)
    return counting(Number(value.value), (at) => new Integer(BigInt(at), value.type));
  throw new TemplateError('execution', `range cannot go over ${describe(value)}`, place, { causes: [of] });
}

function* counting(count: number, itemAt: (index: number) => Value): Generator<[number, Value]> {
  for (let index = 0; index < count; index++) yield [index, itemAt(index)];
}
