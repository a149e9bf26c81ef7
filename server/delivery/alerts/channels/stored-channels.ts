import { AppError, throwNotFound } from '../../../../common/errors.ts';
import type { User } from '../../../../common/roles.ts';
import { toZonedDateTime } from '../../../../common/time.ts';
import { writeAuditEntry } from '../../../platform/audit.ts';
import { type Sql, sql, toSqlJson } from '../../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../../platform/database/transaction.ts';
import type { Channel, ChannelSettings, Destination } from './schema.ts';

type ChannelInput = ChannelSettings & { destination?: Destination };

export async function listChannels(db: Reader, where: Sql = sql`true`): Promise<Channel[]> {
  const rows = await db.all<Channel & { settings: ChannelSettings }>(sql`
    SELECT id, settings, destination, next_brief_at AS nextBriefAt
    FROM channels WHERE ${where} ORDER BY id`);
  return rows.map(({ settings, ...row }) => ({ ...row, ...settings }));
}

export async function getChannel(db: Reader, id: number): Promise<Channel> {
  const [channel] = await listChannels(db, sql`id = ${id}`);
  return channel ?? throwNotFound({ en: 'channel', zh: '通知渠道' });
}

export const isSubscribed = (channel: Channel, topicId: number): boolean =>
  channel.topicIds?.includes(topicId) ?? true;

export async function listSubscribedChannels(db: Reader, topicId: number): Promise<Channel[]> {
  return (await listChannels(db)).filter((channel) => isSubscribed(channel, topicId));
}

export function computeNextBriefTime({ briefHour, timeZone }: ChannelSettings, after: number) {
  if (briefHour === null) return null;
  const today = toZonedDateTime(after, timeZone).withPlainTime({ hour: briefHour });
  if (today.epochMilliseconds > after) return today.epochMilliseconds;
  return today.add({ days: 1 }).withPlainTime({ hour: briefHour }).epochMilliseconds;
}

async function auditChannel(tx: Transaction, actor: User, verb: string, id: number) {
  const channel = await getChannel(tx, id);
  const detail = { channel: channel.name, kind: channel.destination.kind };
  await writeAuditEntry(tx, actor, `channel.${verb}`, detail);
  return channel;
}

export async function createChannel(tx: Transaction, actor: User, input: Required<ChannelInput>) {
  const { destination, ...settings } = input;
  const { id } = await tx.one<{ id: number }>(sql`
    INSERT INTO channels (settings, destination, next_brief_at)
    VALUES (${toSqlJson(settings)}, ${toSqlJson(destination)},
            ${computeNextBriefTime(settings, Date.now())}) RETURNING id`);
  return auditChannel(tx, actor, 'create', id);
}

const PASSWORD_REQUIRED = {
  en: 'The mail server or its user changed, so type the password again.',
  zh: '邮件服务器或用户名已更改，请重新输入密码。',
};

/** Reuses a password only for the same server, so that it cannot be redirected to another host. */
function reuseStoredPassword(input: Destination, stored: Destination): Destination {
  if (input.kind !== 'email' || stored.kind !== 'email') return input;
  if (input.password || !input.user || !stored.password) return input;
  const serverFields = ['host', 'port', 'security', 'user'] as const;
  const isSameServer = serverFields.every((field) => input[field] === stored[field]);
  if (!isSameServer) throw new AppError(PASSWORD_REQUIRED, { field: 'destination.password' });
  return { ...input, password: stored.password };
}

export async function updateChannel(tx: Transaction, actor: User, id: number, input: ChannelInput) {
  const { destination, ...settings } = input;
  const stored = (await getChannel(tx, id)).destination;
  await tx.run(sql`
    UPDATE channels SET settings = ${toSqlJson(settings)},
      destination = ${toSqlJson(destination ? reuseStoredPassword(destination, stored) : stored)},
      next_brief_at = ${computeNextBriefTime(settings, Date.now())}
    WHERE id = ${id}`);
  // The update may fix failing deliveries, so retry them immediately.
  await tx.run(sql`
    UPDATE deliveries SET due_at = ${Date.now()} WHERE channel_id = ${id} AND state = 'pending'`);
  return auditChannel(tx, actor, 'change', id);
}

export async function deleteChannel(tx: Transaction, actor: User, id: number): Promise<void> {
  await auditChannel(tx, actor, 'delete', id);
  await tx.run(sql`DELETE FROM deliveries WHERE channel_id = ${id}`);
  await tx.run(sql`DELETE FROM channels WHERE id = ${id}`);
}
