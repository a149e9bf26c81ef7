import { isDeepStrictEqual } from 'node:util';
import { AppError, throwNotFound } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import { getTopic } from '../../corpus/topics/get-topics.ts';
import { listLiveSources } from '../../ingestion/sources/stored-sources.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { type Login, resolveAccess } from '../../platform/connections/address.ts';
import { openMongo, testConnection } from '../../platform/connections/clients.ts';
import { type Sql, sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import type { SinkAction, SinkInput, SinkSettings } from './schema.ts';

export interface Sink {
  id: number;
  topicId: number;
  settings: SinkSettings;
  login: Login | null;
  paused: boolean;
  revision: number;
  finishedAt: number | null;
}

export function listSinks(db: Reader, condition: Sql = sql`true`): Promise<Sink[]> {
  return db.all(sql`
    SELECT id, topic_id AS topicId, settings, login, paused, revision, finished_at AS finishedAt
    FROM sinks WHERE ${condition} ORDER BY id`);
}

export async function getSink(db: Reader, id: number): Promise<Sink> {
  const [sink] = await listSinks(db, sql`id = ${id}`);
  return sink ?? throwNotFound({ en: 'sink', zh: '输出' });
}

/** Returns the counts by sink id. */
export async function countSentDocuments(db: Reader): Promise<Map<number, number>> {
  const rows = await db.all<{ id: number; sent: number }>(sql`
    SELECT sink_id AS id, count(digest) AS sent FROM sent_documents GROUP BY ALL`);
  return new Map(rows.map(({ id, sent }) => [id, sent]));
}

const CONFLICT_MESSAGES = {
  sink: {
    en: 'This is already sent to that collection. Change that sink, or send it again.',
    zh: '这些内容已经发送到该集合，请修改已有的输出或重新发送。',
  },
  source: {
    en: 'A source reads that collection. Choose another for the results.',
    zh: '有数据源正在读取该集合，请为结果另选一个集合。',
  },
};

/** Tests the connection, so that an unreachable sink is not saved. */
async function verifySinkInput({ topicId, connection: input, ...rest }: SinkInput, stored?: Sink) {
  const storedAccess = stored && { ...stored.settings.connection, login: stored.login };
  const access = resolveAccess(input, storedAccess);
  await testConnection(access.login, (signal) => openMongo(access, signal));
  const connection = { url: access.url, database: input.database, collection: input.collection };
  return { topicId, settings: { ...rest, connection }, login: access.login };
}

/** Two sinks with the same document ids would delete each other's documents. */
async function assertNoConflict(tx: Transaction, topicId: number, input: SinkSettings, id = 0) {
  const hasSameDocuments = ({ settings }: Sink) =>
    isDeepStrictEqual(settings.connection, input.connection) &&
    settings.content === input.content &&
    (input.content === 'posts' || settings.every === input.every);
  const errorOptions = { status: 409, field: 'connection.collection' };
  const others = await listSinks(tx, sql`topic_id = ${topicId} AND id <> ${id}`);
  if (others.some(hasSameDocuments)) throw new AppError(CONFLICT_MESSAGES.sink, errorOptions);
  const sourceConnection = { kind: 'mongodb', ...input.connection };
  const sources = await listLiveSources(tx);
  if (sources.some(({ connection }) => isDeepStrictEqual(connection, sourceConnection))) {
    throw new AppError(CONFLICT_MESSAGES.source, errorOptions);
  }
}

async function auditSink(tx: Transaction, user: User, verb: string, id: number): Promise<void> {
  const { topicId, settings } = await getSink(tx, id);
  const { connection, ...rest } = settings;
  const { name: topic } = await getTopic(tx, topicId);
  await writeAuditEntry(tx, user, `sink.${verb}`, { topic, ...connection, ...rest });
}

/** Causes every document to be sent again. */
function invalidateDigests(tx: Transaction, id: number): Promise<number> {
  return tx.run(sql`UPDATE sent_documents SET digest = NULL WHERE sink_id = ${id}`);
}

export async function createSink({ store }: App, user: User, input: SinkInput): Promise<number> {
  const { topicId, settings, login } = await verifySinkInput(input);
  return store.write(async (tx) => {
    await assertNoConflict(tx, topicId, settings);
    const { id } = await tx.one<{ id: number }>(sql`
      INSERT INTO sinks (topic_id, settings, login)
      VALUES (${topicId}, ${toSqlJson(settings)}, ${toSqlJson(login)}) RETURNING id`);
    await auditSink(tx, user, 'create', id);
    return id;
  });
}

export async function updateSink({ store }: App, user: User, id: number, input: SinkInput) {
  const { topicId, settings, login } = await verifySinkInput(input, await getSink(store, id));
  await store.write(async (tx) => {
    await assertNoConflict(tx, topicId, settings, id);
    await tx.run(sql`
      UPDATE sinks SET topic_id = ${topicId}, settings = ${toSqlJson(settings)},
        login = ${toSqlJson(login)}, finished_at = NULL, revision = revision + 1
      WHERE id = ${id}`);
    await tx.run(sql`UPDATE sent_documents SET topic_id = ${topicId} WHERE sink_id = ${id}`);
    await invalidateDigests(tx, id);
    await auditSink(tx, user, 'change', id);
  });
}

const ACTION_ASSIGNMENTS = {
  pause: sql`paused = true`,
  resume: sql`paused = false`,
  send: sql`paused = false, finished_at = NULL`,
};

export function applySinkAction({ store }: App, user: User, id: number, action: SinkAction) {
  return store.write(async (tx) => {
    await auditSink(tx, user, action, id);
    await tx.run(sql`
      UPDATE sinks SET ${ACTION_ASSIGNMENTS[action]}, revision = revision + 1 WHERE id = ${id}`);
    if (action === 'send') await invalidateDigests(tx, id);
  });
}

/** The sent documents remain in the collection. */
export function deleteSink({ store }: App, user: User, id: number): Promise<void> {
  return store.write(async (tx) => {
    await auditSink(tx, user, 'delete', id);
    await tx.run(sql`DELETE FROM sent_documents WHERE sink_id = ${id}`);
    await tx.run(sql`DELETE FROM sinks WHERE id = ${id}`);
  });
}
