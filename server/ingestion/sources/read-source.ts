import { Readable } from 'node:stream';
import type { User } from '../../../common/roles.ts';
import type { App } from '../../platform/app.ts';
import type { Login } from '../../platform/connections/address.ts';
import { openMongo, openRedis, testConnection } from '../../platform/connections/clients.ts';
import {
  type ConnectionStatus,
  computePollDelay,
  markCaughtUp,
} from '../../platform/connections/supervisor.ts';
import { sleepUntilAborted } from '../../platform/periodic.ts';
import { readBytes } from '../files/read-records.ts';
import { getPostOptions } from '../mapping/map-record.ts';
import { previewRecords } from '../mapping/preview.ts';
import { createDirectoryReader } from './readers/directory.ts';
import { SAMPLE_SIZE, type Sample, type SourceReader } from './readers/reader.ts';
import { createRedisReader } from './readers/redis.ts';
import type { Connection, SourceTestInput } from './schema.ts';
import { openSourceWriter } from './source-writer.ts';
import { getLiveSource, type LiveSource, resolveConnection } from './stored-sources.ts';

/** Polls `source` until `signal` aborts or a read throws. */
export async function pollSource(
  app: App,
  source: LiveSource,
  status: ConnectionStatus,
  signal: AbortSignal,
) {
  if (source.connection.kind === 'http') {
    status.state = 'live';
    return;
  }
  const reader = await openReader(app, source.connection, source.login, signal);
  const writer = await openSourceWriter(app, source, status, signal);
  while (!signal.aborted) {
    const startTime = Date.now();
    writer.writeDurationMs = 0;
    await reader.read(writer);
    markCaughtUp(status);
    await sleepUntilAborted(
      computePollDelay(Date.now() - startTime, writer.writeDurationMs),
      signal,
    );
  }
}

/** The reader's connection closes when `signal` aborts. */
async function openReader(
  { settings: { dataDirectory } }: App,
  connection: Exclude<Connection, { kind: 'http' }>,
  login: Login | null,
  signal: AbortSignal,
): Promise<SourceReader> {
  if (connection.kind === 'folder') return createDirectoryReader(connection.path, dataDirectory);
  const access = { url: connection.url, login };
  if (connection.kind === 'redis')
    return createRedisReader(await openRedis(access, signal), connection);
  const { createMongoReader } = await import('./readers/mongodb.ts');
  const client = await openMongo(access, signal);
  return createMongoReader(client.db(connection.database), connection.collection);
}

const MAX_ALTERNATIVES = 20;

async function parseSample(text = ''): Promise<Sample> {
  for await (const rows of readBytes(Readable.from([Buffer.from(text)]))) {
    return { rows: rows.slice(0, SAMPLE_SIZE), size: rows.length };
  }
  return { rows: [], size: 0 };
}

/** Connects and previews the latest records. Nothing is stored or removed. */
export async function testSource(app: App, user: User, input: SourceTestInput) {
  const stored = input.sourceId ? await getLiveSource(app.store, input.sourceId) : undefined;
  const { connection, login } = await resolveConnection(app, user, input.connection, stored);
  const { rows, size, others } = await testConnection(login, async (signal) =>
    connection.kind === 'http'
      ? parseSample(input.sample)
      : (await openReader(app, connection, login, signal)).readSample(),
  );
  const options = getPostOptions({ ...input, kind: connection.kind }, app.pseudonymKey);
  const preview = await previewRecords(rows, options);
  return { size, others: others?.sort().slice(0, MAX_ALTERNATIVES) ?? [], preview };
}
