/** Follows `parse.go` of Go's `text/template/parse`. */
import { TemplateError } from '../errors.ts';
import { type Budget, MAX_NESTING } from '../limits.ts';
import { unquote } from './constants.ts';
import { type Lexeme, Lexer } from './lexer.ts';
import { type Names, PipelineParser, tooNested } from './pipeline.ts';
import { fitted } from './sharing.ts';
import { type Block, type Body, isBlank, type Node, type Source, type Template } from './tree.ts';
import { Variables } from './variables.ts';

type Tokens = Extract<Lexeme, { is: 'tokens' }>;

/** Plain text is cheap however long it is, and charts pass megabytes of CRDs through `tpl`. */
const STEPS_PER_TEXT = 8;

interface Scope extends Names {
  readonly depth: number;
  readonly isInRange: boolean;
}

/** Throws a `TemplateError`. Like Go, it refuses an undefined function or variable even where nothing would reach it. */
export const parseTemplate = (source: Source, functions: Names['functions'], budget?: Budget): Template =>
  new Parser(source, budget).parse({ functions, variables: new Variables(), depth: 0, isInRange: false });

const keywordOf = (action: Tokens | undefined): string | undefined => action?.tokens[0]?.text;

const syntaxError = (message: string, { place }: Tokens): TemplateError => new TemplateError('syntax', message, place);

class Parser {
  readonly #lexer: Lexer;
  readonly #budget: Budget | undefined;
  readonly #defines = new Map<string, Body>();

  constructor(source: Source, budget: Budget | undefined) {
    this.#budget = budget;
    this.#lexer = new Lexer(source);
  }

  parse(scope: Scope): Template {
    const { nodes, closer } = this.#list(scope);
    if (closer) throw syntaxError(`this ${keywordOf(closer)} belongs to no if, with or range`, closer);
    return { body: nodes, defines: this.#defines, tokens: this.#lexer.count };
  }

  /** Up to the next `else` or `end` of this level. */
  #list(scope: Scope): { nodes: Body; closer?: Tokens } {
    const nodes: Node[] = [];
    for (let lexeme = this.#lexer.next(); lexeme; lexeme = this.#lexer.next()) {
      this.#budget?.spend(lexeme.is === 'text' ? STEPS_PER_TEXT : lexeme.place.end - lexeme.place.start);
      if (lexeme.is === 'text') nodes.push(lexeme);
      else if (keywordOf(lexeme) === 'else' || keywordOf(lexeme) === 'end')
        return { nodes: fitted(nodes), closer: lexeme };
      else if (keywordOf(lexeme) === 'define') this.#define(lexeme, scope);
      else nodes.push(this.#action(lexeme, scope));
    }
    return { nodes };
  }

  #action(action: Tokens, scope: Scope): Node {
    const { tokens, place } = action;
    const pipelineFrom = (index: number) => new PipelineParser(tokens, index, place, scope).parse();
    const keyword = keywordOf(action);
    switch (keyword) {
      case 'if':
      case 'with':
      case 'range':
        return this.#block(keyword, action, 1, scope);
      case 'break':
      case 'continue':
        if (tokens.length > 1 || !scope.isInRange) throw syntaxError(`${keyword} must stand alone, in a range`, action);
        return { is: keyword, place };
      case 'template':
        return { is: 'template', place, name: nameIn(action), pipeline: tokens[2] && pipelineFrom(2) };
      case 'block': {
        const call = { is: 'template', place, name: nameIn(action), pipeline: pipelineFrom(2) } as const;
        this.#definition(action, scope);
        return call;
      }
      default:
        return { is: 'action', place, pipeline: pipelineFrom(0) };
    }
  }

  #define(action: Tokens, scope: Scope): void {
    if (scope.depth) throw syntaxError('define cannot stand inside a block; an end is missing before it', action);
    if (action.tokens.length > 2) throw syntaxError('define takes only a name', action);
    this.#definition(action, scope);
  }

  #definition(action: Tokens, { functions, depth }: Scope): void {
    if (depth > MAX_NESTING) throw tooNested(action.place);
    const name = nameIn(action);
    const { nodes, closer } = this.#list({ functions, variables: new Variables(), depth: depth + 1, isInRange: false });
    expectEnd(closer, action);
    const earlier = this.#defines.get(name);
    if (!earlier || isBlank(earlier)) this.#defines.set(name, nodes);
    else if (!isBlank(nodes)) throw syntaxError(`this file defines the template "${name}" twice`, action);
  }

  #block(is: Block['is'], action: Tokens, from: number, outer: Scope): Block {
    if (outer.depth > MAX_NESTING) throw tooNested(action.place);
    const scope = { ...outer, depth: outer.depth + 1 };
    const declared = scope.variables.count;
    const pipeline = new PipelineParser(action.tokens, from, action.place, scope).parse(is === 'range' ? 2 : 1);
    const { nodes: body, closer } = this.#list(is === 'range' ? { ...scope, isInRange: true } : scope);
    const otherwise = this.#otherwise(is, action, closer, scope);
    scope.variables.keepFirst(declared);
    return { is, place: action.place, pipeline, body, otherwise };
  }

  #otherwise(is: Block['is'], opener: Tokens, closer: Tokens | undefined, scope: Scope): Body {
    if (!closer || keywordOf(closer) !== 'else') {
      expectEnd(closer, opener);
      return [];
    }
    const chained = closer.tokens[1]?.text;
    // `else if` shares the `end` of the block that it continues.
    if (chained === is && is !== 'range') return [this.#block(is, closer, 2, scope)];
    if (chained)
      throw syntaxError(
        `the else of this ${is} ${is === 'range' ? 'must stand alone' : `can go on only with ${is}`}`,
        closer,
      );
    const rest = this.#list(scope);
    expectEnd(rest.closer, opener);
    return rest.nodes;
  }
}

function nameIn(action: Tokens): string {
  const literal = action.tokens[1]?.text ?? '';
  const name = /^["`]/.test(literal) ? unquote(literal) : undefined;
  if (name === undefined) throw syntaxError(`${keywordOf(action)} needs a name in quotes`, action);
  return name;
}

function expectEnd(closer: Tokens | undefined, opener: Tokens): void {
  if (!closer) throw syntaxError(`this ${keywordOf(opener)} has no end`, opener);
  if (keywordOf(closer) === 'else') throw syntaxError('this else cannot stand here', closer);
  if (closer.tokens.length > 1) throw syntaxError('end must stand alone', closer);
}
