/** Simulates 100 workers with zero latency, to measure the server's own throughput. */

import { createLogger } from '../../../server/platform/logger.ts';
import type { Transport } from '../../../workers/jobs/contract.ts';
import type { StanceInput } from '../../../workers/jobs/stance/contract.ts';
import { serveJobs } from '../../../workers/transports/rabbitmq-worker.ts';

const [url = '', modelId = ''] = process.argv.slice(2);
const prediction = { status: 'scored', probabilities: { favor: 0.5, neutral: 0.3, against: 0.2 } };
const run = async (_kind: string, { pairs }: StanceInput) => ({
  predictions: pairs.map(() => prediction),
});

await serveJobs({
  url,
  modelId,
  slots: 100,
  run: run as unknown as Transport['run'],
  log: createLogger('error'),
  shutdownSignal: new AbortController().signal,
});
