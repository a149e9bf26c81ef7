/** Requests from a parent process to a child process, one at a time. */
import type { ChildProcess } from 'node:child_process';
import { captureReply, type JobReply, unwrapReply } from '../jobs/contract.ts';

/** A child sends any number of progress messages, then a reply. */
type ChildMessage = { progress: number } | JobReply;

/** Rejects with `JobFailedError` if `child` exits. Aborting `signal` kills `child`. */
export async function sendRequest<Output>(
  child: ChildProcess,
  request: object,
  signal: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<Output> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<JobReply>();
  const onMessage = (message: ChildMessage) =>
    'progress' in message ? onProgress?.(message.progress) : resolve(message);
  const onExit = (cause: unknown) =>
    resolve({ failure: `The worker process exited (${child.signalCode ?? cause}).` });
  const onAbort = () => {
    child.kill('SIGKILL');
    reject(signal.reason);
  };
  child.on('message', onMessage).on('exit', onExit).on('error', onExit);
  signal.addEventListener('abort', onAbort);
  try {
    child.send(request);
    return unwrapReply(await promise);
  } finally {
    child.off('message', onMessage).off('exit', onExit).off('error', onExit);
    signal.removeEventListener('abort', onAbort);
  }
}

/** Ignores write errors: they mean that the parent was killed, and `disconnect` follows. */
export function sendToParent(message: ChildMessage): void {
  process.send?.(message, () => {});
}

/** Replies to each request with the result of `handlers[kind](input)`, until the parent exits. */
export function serveParent<Kind extends string>(
  handlers: Record<Kind, (input: never) => unknown>,
): void {
  process.on('message', async ({ kind, input }: { kind: Kind; input: never }) => {
    sendToParent(await captureReply(() => handlers[kind](input)));
  });
  process.on('disconnect', () => process.exit());
}
