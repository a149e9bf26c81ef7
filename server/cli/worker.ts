import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../../workers/transports/local.ts';
import { serveJobs } from '../../workers/transports/rabbitmq-worker.ts';
import { createLogger } from '../platform/logger.ts';
import { readSettings } from '../platform/settings.ts';
export async function runWorker(shutdownSignal: AbortSignal): Promise<void> {
  const { amqpUrl: url, workers: slots, logLevel, model: modelName } = readSettings();
  if (!url) throw new Error('Set AMQP_URL to the RabbitMQ that the server uses.');
  const log = createLogger(logLevel);
  const model = await locateModel(modelName);
  await using pool = createLocalTransport(model, slots);
  // A worker that cannot run its models must exit before it takes any job.
  await Promise.all([
    pool.run('stance', { pairs: [] }, shutdownSignal),
    pool.run('forecast', { history: [] }, shutdownSignal),
  ]);
  log.info({ model: model.id, slots }, 'worker ready');
  await serveJobs({ url, modelId: model.id, slots, run: pool.run, log, shutdownSignal });
}
