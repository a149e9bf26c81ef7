import type { ForecastInput, ForecastOutput } from '../../common/forecast.ts';
import type { EmbeddingInput } from './embedding/contract.ts';
import type { StanceInput, StanceOutput } from './stance/contract.ts';

/** A job carries its whole input, so it is idempotent and any worker can run it. */
export interface Jobs {
  stance: { input: StanceInput; output: StanceOutput };
  forecast: { input: ForecastInput; output: ForecastOutput };
  /** One unit vector per text: the mean of the encoder's token states. */
  embedding: { input: EmbeddingInput; output: { vectors: number[][] } };
}

export type JobKind = keyof Jobs;
export type JobInput<Kind extends JobKind> = Jobs[Kind]['input'];
export type JobOutput<Kind extends JobKind> = Jobs[Kind]['output'];

export interface WorkerStatus {
  name: string;
  /** The number of scoring jobs that it runs concurrently. */
  slots: number;
  model: string;
  /** Its model differs from the server's, so it receives no scoring jobs. */
  refused: boolean;
}

export interface Transport {
  readonly name: 'local' | 'rabbitmq';
  /**
   * Rejects with `JobFailedError` if the job threw or crashed its worker. Any other rejection
   * (the signal, a lost connection) is transient, and the job can be retried.
   */
  run<Kind extends JobKind>(
    kind: Kind,
    input: JobInput<Kind>,
    signal: AbortSignal,
  ): Promise<JobOutput<Kind>>;
  listWorkers(): WorkerStatus[];
  close(): Promise<void>;
}

export class JobFailedError extends Error {}

/** Forecasts have a separate queue, so they never wait behind a scoring backlog. */
export const QUEUE_BY_JOB_KIND = {
  stance: 'encoder',
  embedding: 'encoder',
  forecast: 'forecast',
} as const;
export type QueueName = (typeof QUEUE_BY_JOB_KIND)[JobKind];

/** The messages between processes. */
export interface JobRequest {
  kind: JobKind;
  input: JobInput<JobKind>;
}
export type JobReply = { output: unknown } | { failure: string };

export async function captureReply(run: () => unknown): Promise<JobReply> {
  try {
    return { output: await run() };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}

export function unwrapReply<Output>(reply: JobReply): Output {
  if ('failure' in reply) throw new JobFailedError(reply.failure);
  return reply.output as Output;
}

/** A job exceeds this only if its worker hangs. */
export const JOB_TIMEOUT_MS = 60_000;
export const PAIRS_PER_JOB = 32;
