import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { type JobReply, QUEUE_BY_JOB_KIND, type Transport, unwrapReply } from '../jobs/contract.ts';
import {
  ANNOUNCE_INTERVAL_MS,
  type Announcement,
  connectBroker,
  decodeMessage,
  encodeMessage,
  getBrokerQueue,
  PRESENCE_EXCHANGE,
} from './broker.ts';

/** An unconsumed job expires after this time. Its posts remain pending in the store. */
const JOB_TTL_MS = 60_000;

/** The server's side: sends jobs to `stancevane worker` processes and awaits their replies. */
export async function createRabbitmqTransport(
  url: string,
  modelId: string,
  log: Logger,
): Promise<Transport> {
  const pendingJobs = new Map<string, PromiseWithResolvers<JobReply>>();
  const announcements = new Map<string, Announcement & { receivedAt: number }>();
  let replyTo = '';

  function recordAnnouncement(worker: Announcement): void {
    if (worker.model !== modelId && !announcements.has(worker.name)) {
      log.warn(`refused worker ${worker.name}: it has model ${worker.model}, not ${modelId}`);
    }
    announcements.set(worker.name, { ...worker, receivedAt: worker.leaving ? 0 : Date.now() });
  }

  const broker = await connectBroker({
    url,
    modelId,
    log,
    async onOpen(channel, consume) {
      replyTo = (await channel.assertQueue('', { exclusive: true, durable: false })).queue;
      await channel.bindQueue(replyTo, PRESENCE_EXCHANGE, '');
      await consume(replyTo, (message) => {
        channel.ack(message);
        const content = decodeMessage(message);
        if (!content) return;
        const { fields, properties } = message;
        if (fields.exchange === PRESENCE_EXCHANGE) recordAnnouncement(content as Announcement);
        else pendingJobs.get(properties.correlationId)?.resolve(content as JobReply);
      });
    },
    onLost() {
      announcements.clear();
      const error = new Error('The connection to RabbitMQ was lost.');
      for (const job of pendingJobs.values()) job.reject(error);
    },
  });

  return {
    name: 'rabbitmq',
    async run(kind, input, signal) {
      signal.throwIfAborted();
      const channel = broker.getChannel();
      if (!channel) throw new Error('RabbitMQ cannot be reached.');
      const correlationId = randomUUID();
      const job = Promise.withResolvers<JobReply>();
      const onAbort = () => job.reject(signal.reason);
      pendingJobs.set(correlationId, job);
      signal.addEventListener('abort', onAbort);
      try {
        const queue = getBrokerQueue(QUEUE_BY_JOB_KIND[kind], modelId);
        const content = encodeMessage({ kind, input });
        const properties = { correlationId, replyTo, expiration: JOB_TTL_MS };
        channel.sendToQueue(queue, content, properties, (error) => error && job.reject(error));
        return unwrapReply(await job.promise);
      } finally {
        pendingJobs.delete(correlationId);
        signal.removeEventListener('abort', onAbort);
      }
    },
    listWorkers() {
      for (const { name, receivedAt } of announcements.values()) {
        if (Date.now() - receivedAt > 5 * ANNOUNCE_INTERVAL_MS) announcements.delete(name);
      }
      return Array.from(announcements.values(), ({ name, slots, model }) => {
        return { name, slots, model, refused: model !== modelId };
      });
    },
    close: broker.close,
  };
}
