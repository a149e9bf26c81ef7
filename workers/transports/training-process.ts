import type { TrainingTasks } from '../jobs/training/tasks.ts';
import { forkModule } from './fork-module.ts';
import { sendRequest } from './ipc.ts';

/** Runs one task at a time. */
export type TrainingProcess = <Kind extends keyof TrainingTasks>(
  kind: Kind,
  input: Parameters<TrainingTasks[Kind]>[0],
  onProgress?: (share: number) => void,
) => Promise<ReturnType<TrainingTasks[Kind]>>;

/** Training blocks the event loop and needs much memory, so `callback` gets a child process. */
export async function spawnTrainingProcess<Result>(
  signal: AbortSignal,
  callback: (trainingProcess: TrainingProcess) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const child = forkModule('workers/transports/training-child', [], { background: true });
  child.on('error', () => {}); // Between tasks, the next request reports the failure.
  try {
    return await callback((kind, input, onProgress) =>
      sendRequest(child, { kind, input }, signal, onProgress),
    );
  } finally {
    child.kill('SIGKILL');
  }
}
