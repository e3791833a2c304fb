import { causeOf } from '../../host/errors.ts';
import { processTerminal } from '../process-terminal.ts';
import { EXIT } from '../terminal.ts';
import { annotate } from './runner.ts';
import { steps } from './steps.ts';

const terminal = processTerminal();
try {
  const step = steps[process.argv[2] ?? ''];
  if (!step) throw new Error(`name one of the steps ${Object.keys(steps).join(', ')}`);
  await step(terminal);
} catch (error) {
  annotate(terminal, 'error', causeOf(error));
  process.exitCode = EXIT.notDone;
}
