/** Turns tree-sitter's nodes into the types of `syntax.ts`. */
import type { Node } from 'web-tree-sitter';
import type { TextOrigin } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { MAX_DEPTH } from '../../yaml/parse.ts';
import type { Block, Body, Expression, Loop } from './syntax.ts';
import { type Marker, partsOf, type Style } from './template-parts.ts';

const STEPS = ['get_attr', 'index', 'splat'];
const WRAPPERS = ['expression', 'literal_value', 'collection_value', 'template_expr', 'for_expr', 'operation'];
const NESTED = ['template_directive', 'template_if', 'template_for'];
const MARKERS: Readonly<Record<string, 'else' | 'end'>> = {
  template_else_intro: 'else',
  template_if_end: 'end',
  template_for_end: 'end',
};

const childrenOf = (node: Node): Node[] => node.children.filter(({ type }) => type !== 'comment');
const ofType = (node: Node, type: string): Node[] => node.children.filter((child) => child.type === type);

export class TreeReader {
  readonly #file: string;
  readonly #text: string;
  /** How much the parser was given in front of the file's text. */
  readonly #shift: number;
  #depth = 0;

  constructor(file: string, text: string, shift: number) {
    this.#file = file;
    this.#text = text;
    this.#shift = shift;
  }

  at(first: Node, last = first): TextOrigin {
    const inText = (index: number) => Math.min(Math.max(index - this.#shift, 0), this.#text.length);
    return {
      kind: 'text',
      file: this.#file,
      start: inText(first.startIndex),
      end: inText(last.endIndex),
      computed: true,
    };
  }

  /** Of a file or a block. */
  body(holder: Node): Body {
    const members = ofType(holder, 'body').flatMap(childrenOf);
    const attributes = members
      .filter(({ type }) => type === 'attribute')
      .map((node) => {
        const name = node.firstChild ?? node;
        return [name.text, { name: this.at(name), value: this.#operand(node, 0) }] as const;
      });
    const blocks = members
      .filter(({ type }) => type === 'block')
      .map((node) => this.#deeper(node, () => this.#block(node)));
    return { attributes: new Map(attributes), blocks };
  }

  templateFile(heredoc: Node): Expression {
    const at = { ...this.at(heredoc), start: 0, end: this.#text.length };
    return { is: 'template', at, parts: partsOf(this.#text, at, this.#markers(heredoc), 'heredoc') };
  }

  #block(node: Node): Block {
    const header = node.children.filter(({ type }) => type === 'identifier' || type === 'string_lit');
    const [type = '', ...labels] = header.map(({ text }) => text.replaceAll('"', ''));
    return { type, labels, at: this.at(node, header.at(-1)), ...this.body(node) };
  }

  #deeper<T>(node: Node, read: () => T): T {
    if (++this.#depth > MAX_DEPTH)
      throw buildFailure(`it is nested deeper than the limit of ${MAX_DEPTH} levels`, this.at(node));
    const result = read();
    this.#depth--;
    return result;
  }

  #operands(node: Node): Expression[] {
    return ofType(node, 'expression').map((child) => this.#expression(child));
  }

  #operand(node: Node, index: number): Expression {
    return this.#expression(this.#required(ofType(node, 'expression')[index], node));
  }

  #required(child: Node | undefined, parent: Node): Node {
    if (!child) throw buildFailure('an expression is missing', this.at(parent));
    return child;
  }

  /** The grammar has no node for a term: its start and the steps that follow it are siblings. */
  #term(nodes: readonly Node[], parent: Node): Expression {
    const first = this.#required(nodes[0], parent);
    const start = nodes.find(({ isNamed }) => isNamed) ?? first;
    const steps = nodes.filter(({ type }) => STEPS.includes(type));
    return steps.reduce<Expression>((of, step) => {
      const at = this.at(first, step);
      if (step.type === 'splat') return { is: 'splat', at };
      const inner = step.firstChild ?? step;
      if (inner.type === 'new_index') return { is: 'index', at, of, key: this.#operand(inner, 0) };
      return { is: 'index', at, of, key: { is: 'literal', at, value: step.text.replace(/^\.\s*/, '') } };
    }, this.#expression(start));
  }

  #expression(node: Node): Expression {
    if (!WRAPPERS.includes(node.type)) return this.#deeper(node, () => this.#bare(node));
    const children = childrenOf(node);
    return children.length > 1 ? this.#deeper(node, () => this.#term(children, node)) : this.#term(children, node);
  }

  #bare(node: Node): Expression {
    const at = this.at(node);
    switch (node.type) {
      case 'numeric_lit':
        return { is: 'literal', at, value: Number(node.text) };
      case 'bool_lit':
      case 'null_lit':
        return { is: 'literal', at, value: JSON.parse(node.text) };
      case 'variable_expr':
        return { is: 'name', at, name: node.text };
      case 'string_lit':
      case 'quoted_template':
        return this.#template(node, at.start + 1, at.end - 1, 'quoted');
      case 'heredoc_template': {
        const start = this.#text.indexOf('\n', at.start) + 1;
        const end = this.#text.lastIndexOf('\n', at.end - 1) + 1;
        return this.#template(node, start, end, this.#text.startsWith('<<-', at.start) ? 'indented' : 'heredoc');
      }
      case 'tuple':
        return { is: 'tuple', at, items: this.#operands(node) };
      case 'object':
        return {
          is: 'object',
          at,
          entries: ofType(node, 'object_elem').map((entry) => [this.#key(entry), this.#operand(entry, 1)]),
        };
      case 'function_call': {
        const [list = node] = ofType(node, 'function_arguments');
        const expands = ofType(list, 'ellipsis').length > 0;
        return { is: 'call', at, name: node.firstChild?.text ?? '', args: this.#operands(list), expands };
      }
      case 'unary_operation':
      case 'binary_operation':
        return this.#operation(node);
      case 'conditional':
        return this.#conditional(node);
      default:
        return this.#comprehension(node);
    }
  }

  /** A bare name is the key itself, and a name in parentheses is looked up. */
  #key(entry: Node): Expression {
    const key = this.#operand(entry, 0);
    return key.is === 'name' && key.at.start === this.at(entry).start
      ? { is: 'literal', at: key.at, value: key.name }
      : key;
  }

  #operation(node: Node): Expression {
    const children = childrenOf(node);
    const index = children.findIndex(({ isNamed, type }) => !isNamed && type !== '(' && type !== ')');
    const sides = [children.slice(0, index), children.slice(index + 1)].filter((side) => side.length);
    const operands = sides.map((side) => this.#term(side, node));
    return { is: 'operation', at: this.at(node), operator: children[index]?.type ?? '', operands };
  }

  /** The grammar groups `a ? b : c ? d : e` to the left, and HCL to the right. */
  #conditional(node: Node, no = this.#operand(node, 2)): Expression {
    const [at, yes] = [this.at(node), this.#operand(node, 1)];
    const before = ofType(node, 'expression')[0]?.firstChild;
    if (before?.type !== 'conditional') return { is: 'conditional', at, test: this.#operand(node, 0), yes, no };
    return this.#deeper(node, () =>
      this.#conditional(before, { is: 'conditional', at, test: this.#operand(before, 2), yes, no }),
    );
  }

  #comprehension(node: Node): Expression {
    const isObject = node.type === 'for_object_expr';
    const [filter] = ofType(node, 'for_cond').flatMap((condition) => this.#operands(condition));
    return {
      is: 'for',
      at: this.at(node),
      ...this.#loop(this.#required(ofType(node, 'for_intro')[0], node)),
      key: isObject ? this.#operand(node, 0) : undefined,
      value: this.#operand(node, isObject ? 1 : 0),
      filter,
      groups: ofType(node, 'ellipsis').length > 0,
    };
  }

  #loop(intro: Node): Loop {
    return { names: ofType(intro, 'identifier').map(({ text }) => text), collection: this.#operand(intro, 0) };
  }

  #template(node: Node, start: number, end: number, style: Style): Expression {
    const at = this.at(node);
    return { is: 'template', at, parts: partsOf(this.#text, { ...at, start, end }, this.#markers(node), style) };
  }

  /** Each `${…}` and `%{…}`. The grammar drops white space from the text between them, so that is read from the file. */
  #markers(template: Node): Marker[] {
    return template.children.flatMap((node): Marker[] => {
      const { type } = node;
      if (NESTED.includes(type)) return this.#deeper(node, () => this.#markers(node));
      const at = this.at(node);
      if (type === 'template_interpolation') return [{ is: 'interpolation', at, value: this.#operand(node, 0) }];
      if (type === 'template_if_intro') return [{ is: 'if', at, test: this.#operand(node, 0) }];
      if (type === 'template_for_start') return [{ is: 'for', at, ...this.#loop(node) }];
      const is = MARKERS[type];
      return is ? [{ is, at }] : [];
    });
  }
}
