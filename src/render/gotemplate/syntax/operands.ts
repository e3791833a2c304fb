import { type Body, type Command, type Node, nodesIn, type Pipeline } from './tree.ts';

export const pipelineOf = (node: Node): Pipeline | undefined => ('pipeline' in node ? node.pipeline : undefined);

/** The commands of a pipeline, and of the parentheses in it. A function that stands as an argument is one too. */
export function* commandsIn(pipeline: Pipeline | undefined): Generator<Command> {
  for (const command of pipeline?.commands ?? []) {
    yield command;
    for (const operand of [command.head, ...command.args]) {
      if (operand.is === 'group') yield* commandsIn(operand.pipeline);
      else if (operand.is === 'function' && operand !== command.head) yield { head: operand, args: [] };
    }
  }
}

export function* commandsOfBody(body: Body): Generator<Command> {
  for (const node of nodesIn(body)) yield* commandsIn(pipelineOf(node));
}

export const functionOf = ({ head }: Command): string | undefined => (head.is === 'function' ? head.name : undefined);

/** The first argument, if it is a string that is written out. */
export const literalOf = ({ args: [first] }: Command): string | undefined =>
  first?.is === 'constant' && typeof first.value === 'string' ? first.value : undefined;
