/** What `main.ts` and the build need of the command. It is bundled twice: as modules, and for `compiled.ts`. */
export { processTerminal } from './process-terminal.ts';
export { run } from './program.ts';
export { leaveUntuned } from './v8-flags.ts';
