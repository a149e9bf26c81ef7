import { Long, MongoClient, ObjectId, UUID } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sql } from '../server/platform/database/sql.ts';
import { startTestServer } from './support/server.ts';
import { isAnyProgramMissing, startMongo } from './support/services.ts';
import { buildPost, buildPosts, createLiveSourceClient } from './support/sources.ts';

describe.skipIf(isAnyProgramMissing('mongod'))('a MongoDB source', () => {
  let server, mongo, client, db, sources;
  const buildConnection = (collection, overrides) => ({
    kind: 'mongodb',
    url: mongo.url,
    database: 'crawl',
    collection,
    ...overrides,
  });

  beforeAll(async () => {
    [server, mongo] = await Promise.all([startTestServer(), startMongo()]);
    client = new MongoClient(mongo.url);
    db = client.db('crawl');
    sources = createLiveSourceClient(server);
  });
  afterAll(async () => {
    await client?.close();
    await server?.stop();
    await mongo?.stop();
  });

  test('keeps Long, Date and ObjectId values exact', async () => {
    const [_id, postedAt] = [new ObjectId(), new Date('2024-03-05T08:30:00.123Z')];
    await db.collection('types').insertMany([
      { id: Long.fromString('1764912345678901231'), text: 'one', postedAt, likes: Long.fromInt(3) },
      {
        id: Long.fromString('1764912345678901232'),
        text: 'two',
        postedAt: Long.fromNumber(+postedAt),
      },
      { _id, text: 'three', postedAt },
    ]);
    const { id } = await sources.add(buildConnection('types'));
    expect(await sources.listPosts(id)).toMatchObject(
      [
        { id: '1764912345678901231', postedAt: +postedAt, likes: 3 },
        { id: '1764912345678901232', postedAt: +postedAt },
        { id: _id.toHexString(), postedAt: +postedAt },
      ].sort((a, b) => a.id.localeCompare(b.id)),
    );
  });

  test('reads ids of every type across pages, then late inserts and updates in place', async () => {
    const buildId = (index) =>
      [index, `s${index}`, new ObjectId(), { n: index }, new UUID(), Long.fromInt(index)][
        index % 6
      ];
    const collection = db.collection('mixed');
    await collection.insertMany(
      buildPosts(0, 2500).map((post, index) => ({ _id: buildId(index), ...post })),
    );
    const { id, counts } = await sources.add(buildConnection('mixed'));
    expect(counts).toMatchObject({ read: 2500, new: 2500 });

    await collection.insertMany(
      buildPosts(2500, 2800).map((post, index) => ({ _id: -1 - index, ...post })),
    );
    await sources.waitUntilMatches(id, { counts: { read: 2800, new: 2800 } });

    for (const likes of [9, 0]) {
      await collection.updateOne({ _id: 's7' }, { $set: { likes } });
      await sources.applyAction(id, 'fetch');
      expect((await sources.listPosts(id)).find((post) => post.id === buildPost(7).id).likes).toBe(
        likes,
      );
    }
    expect((await sources.get(id)).counts).toMatchObject({ read: 2802, duplicate: 2 });
    await server.api('DELETE /api/sources/:id', { params: { id } });
    expect(await server.app.store.all(sql`FROM seen_entries WHERE source_id = ${id}`)).toEqual([]);
  });

  test('pages through text ids that a collation orders', async () => {
    const collection = await db.createCollection('collated', { collation: { locale: 'zh' } });
    const buildId = (index) => `${'aB阿Z波'[index % 5]}${index}`;
    await collection.insertMany(
      buildPosts(5000, 6100).map((post, index) => ({ _id: buildId(index), ...post })),
    );
    expect((await sources.add(buildConnection('collated'))).counts).toMatchObject({
      read: 1100,
      new: 1100,
    });
  });

  test('finds an update in the scheduled full scan, and never writes', async () => {
    await db.collection('quiet').insertMany(buildPosts(3000, 3003));
    const { id } = await sources.add(buildConnection('quiet'));
    await sources.applyAction(id, 'pause');
    await db
      .collection('quiet')
      .updateOne({ id: buildPost(3001).id }, { $set: { text: 'edited' } });
    await server.app.store.run(sql`
      UPDATE live_sources SET cursor = json_merge_patch(cursor, '{"sweep": {"dueAt": 0}}')
      WHERE source_id = ${id}`);
    await db.command({ profile: 2 });
    await sources.applyAction(id, 'resume');
    await db.command({ profile: 0 });
    expect((await sources.listPosts(id))[1].text).toBe('edited');
    const operations = await db.collection('system.profile').find({ ns: 'crawl.quiet' }).toArray();
    const commands = new Set(operations.map(({ command }) => Object.keys(command)[0]));
    expect([...commands].sort()).toEqual(['count', 'find']);
  });

  test('previews with a mapping, and lists the collections if the named one does not exist', async () => {
    await db.collection('odd').insertOne({ said: { words: '不错' }, when: '2024年3月5日 8:30' });
    const testConnection = (body) =>
      server.getClient('operator')('POST /api/live-sources/test', { body });
    const unmapped = await testConnection({ connection: buildConnection('odd') });
    expect(unmapped).toMatchObject({ size: 1, preview: { readable: 0, rejected: 1 } });
    const mapping = { text: 'said.words', postedAt: 'when' };
    const { preview } = await testConnection({
      connection: buildConnection('odd'),
      mapping,
      timeZone: 'Asia/Shanghai',
    });
    expect(preview.posts).toMatchObject([{ text: '不错', postedAt: '2024-03-05T00:30:00.000Z' }]);
    expect((await testConnection({ connection: buildConnection('od') })).others).toContain('odd');

    const { id, name, connection } = await sources.add(buildConnection('odd'));
    await server.api('PUT /api/live-sources/:id', {
      params: { id },
      body: { name, connection, mapping },
    });
    expect((await sources.applyAction(id, 'reread')).counts).toMatchObject({ new: 1, rejected: 1 });
  });

  test('authenticates with an unescaped password, and reports a wrong one', async () => {
    await client.db('admin').command({ createUser: 'reader', pwd: 'p@ss/w:rd?', roles: [] });
    const testConnection = (password) => {
      const url = mongo.url.replace('//', `//reader:${password}@`);
      return server.api('POST /api/live-sources/test', {
        body: { connection: buildConnection('odd', { url }) },
      });
    };
    await expect(testConnection('p@ss/w:rd?')).resolves.toHaveProperty('preview');
    await expect(testConnection('another')).rejects.toThrow('The login is wrong');
  });

  test('resumes after MongoDB is killed', async () => {
    await db
      .collection('outage')
      .insertMany(buildPosts(4000, 4010), { writeConcern: { journal: true } });
    const { id } = await sources.add(buildConnection('outage'));
    await mongo.kill();
    await mongo.restart();
    await db.collection('outage').insertMany(buildPosts(4010, 4020));
    await sources.waitUntilMatches(id, { state: 'live', counts: { read: 20, new: 20 } });
  });
});
