import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY_MS } from '../common/time.ts';
import { applyRetention } from '../server/admin/privacy/retention.ts';
import { storeRecords } from '../server/ingestion/imports/store-records.ts';
import { sql, toRawSql } from '../server/platform/database/sql.ts';
import { startTestServer } from './support/server.ts';

const getTimestampDaysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer({ background: false });
});
afterAll(() => server.stop());

const selectRows = (query) => server.app.store.all(query);
const listStoredIds = async (sourceId) =>
  (
    await selectRows(sql`SELECT external_id FROM posts WHERE source_id = ${sourceId} ORDER BY 1`)
  ).map((buildPost) => buildPost.external_id);

/** Returns the names of the tables in which any cell contains `text`. */
async function findTablesContaining(text) {
  const tableNames = [];
  for (const { name } of await selectRows(sql`SHOW TABLES`)) {
    const matchingRows = await selectRows(
      sql`FROM ${toRawSql(name)} AS t WHERE contains(t::VARCHAR, ${text})`,
    );
    if (matchingRows.length) tableNames.push(name);
  }
  return tableNames;
}

async function getLastAuditEntry(action) {
  const [entry] = await selectRows(sql`FROM audit WHERE action = ${action} ORDER BY id DESC`);
  return { actor: entry.actor, ...entry.detail };
}

describe('erasing an author', () => {
  const buildPost = (id, author, text, overrides = {}) => ({
    id,
    author,
    text,
    platform: 'weibo',
    postedAt: getTimestampDaysAgo(1),
    ...overrides,
  });
  const records = [
    buildPost('the-original', 'leaver-77', 'Trams are marvellous', { stance: 'favor' }),
    buildPost('another-post', 'stayer-88', 'Buses will do', { stance: 'against' }),
    buildPost('bare-repost', 'stayer-88', '转发微博', {
      repostOf: 'the-original',
      stance: 'favor',
    }),
    buildPost('repost-twice', 'stayer-99', '转发微博', {
      repostOf: 'bare-repost',
      stance: 'favor',
    }),
    buildPost('rejected-one', 'leaver-77', 'Simply marvellous', { postedAt: 'no date' }),
    buildPost('rejected-two', 'stayer-88', 'Undated thoughts', { postedAt: 'no date' }),
  ];
  const byId = { body: { platform: ' Weibo', id: 'leaver-77' } };

  test('deletes all derived data, and skips their posts on re-import', async () => {
    const topic = await server.addScoredTopic(records);
    const { sourceId } = topic.rule;
    const [{ id: importId }] = await selectRows(sql`FROM imports WHERE source_id = ${sourceId}`);
    const unparsed = { line: 9, raw: '{"author": "leaver-77", "text": "marvellous' };
    const problem = { en: 'Cut off', zh: '不完整' };
    await storeRecords(server.app, { sourceId, importId }, [{ ...unparsed, problem }]);
    const preview = await server.api('POST /api/erasures/preview', byId);
    expect(preview).toMatchObject({ posts: 1, rejectedRows: 1, erased: false });
    expect(await selectRows(sql`FROM posts WHERE words = 'Trams are marvellous'`)).toHaveLength(2);
    expect(await selectRows(sql`FROM rejected_rows WHERE raw IS NOT NULL`)).toHaveLength(1);

    expect(await server.api('POST /api/erasures', byId)).toEqual({ ...preview, erased: true });
    expect(await selectRows(sql`SELECT stance FROM topic_posts WHERE stance IS NOT NULL`)).toEqual([
      { stance: -1 },
    ]);
    await server.addPosts(records);

    expect(await listStoredIds(sourceId)).toEqual(['another-post', 'bare-repost', 'repost-twice']);
    expect(await findTablesContaining('marvellous')).toEqual([]);
    expect(await findTablesContaining('leaver-77')).toEqual([]);
    expect(await findTablesContaining(preview.author)).toEqual(['audit', 'erased_authors']);
    expect(await findTablesContaining('Undated thoughts')).toEqual(['rejected_rows']);
    expect(await getLastAuditEntry('author.erase')).toEqual({
      actor: 'admin',
      author: preview.author,
      posts: 1,
    });
  });

  test('accepts a pseudonym, is idempotent, and works before any post is stored', async () => {
    const body = { platform: 'weibo', id: 'newcomer-5' };
    const { author } = await server.api('POST /api/erasures/preview', { body });
    const before = await server.api('GET /api/erasures');
    for (const pseudonym of [author, ` ${author.toUpperCase()} `]) {
      await server.api('POST /api/erasures', { body: { author: pseudonym } });
    }
    expect((await server.api('GET /api/erasures')).authors).toBe(before.authors + 1);
    expect(
      await listStoredIds(await server.addPosts([buildPost('late', body.id, 'Hello')])),
    ).toEqual([]);
  });

  test.each([
    [{}, 'author'],
    [{ author: "' OR true --" }, 'author'],
    [{ id: 'stayer-88' }, 'platform'],
    [{ platform: 'weibo', id: '[deleted]' }, 'id'],
    [{ platform: 'weibo', id: '' }, 'id'],
  ])('rejects %j', async (body, field) => {
    await expect(server.api('POST /api/erasures', { body })).rejects.toMatchObject({
      status: 400,
      field,
    });
  });
});

