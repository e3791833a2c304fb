/** The part of Go's `text/template` and Sprig that ApplicationSets and helmfiles need, with unknown values. */

import { cachePer } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { isMapping } from '../../model/field.ts';
import { isOpaque, unknownValue } from '../../model/unknown.ts';
import { Evaluator, type Options, type Remark } from './evaluate.ts';
import type { Functions } from './functions.ts';
import { parseTemplate } from './parse.ts';
import { type Block, type Node, type Pipeline, TemplateError } from './syntax.ts';
import { isOpen, isTrue, kindOf, MAX_TEXT, show, sizeOf, sortedEntries, TooLarge } from './values.ts';

export interface Output {
  readonly text: string;
  /** What `text` is made of, in order, each with the text or action of the template that wrote it. */
  readonly pieces: readonly { readonly text: string; readonly span: Span }[];
  readonly remarks: readonly Remark[];
}

type Jump = 'break' | 'continue' | undefined;

const parsed = cachePer<Functions, string, readonly Node[]>();

const compileTemplate = (template: string, functions: Functions): readonly Node[] =>
  parsed(functions, template, () => parseTemplate(template, (name) => functions.has(name)));

/** Throws a `TemplateError`. */
export function renderTemplate(template: string, data: unknown, options: Options): Output {
  const evaluator = new Evaluator(data, options);
  const writer = new Writer(evaluator);
  writer.list(compileTemplate(template, options.functions), data);
  const { pieces } = writer;
  return { text: pieces.map(({ text }) => text).join(''), pieces, remarks: evaluator.remarks };
}

class Writer {
  readonly pieces: Output['pieces'][number][] = [];
  readonly #evaluator: Evaluator;
  #length = 0;

  constructor(evaluator: Evaluator) {
    this.#evaluator = evaluator;
  }

  list(nodes: readonly Node[], dot: unknown): Jump {
    for (const node of nodes) {
      const jump = this.#node(node, dot);
      if (jump) return jump;
    }
    return undefined;
  }

  #node(node: Node, dot: unknown): Jump {
    if (node.is === 'text') this.#write(node.text, node.span);
    else if (node.is === 'print') this.#print(node.pipeline, dot);
    else if (node.is === 'unsupported') this.#write(this.#evaluator.unevaluated(node.name, node.span), node.span);
    else return 'body' in node ? this.#scoped(() => this.#block(node, dot)) : node.is;
    return undefined;
  }

  #print(pipeline: Pipeline, dot: unknown): void {
    const evaluator = this.#evaluator;
    const { span } = pipeline;
    evaluator.missingKey = undefined;
    const value = evaluator.pipeline(pipeline, dot);
    if (pipeline.variables.length) return;
    const text = value === undefined ? '<no value>' : shown(value, span);
    if (isMapping(value)) evaluator.remarks.push({ is: 'map', span });
    if (value === undefined || (evaluator.missingKey && text.includes('<nil>'))) {
      evaluator.remarks.push({ is: 'no-value', span, subject: evaluator.missingKey });
    }
    this.#write(text, span);
  }

  #block(block: Block, dot: unknown): Jump {
    const value = this.#evaluator.pipeline(block.pipeline, dot);
    if (isOpaque(value) || (block.is === 'range' && isOpen(value))) return this.#undecided(block);
    if (!isTrue(value)) return this.list(block.otherwise, dot);
    if (block.is !== 'range') return this.list(block.body, block.is === 'with' ? value : dot);
    const { pipeline } = block;
    for (const pair of itemsOf(value, pipeline.span)) {
      this.#evaluator.spend(pipeline.span);
      const bound = pair.slice(-pipeline.variables.length);
      const jump = this.#scoped(() => {
        for (const [at, name] of pipeline.variables.entries()) this.#evaluator.bind(pipeline, name, bound[at]);
        return this.list(block.body, pair[1]);
      });
      if (jump === 'break') break;
    }
    return undefined;
  }

  /** Whatever either branch assigns is unknown afterwards. */
  #undecided(block: Block): Jump {
    const { span } = block.pipeline;
    const word = unknownValue(`{{${block.is} …}}`);
    let prints = false;
    for (const node of descendants(block)) {
      this.#evaluator.spend(span);
      if (node.is === 'print' && node.pipeline.assigns) {
        for (const name of node.pipeline.variables) this.#evaluator.bind(node.pipeline, name, word);
      } else prints ||= node.is !== 'text' || node.text.trim() !== '';
    }
    if (!prints) return undefined;
    this.#evaluator.remarks.push({ is: 'undecided', span });
    this.#write(word, span);
    return undefined;
  }

  #scoped(run: () => Jump): Jump {
    const outer = this.#evaluator.variables.length;
    const jump = run();
    this.#evaluator.variables.length = outer;
    return jump;
  }

  #write(text: string, span: Span): void {
    this.#evaluator.spend(span);
    this.#length += text.length;
    if (this.#length > MAX_TEXT) throw tooLong(span);
    this.pieces.push({ text, span });
  }
}

function* descendants({ body, otherwise }: Block): Generator<Node> {
  for (const node of [...body, ...otherwise]) {
    if ('body' in node) yield* descendants(node);
    else yield node;
  }
}

function* itemsOf(value: unknown, span: Span): Generator<[unknown, unknown]> {
  if (Array.isArray(value)) yield* value.entries();
  else if (isMapping(value)) yield* sortedEntries(value);
  else if (typeof value === 'number') for (let count = 0; count < value; count++) yield [count, count];
  else throw new TemplateError('execution', `range cannot go over ${kindOf(value)}`, span);
}

function shown(value: unknown, span: Span): string {
  try {
    sizeOf(value);
    return show(value);
  } catch (error) {
    throw error instanceof TooLarge ? tooLong(span) : error;
  }
}

const tooLong = (span: Span) => new TemplateError('limit', 'it prints more than the limit of 1 MiB', span);
