import { type Context, createContext, Script } from 'node:vm';

const CALL = new Script('work()');
/** Making one costs more than most work does. */
let context: Context | undefined;

/** What `work` gives, or `undefined` if it had to be stopped. No timer can interrupt code that never yields. */
export function withinTime<T>(milliseconds: number, work: () => T): T | undefined {
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