describe('retention', () => {
  const buildAgedPost = (days) => ({
    id: `aged-by-${days}-d`,
    text: `Aged ${days}`,
    postedAt: getTimestampDaysAgo(days),
  });

  test('deletes older posts and rejected rows, immediately and as they expire', async () => {
    expect(await server.api('GET /api/retention')).toEqual({ days: null });
    const records = [buildAgedPost(10), buildAgedPost(29), buildAgedPost(31), buildAgedPost(400)];
    const rejected = { id: 'no-date-at-all', text: 'An old reject', postedAt: 'never' };
    const topic = await server.addScoredTopic([...records, rejected]);
    const { sourceId } = topic.rule;
    const backdateRows = (table, column, days) =>
      server.app.store.run(sql`
        UPDATE ${toRawSql(table)} SET ${toRawSql(column)} = ${toRawSql(column)} - ${days * DAY_MS}
        WHERE source_id = ${sourceId}`);

    const body = { days: 30 };
    expect(await server.api('POST /api/retention/preview', { body })).toMatchObject({ expired: 2 });
    expect(await server.api('PUT /api/retention', { body })).toEqual({ deleted: 2 });
    expect(await getLastAuditEntry('retention.change')).toEqual({
      actor: 'admin',
      days: 30,
      posts: 2,
    });
    await server.addPosts(records);
    expect(await findTablesContaining('Aged 400')).toEqual([]);
    expect(await listStoredIds(sourceId)).toEqual(['aged-by-10-d', 'aged-by-29-d']);
    expect(await findTablesContaining('An old reject')).toEqual(['rejected_rows']);

    await backdateRows('posts', 'posted_at', 2);
    await backdateRows('rejected_rows', 'collected_at', 31);
    await applyRetention(server.app);
    expect(await listStoredIds(sourceId)).toEqual(['aged-by-10-d']);
    expect(await selectRows(sql`FROM topic_posts WHERE topic_id = ${topic.id}`)).toHaveLength(1);
    expect(await findTablesContaining('An old reject')).toEqual([]);

    await server.api('PUT /api/retention', { body: { days: null } });
    expect(await listStoredIds(await server.addPosts([buildAgedPost(400)]))).toEqual([
      'aged-by-400-d',
    ]);
  });

  test.each([0, -1, 1.5, '30', undefined])('rejects a period of %j', async (days) => {
    await expect(server.api('PUT /api/retention', { body: { days } })).rejects.toMatchObject({
      status: 400,
      field: 'days',
    });
  });
});
