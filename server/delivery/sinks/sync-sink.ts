/**
 * Compares a sink's expected documents with `sent_documents` and sends the difference, so that code
 * that updates or deletes posts does not depend on sinks.
 */

import type { Collection } from 'mongodb';
import { type App, onDataChange } from '../../platform/app.ts';
import { openMongo } from '../../platform/connections/clients.ts';
import {
  type ConnectionStatus,
  computePollDelay,
  markCaughtUp,
  SupersededError,
} from '../../platform/connections/supervisor.ts';
import { sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Store } from '../../platform/database/store.ts';
import { sleepUntilAborted } from '../../platform/periodic.ts';
import { createDocumentSource, type DocumentKey } from './documents.ts';
import type { Sink } from './stored-sinks.ts';

/** `sortKey` is null for a document to delete. */
type Difference = (DocumentKey | { _id: string; sortKey: null }) & { total: number };
type SentRow = { _id: string; digest?: string };

/** Replaces the `sent_documents` rows of `before` with `after`. */
function replaceSentDocuments(store: Store, sink: Sink, before: SentRow[], after: SentRow[]) {
  const toTable = (rows: SentRow[]) => toSqlTable(rows, { _id: 'VARCHAR', digest: 'UBIGINT' });
  return store.write(async (tx) => {
    if (!(await tx.first(sql`FROM sinks WHERE id = ${sink.id} AND revision = ${sink.revision}`))) {
      throw new SupersededError();
    }
    await tx.run(sql`
      DELETE FROM sent_documents
      WHERE sink_id = ${sink.id} AND document IN (SELECT _id FROM ${toTable(before)})`);
    await tx.run(sql`
      INSERT INTO sent_documents
      SELECT ${sink.id}, ${sink.topicId}, _id, digest FROM ${toTable(after)}`);
  });
}

/** Returns the milliseconds spent sending, excluding the comparison. */
async function sendChanges(
  store: Store,
  sink: Sink,
  collection: Collection<{ _id: string }>,
  status: ConnectionStatus,
): Promise<number> {
  const content = await createDocumentSource(store, sink);
  const differences = store.stream<Difference>(sql`
    SELECT coalesce(_id, document) AS _id, expected.digest, sortKey, count(*) OVER () AS total
    FROM (${content.expectedKeys}) AS expected
    FULL JOIN (FROM sent_documents WHERE sink_id = ${sink.id}) AS sent ON document = _id
    WHERE sortKey IS NULL OR sent.digest IS DISTINCT FROM expected.digest::UBIGINT
    ORDER BY sortKey NULLS FIRST`);
  let [processedCount, sendingMs] = [0, 0];
  for await (const batch of differences) {
    const startedAt = Date.now();
    const documents = await content.load(batch.filter((row) => row.sortKey !== null));
    const loadedIds = new Set(documents.map(({ _id }) => _id));
    const deletedIds = batch.map(({ _id }) => _id).filter((_id) => !loadedIds.has(_id));
    // Record the ids first, so that a document written just before a crash can still be deleted.
    const keys = batch.map(({ _id }) => ({ _id }));
    await replaceSentDocuments(store, sink, keys, keys);
    if (deletedIds.length) await collection.deleteMany({ _id: { $in: deletedIds } });
    const writes = documents.map(({ _id, digest, ...replacement }) => ({
      replaceOne: { filter: { _id }, replacement, upsert: true },
    }));
    if (writes.length) await collection.bulkWrite(writes, { ordered: false });
    const sentRows = documents.map(({ _id, digest }) => ({ _id, digest }));
    await replaceSentDocuments(store, sink, keys, sentRows);
    processedCount += batch.length;
    status.state = 'working';
    status.behind = (batch[0]?.total ?? processedCount) - processedCount;
    sendingMs += Date.now() - startedAt;
  }
  return sendingMs;
}

/** Synchronizes `sink` once or, if it is continuous, after each change until `signal` aborts. */
export async function syncSink(
  app: App,
  sink: Sink,
  status: ConnectionStatus,
  signal: AbortSignal,
) {
  const { store } = app;
  const { settings } = sink;
  const { url, database, collection: name } = settings.connection;
  const client = await openMongo({ url, login: sink.login }, signal);
  const collection = client.db(database).collection<{ _id: string }>(name);

  if (!settings.continuous) {
    await sendChanges(store, sink, collection, status);
    await store.run(sql`
      UPDATE sinks SET finished_at = ${Date.now()}
      WHERE id = ${sink.id} AND revision = ${sink.revision}`);
    return;
  }

  let isStale = true;
  onDataChange(app, () => (isStale = true), signal);
  while (!signal.aborted) {
    const [startedAt, wasStale] = [Date.now(), isStale];
    isStale = false;
    const sendingMs = wasStale ? await sendChanges(store, sink, collection, status) : 0;
    markCaughtUp(status);
    await sleepUntilAborted(computePollDelay(Date.now() - startedAt, sendingMs), signal);
  }
}
