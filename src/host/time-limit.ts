import { runInNewContext } from 'node:vm';

/** What `work` gives, or `undefined` if it had to be stopped. No timer can interrupt code that never yields. */
export function withinTime<T>(milliseconds: number, work: () => T): T | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
