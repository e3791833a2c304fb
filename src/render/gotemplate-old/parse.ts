import type { Span } from '../../base/span.ts';
import type { Token } from './lexer.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { MAX_NESTING, type Names, PipelineParser } from './pipeline.ts';
import { type Block, type Node, TemplateError } from './syntax.ts';

type Action = Extract<Piece, { is: 'action' }>;

interface State extends Names {
  /** What is left to read, last first. */
  readonly pieces: Piece[];
}

/** Throws a `TemplateError`. Like Go, it refuses an undefined function or variable even where nothing would reach it. */
export function parseTemplate(text: string, isFunction: Names['isFunction']): readonly Node[] {
  const { nodes, closer } = parseList({ pieces: piecesOf(text).reverse(), isFunction, variables: ['$'] }, 0);
  if (closer)
    throw new TemplateError('syntax', `${closer.tokens[0]?.text} belongs to no if, with or range`, closer.span);
  return nodes;
}

/** Up to the next `else` or `end` of this level. */
function parseList(state: State, depth: number): { nodes: Node[]; closer?: Action } {
  const nodes: Node[] = [];
  for (let piece = state.pieces.pop(); piece; piece = state.pieces.pop()) {
    if (piece.is === 'text') nodes.push(piece);
    else if (['else', 'end'].includes(piece.tokens[0]?.text ?? '')) return { nodes, closer: piece };
    else nodes.push(parseAction(state, piece.tokens, piece.span, depth));
  }
  return { nodes };
}

function parseAction(state: State, tokens: readonly Token[], span: Span, depth: number): Node {
  if (depth > MAX_NESTING) throw new TemplateError('limit', `it nests deeper than ${MAX_NESTING} levels`, span);
  const keyword = tokens[0]?.text;
  switch (keyword) {
    case 'if':
    case 'with':
    case 'range':
      return parseBlock(state, keyword, tokens.slice(1), span, depth + 1);
    case 'break':
    case 'continue':
      return { is: keyword };
    case 'define':
    case 'block':
      expectEnd(parseList({ ...state, variables: ['$'] }, depth + 1).closer, keyword, span);
      return keyword === 'define' ? { is: 'text', text: '', span } : { is: 'unsupported', name: keyword, span };
    case 'template':
      return { is: 'unsupported', name: keyword, span };
    default:
      return { is: 'print', pipeline: new PipelineParser(tokens, span, state).parse() };
  }
}

/** Follows Go's `parseControl`. */
function parseBlock(state: State, is: Block['is'], tokens: readonly Token[], span: Span, depth: number): Block {
  const outer = state.variables.length;
  const pipeline = new PipelineParser(tokens, span, state).parse();
  const { nodes: body, closer } = parseList(state, depth);
  const otherwise = parseOtherwise(state, is, closer, span, depth);
  state.variables.length = outer;
  return { is, pipeline, body, otherwise };
}

function parseOtherwise(state: State, is: Block['is'], closer: Action | undefined, span: Span, depth: number): Node[] {
  if (closer?.tokens[0]?.text !== 'else') {
    expectEnd(closer, is, span);
    return [];
  }
  const chained = closer.tokens.slice(1);
  // `else if` shares the `end` of the block that it continues.
  if (chained[0]?.text === is && is !== 'range') return [parseAction(state, chained, closer.span, depth)];
  if (chained.length) throw new TemplateError('syntax', `${chained[0]?.text} cannot follow this else`, closer.span);
  const rest = parseList(state, depth);
  expectEnd(rest.closer, is, span);
  return rest.nodes;
}

function expectEnd(closer: Action | undefined, keyword: string, span: Span): void {
  if (closer?.tokens.length === 1 && closer.tokens[0]?.text === 'end') return;
  throw new TemplateError('syntax', `this ${keyword} has no end`, span);
}
