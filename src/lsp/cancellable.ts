import { once } from 'node:events';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { complaintOf } from '../host/errors.ts';

/** Does the work of a request. One that is cancelled is answered at once, even if its work still waits for its turn. */
export async function cancellable<T>(token: CancellationToken, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const cancelled = once(signal, 'abort').then(() => Promise.reject(signal.reason));
  const listener = token.onCancellationRequested(() => controller.abort());
  try {
    if (token.isCancellationRequested) controller.abort();
    return await Promise.race([cancelled, work(signal)]);
  } catch (error) {
    if (error instanceof ResponseError) throw error;
    if (error instanceof Error && error.name === 'AbortError')
      throw new ResponseError(LSPErrorCodes.RequestCancelled, 'the request was cancelled');
    throw new ResponseError(LSPErrorCodes.RequestFailed, complaintOf(error));
  } finally {
    listener.dispose();
  }
}
