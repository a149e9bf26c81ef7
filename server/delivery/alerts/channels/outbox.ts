import type { z } from 'zod';
import { getErrorMessage, type LocalizedMessage } from '../../../../common/errors.ts';
import { DAY_MS } from '../../../../common/time.ts';
import type { App } from '../../../platform/app.ts';
import { isIn, sql, toSqlJson } from '../../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../../platform/database/transaction.ts';
import type { Channel, delivery } from './schema.ts';
import { sendNotification } from './send.ts';
import { listChannels } from './stored-channels.ts';
import { formatPlainText, type NotificationPayload, TEMPLATES } from './templates.ts';

/** The backoff triples after each attempt: the ninth is due after about nine hours. */
const INITIAL_BACKOFF_MS = 10_000;
const MAX_ATTEMPTS = 9;
const RETENTION_MS = 30 * DAY_MS;
const EXPIRED = { en: 'The notification was not sent within 24 hours.', zh: '一天之内未能发出。' };

interface Notification {
  title: LocalizedMessage;
  text: LocalizedMessage;
  /** The dashboard path to link to. */
  path?: string;
  data?: object;
}

/** Localizes `message` for `channel`, and splits it into payloads of at most `maxBytes`. */
export function splitNotification(channel: Channel, message: Notification): NotificationPayload[] {
  const { language, dashboardUrl, destination } = channel;
  const link = dashboardUrl ? dashboardUrl.replace(/\/+$/, '') + (message.path ?? '') : undefined;
  const envelope = { title: message.title[language], link, data: message.data };
  const template = destination.kind === 'email' ? TEMPLATES.webhook : TEMPLATES[destination.kind];
  const isWithinLimit = (text: string) =>
    Buffer.byteLength(template.escape(formatPlainText({ ...envelope, text }))) <= template.maxBytes;

  const parts: string[] = [];
  for (const fragment of message.text[language].match(/.{1,250}(\n\n|$)|.{1,250}/gsu) ?? ['']) {
    const joined = (parts.at(-1) ?? '') + fragment;
    if (parts.length && isWithinLimit(joined)) parts[parts.length - 1] = joined;
    else parts.push(fragment);
  }
  return parts.map((text) => ({ ...envelope, text: text.trim() }));
}

/** The notification is sent after `tx` commits, and is retried across restarts. */
export async function enqueueNotification(
  tx: Transaction,
  { channelIds, ...message }: Notification & { channelIds: number[] },
) {
  const now = Date.now();
  for (const channel of await listChannels(tx, isIn(sql`id`, channelIds))) {
    for (const payload of splitNotification(channel, message)) {
      await tx.run(sql`
        INSERT INTO deliveries (channel_id, letter, created_at, due_at)
        VALUES (${channel.id}, ${toSqlJson(payload)}, ${now}, ${now})`);
    }
  }
}

type DueDelivery = { id: number; payload: NotificationPayload; attempts: number; ageMs: number };

async function deliverToChannel({ store, log }: App, channel: Channel, now: number): Promise<void> {
  const due = await store.all<DueDelivery>(sql`
    SELECT id, letter AS payload, attempts, ${now} - created_at AS ageMs FROM deliveries
    WHERE channel_id = ${channel.id} AND state = 'pending' AND due_at <= ${now}
    ORDER BY id LIMIT 10`);
  for (const { id, payload, attempts, ageMs } of due) {
    const isExpired = ageMs > DAY_MS;
    const failure = isExpired
      ? EXPIRED
      : await sendNotification(channel.destination, id, payload).catch(getErrorMessage);
    const isFinal = isExpired || attempts + 1 >= MAX_ATTEMPTS;
    await store.run(sql`
      UPDATE deliveries SET state = ${failure ? (isFinal ? 'failed' : 'pending') : 'sent'},
        attempts = ${attempts + Number(!isExpired)}, failure = ${toSqlJson(failure ?? null)},
        due_at = ${now + INITIAL_BACKOFF_MS * 3 ** attempts}
      WHERE id = ${id}`);
    if (!failure) continue;
    // Defer the rest to the next poll, so that a failing channel delays the others only briefly.
    return log.warn({ channel: channel.id, delivery: id, reason: failure.en }, 'delivery failed');
  }
}

/** Sends due deliveries: in order within a channel, and concurrently across channels. */
export async function sendDueDeliveries(app: App, now = Date.now()): Promise<void> {
  const channels = await listChannels(
    app.store,
    sql`id IN (SELECT channel_id FROM deliveries WHERE state = 'pending' AND due_at <= ${now})`,
  );
  if (!channels.length) return;
  await Promise.all(channels.map((channel) => deliverToChannel(app, channel, now)));
  await app.store.run(sql`DELETE FROM deliveries WHERE created_at < ${now - RETENTION_MS}`);
}

export function listDeliveries(db: Reader): Promise<z.input<typeof delivery>[]> {
  return db.all(sql`
    SELECT id, channel_id AS channelId, letter->>'title' AS title, state, attempts, failure,
           created_at AS createdAt, due_at AS dueAt
    FROM deliveries ORDER BY id DESC LIMIT 100`);
}
