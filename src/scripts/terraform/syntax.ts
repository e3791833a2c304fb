/** HCL as plain data, which outlives the parser's tree. */
import type { TextOrigin } from '../../model/origin.ts';

export type Expression = { readonly at: TextOrigin } & (
  | { readonly is: 'literal'; readonly value: unknown }
  | { readonly is: 'template'; readonly parts: readonly Part[] }
  | { readonly is: 'tuple'; readonly items: readonly Expression[] }
  | { readonly is: 'object'; readonly entries: readonly (readonly [key: Expression, value: Expression])[] }
  | { readonly is: 'name'; readonly name: string }
  /** Both `a.b` and `a["b"]`. */
  | { readonly is: 'index'; readonly of: Expression; readonly key: Expression }
  | { readonly is: 'call'; readonly name: string; readonly args: readonly Expression[]; readonly expands: boolean }
  | { readonly is: 'operation'; readonly operator: string; readonly operands: readonly Expression[] }
  | { readonly is: 'conditional'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | Comprehension
  | { readonly is: 'splat' }
);

/** `for key, value in collection`, where the key may be left out. */
export interface Loop {
  readonly names: readonly string[];
  readonly collection: Expression;
}

export interface Comprehension extends Loop {
  readonly is: 'for';
  /** Absent if it makes a tuple. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly filter: Expression | undefined;
  /** It ends in `...`, so values with equal keys are gathered in a list. */
  readonly groups: boolean;
}

export type Part =
  | { readonly is: 'text'; readonly text: string; readonly at: TextOrigin }
  | { readonly is: 'interpolation'; readonly value: Expression }
  | { readonly is: 'if'; readonly test: Expression; readonly yes: readonly Part[]; readonly no: readonly Part[] }
  | ({ readonly is: 'for'; readonly body: readonly Part[] } & Loop);

export interface Body {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
}

interface Attribute {
  readonly name: TextOrigin;
  readonly value: Expression;
}

export interface Block extends Body {
  readonly type: string;
  readonly labels: readonly string[];
  /** The type and the labels. */
  readonly at: TextOrigin;
}
