import { once } from 'node:events';
import { hostname } from 'node:os';
import type { ConfirmChannel, ConsumeMessage } from 'amqplib';
import type { Logger } from 'pino';
import { captureReply, JOB_TIMEOUT_MS, type JobRequest, type Transport } from '../jobs/contract.ts';
import {
  ANNOUNCE_INTERVAL_MS,
  type Announcement,
  connectBroker,
  decodeMessage,
  encodeMessage,
  getBrokerQueue,
  PRESENCE_EXCHANGE,
} from './broker.ts';

/** The worker's side: passes jobs to `run` until `shutdownSignal` aborts, then drains. */
export async function serveJobs(options: {
  url: string;
  modelId: string;
  slots: number;
  run: Transport['run'];
  log: Logger;
  shutdownSignal: AbortSignal;
}): Promise<void> {
  const { url, modelId, slots, log, shutdownSignal } = options;
  const name = `${hostname()}:${process.pid}`;
  const running = new Set<Promise<void>>();
  let consumerTags: string[] = [];

  async function handleMessage(channel: ConfirmChannel, message: ConsumeMessage): Promise<void> {
    const reply = await captureReply(() => {
      const request = decodeMessage<JobRequest>(message);
      if (!request) throw new Error('The job is not JSON.');
      return options.run(request.kind, request.input, AbortSignal.timeout(JOB_TIMEOUT_MS));
    });
    const { correlationId, replyTo: queue = '' } = message.properties;
    await new Promise((resolve) =>
      channel.sendToQueue(queue, encodeMessage(reply), { correlationId }, resolve),
    );
    channel.ack(message);
  }

  function announcePresence(channel: ConfirmChannel | undefined): void {
    const status: Announcement = { name, slots, model: modelId, leaving: shutdownSignal.aborted };
    try {
      channel?.publish(PRESENCE_EXCHANGE, '', encodeMessage(status));
    } catch {
      // The channel is closing; the next one announces again.
    }
  }

  const broker = await connectBroker({
    url,
    modelId,
    log,
    async onOpen(channel, consume) {
      const onMessage = (message: ConsumeMessage) => {
        // If the channel closes before the reply, the broker redelivers the job.
        const job = handleMessage(channel, message).catch(() => {});
        running.add(job);
        job.then(() => running.delete(job));
      };
      // One extra job is prefetched per slot, so that no core is idle during a round trip.
      await channel.prefetch(2 * slots);
      consumerTags = [await consume(getBrokerQueue('encoder', modelId), onMessage)];
      await channel.prefetch(2);
      consumerTags.push(await consume(getBrokerQueue('forecast', modelId), onMessage));
      announcePresence(channel);
    },
  });
  const timer = setInterval(() => announcePresence(broker.getChannel()), ANNOUNCE_INTERVAL_MS);

  if (!shutdownSignal.aborted) await once(shutdownSignal, 'abort');
  clearInterval(timer);
  announcePresence(broker.getChannel());
  await Promise.allSettled(consumerTags.map((tag) => broker.getChannel()?.cancel(tag)));
  await Promise.all(running);
  await broker.close();
}
