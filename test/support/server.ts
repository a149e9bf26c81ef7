import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { STANCE_SCORE } from '../../common/stances.ts';
import { issueCredential } from '../../server/admin/accounts/credentials.ts';
import { createUser } from '../../server/admin/accounts/users.ts';
import { startServer } from '../../server/app/start-server.ts';
import { createTokenClient } from '../../server/cli/api-client.ts';
import { createSource } from '../../server/corpus/sources/sources.ts';
import { createImport } from '../../server/ingestion/imports/import-records.ts';
import { storeRecords } from '../../server/ingestion/imports/store-records.ts';
import { sql, toSqlTable } from '../../server/platform/database/sql.ts';
import { readSettings } from '../../server/platform/settings.ts';

export const PASSWORD = 'a test password';

export const createTemporaryDirectory = () => mkdtemp(join(tmpdir(), 'stancevane-test-'));

/**
 * A real server in this process, on a free port, with users named admin, operator and analyst.
 * `background: false` disables scoring and source polling; `users: false` creates no users.
 */
export async function startTestServer({ env = {}, background = true, users = true } = {}) {
  const dataDirectory = env.STANCEVANE_DATA ?? (await createTemporaryDirectory());
  const settings = readSettings({
    PORT: '0',
    STANCEVANE_DATA: dataDirectory,
    STANCEVANE_WORKERS: '1',
    STANCEVANE_LOG: 'error',
    STANCEVANE_FORECAST_TIMEOUT_MS: '60000',
    ...env,
  });
  const server = await startServer(settings, { background, web: process.env.STANCEVANE_TEST_WEB });
  const { app, url } = server;
  const tokens = {};
  for (const role of users ? ['admin', 'operator', 'analyst'] : []) {
    tokens[role] = await app.store.write(async (tx) => {
      const existingUser = await tx.first(sql`SELECT id FROM users WHERE name = ${role}`);
      const user = existingUser ?? (await createUser(tx, { name: role, role, password: PASSWORD }));
      return issueCredential(tx, user.id, 'token', 'test');
    });
  }
  const api = createTokenClient(url, tokens.admin);

  /** Stores `records` (`{ id, text, author, postedAt }`) in a new source, and returns its id. */
  async function addPosts(records, name = 'test posts') {
    const origin = await app.store.write(async (tx) => {
      const sourceId = await createSource(tx, { name, kind: 'file', timeZone: 'UTC' });
      return { sourceId, importId: await createImport(tx, sourceId, name) };
    });
    await storeRecords(
      app,
      origin,
      records.map((record, index) => ({ line: index + 1, record })),
    );
    return origin.sourceId;
  }

  /**
   * Creates a topic whose scores come from each record's `stance` and optional `probabilities`,
   * without running the model. A record without `stance` stays pending.
   */
  async function addScoredTopic(records, fields = {}) {
    const sourceId = await addPosts(records.map(({ stance, probabilities, ...record }) => record));
    const body = { name: 'Trams', target: 'trams', timeZone: 'UTC', ...fields };
    const rows = records
      .filter(({ stance }) => stance)
      .map(({ id, stance, probabilities }) => ({
        id: String(id),
        stance: STANCE_SCORE[stance],
        ...(probabilities ?? { favor: 0.1, neutral: 0.1, against: 0.1, [stance]: 0.8 }),
      }));
    const types = {
      id: 'VARCHAR',
      stance: 'INT',
      favor: 'FLOAT',
      neutral: 'FLOAT',
      against: 'FLOAT',
    };
    const topic = await api('POST /api/topics', {
      body: { ...body, rule: { kind: 'source', sourceId } },
    });
    await app.store.run(sql`
      UPDATE topic_posts SET status = 'scored', model = ${app.model.id}, model_stance = r.stance,
        p_favor = r.favor, p_neutral = r.neutral, p_against = r.against
      FROM posts JOIN ${toSqlTable(rows, types)} AS r ON r.id = posts.external_id
      WHERE topic_id = ${topic.id} AND post_id = posts.id`);
    app.events.emit('topics');
    app.events.emit('scores', [topic.id]);
    return topic;
  }

  return {
    ...server,
    dataDirectory,
    tokens,
    /** The admin's client. */
    api,
    getClient: (role) => createTokenClient(url, tokens[role]),
    addPosts,
    addScoredTopic,
    /** Waits until no post is pending. */
    waitUntilScored: () =>
      expect
        .poll(async () => (await api('GET /api/scoring')).topics.every((topic) => !topic.pending), {
          timeout: 120_000,
          interval: 200,
        })
        .toBe(true),
    async stop() {
      await server.stop();
      if (!env.STANCEVANE_DATA) await rm(dataDirectory, { recursive: true });
    },
  };
}
