/** The blocks that tell Terraform not to destroy what leaves an address. */
import type { AddressMove } from '../../model/units/helm.ts';
import type { Module } from './modules.ts';
import type { Block, Expression } from './syntax.ts';

/** `prefix` is the address of this instance of the module, with its dot. */
export function movesIn({ blocks }: Module, prefix: string): AddressMove[] {
  return blocks.flatMap((block) => {
    if (block.type !== 'moved' && !isForgetting(block)) return [];
    const [from, to] = ['from', 'to'].map((key) => block.attributes.get(key)?.value);
    return from ? { from: prefix + addressOf(from), to: to && prefix + addressOf(to) } : [];
  });
}

function isForgetting({ type, blocks }: Block): boolean {
  const destroy = blocks.find((block) => block.type === 'lifecycle')?.attributes.get('destroy')?.value;
  return type === 'removed' && destroy?.is === 'literal' && destroy.value === false;
}

/** The parser gives a name after a dot as a literal, and a key in quotes as a template. */
function addressOf(expression: Expression): string {
  if (expression.is !== 'index') return expression.is === 'name' ? expression.name : '';
  const { of, key } = expression;
  if (key.is === 'literal') return addressOf(of) + (typeof key.value === 'number' ? `[${key.value}]` : `.${key.value}`);
  const parts = key.is === 'template' ? key.parts : [];
  return `${addressOf(of)}[${JSON.stringify(parts.map((part) => (part.is === 'text' ? part.text : '')).join(''))}]`;
}
