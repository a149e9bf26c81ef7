import type { ChildProcess } from 'node:child_process';
import { hostname } from 'node:os';
import pLimit from 'p-limit';
import { type JobRequest, QUEUE_BY_JOB_KIND, type Transport } from '../jobs/contract.ts';
import type { StanceModel } from '../jobs/stance/locate.ts';
import { forkModule } from './fork-module.ts';
import { sendRequest } from './ipc.ts';

/** Up to `size` processes, each started when first needed and replaced if it exits. */
function createPool(size: number, model: StanceModel, background: boolean) {
  const concurrencyLimiter = pLimit(size);
  const children = new Set<ChildProcess>();
  const busy = new Set<ChildProcess>();
  let closed = false;

  function acquireChild(): ChildProcess {
    const idle = [...children].find(
      (child) => child.connected && !child.killed && !busy.has(child),
    );
    if (idle) return idle;
    const child = forkModule('workers/transports/child', [JSON.stringify(model)], { background });
    children.add(child);
    return child.on('exit', () => children.delete(child));
  }

  return {
    run: <Output>(request: JobRequest, signal: AbortSignal) =>
      concurrencyLimiter(async () => {
        signal.throwIfAborted();
        if (closed) throw new Error('The pool is closed.');
        const child = acquireChild();
        busy.add(child);
        return sendRequest<Output>(child, request, signal).finally(() => busy.delete(child));
      }),
    close() {
      closed = true;
      for (const child of children) child.kill('SIGKILL');
    },
  };
}

/** Runs jobs on this machine: a single-threaded process per slot, and one more for forecasts. */
export function createLocalTransport(
  model: StanceModel,
  slots: number,
): Transport & AsyncDisposable {
  const pools = { encoder: createPool(slots, model, true), forecast: createPool(1, model, false) };
  async function close(): Promise<void> {
    for (const pool of Object.values(pools)) pool.close();
  }
  return {
    name: 'local',
    run: (kind, input, signal) => pools[QUEUE_BY_JOB_KIND[kind]].run({ kind, input }, signal),
    listWorkers: () => [{ name: hostname(), slots, model: model.id, refused: false }],
    close,
    [Symbol.asyncDispose]: close,
  };
}
