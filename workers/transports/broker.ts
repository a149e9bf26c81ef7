/** The RabbitMQ connection, topology and message encoding of the server and the workers. */
import { type ConfirmChannel, type ConsumeMessage, connect } from 'amqplib';
import type { Logger } from 'pino';
import type { QueueName, WorkerStatus } from '../jobs/contract.ts';

/** Workers publish announcements to this exchange, and the server consumes them. */
export const PRESENCE_EXCHANGE = 'stancevane.presence';
export const ANNOUNCE_INTERVAL_MS = 2000;
export type Announcement = Omit<WorkerStatus, 'refused'> & { leaving?: boolean };

/** Each model has its own queue, so a worker never gets a job meant for another model. */
export function getBrokerQueue(queueName: QueueName, modelId: string): string {
  return queueName === 'encoder' ? `stancevane.encoder.${modelId}` : 'stancevane.forecast';
}

export function encodeMessage(content: unknown): Buffer {
  return Buffer.from(JSON.stringify(content));
}

/** Undefined for a message that is not JSON. */
export function decodeMessage<Content>(message: ConsumeMessage): Content | undefined {
  try {
    return JSON.parse(message.content.toString());
  } catch {
    return undefined;
  }
}

type Consume = (queue: string, onMessage: (message: ConsumeMessage) => void) => Promise<string>;

/** Reconnects after every connection loss. `onOpen` sets up consumers on each new channel. */
export async function connectBroker(options: {
  url: string;
  modelId: string;
  log: Logger;
  onOpen(channel: ConfirmChannel, consume: Consume): Promise<void>;
  onLost?(): void;
}) {
  const { log, modelId } = options;
  const url = new URL(options.url);
  // The broker redelivers a frozen worker's jobs after two missed heartbeats.
  if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', '10');
  let openChannel: ConfirmChannel | undefined;

  const connection = await connect(url.href, {
    noDelay: true,
    timeout: 10_000,
    recovery: {
      waitForConnect: false,
      maxDelay: 3000,
      async setup(model: Awaited<ReturnType<typeof connect>>) {
        const channel = await model.createConfirmChannel();
        // Recovery covers connections only, so a lost channel or consumer drops its connection.
        const reconnect = () => setImmediate(() => model.close().catch(() => {}));
        channel.on('error', (error) => log.warn(`RabbitMQ: ${error.message}`));
        channel.on('close', () => {
          openChannel = undefined;
          options.onLost?.();
          reconnect();
        });
        await channel.assertExchange(PRESENCE_EXCHANGE, 'fanout');
        for (const queueName of ['encoder', 'forecast'] as const) {
          await channel.assertQueue(getBrokerQueue(queueName, modelId), {
            arguments: { 'x-queue-type': 'quorum' },
          });
        }
        await options.onOpen(channel, async (queue, onMessage) => {
          const consumer = await channel.consume(queue, (message) =>
            message ? onMessage(message) : reconnect(),
          );
          return consumer.consumerTag;
        });
        openChannel = channel;
      },
    },
  });
  connection.on('connect', () => log.info('connected to RabbitMQ'));
  connection.on('error', (error) => log.warn(`RabbitMQ: ${error.message}`));
  connection.on('reconnect-scheduled', ({ attempt, error }) => {
    if (attempt % 20 === 1) log.warn(`cannot reach RabbitMQ, retrying: ${error.message}`);
  });
  // `getChannel` returns undefined while there is no connection.
  return { getChannel: () => openChannel, close: () => connection.close() };
}
