import { Language, type Node, Parser } from 'web-tree-sitter';
import { startOf } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import type { Body, Expression } from './syntax.ts';
import { TreeReader } from './tree-reader.ts';

const MAX_LENGTH = 1024 * 1024;
/** In hundreds of steps. Recovery from errors can take very many, and serves only to find the line of the first. */
const MAX_RECOVERY = 100;
const SYNTAX_ERROR = 'it has a syntax error, or syntax that synclint does not know';
/** The grammar has no rule for a file that is one template, so such a file is read as a heredoc. */
const END = 'SYNCLINT_END_OF_TEMPLATE';
const OPENING = `template = <<${END}\n`;

let loading: Promise<HclParser> | undefined;

/** Each method throws a `Failure` for text that it cannot read. */
export class HclParser {
  readonly #parser: Parser;

  private constructor(language: Language) {
    this.#parser = new Parser().setLanguage(language);
  }

  static load(grammar: () => Uint8Array): Promise<HclParser> {
    loading ??= Parser.init().then(async () => new HclParser(await Language.load(grammar())));
    return loading;
  }

  body(file: string, text: string): Body {
    const reader = new TreeReader(file, text, 0);
    return this.#parse(file, text, reader, (root) => reader.body(root));
  }

  template(file: string, text: string): Expression {
    const reader = new TreeReader(file, text, OPENING.length);
    return this.#parse(file, `${OPENING}${text}\n${END}\n`, reader, (root) =>
      reader.templateFile(root.descendantsOfType('heredoc_template')[0] ?? root),
    );
  }

  #parse<T>(file: string, source: string, reader: TreeReader, read: (root: Node) => T): T {
    if (source.length > MAX_LENGTH) throw buildFailure('it is larger than the limit of 1 MiB', startOf(file));
    let recovery = 0;
    this.#parser.reset();
    const tree = this.#parser.parse(source, null, {
      progressCallback: ({ hasError }) => hasError && ++recovery > MAX_RECOVERY,
    });
    if (!tree) throw buildFailure(SYNTAX_ERROR, startOf(file));
    try {
      if (tree.rootNode.hasError) throw buildFailure(SYNTAX_ERROR, reader.at(firstError(tree.rootNode)));
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
}

function firstError(root: Node): Node {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find((child) => child.hasError)) node = inner;
  return node;
}
