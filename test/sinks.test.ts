import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sql } from '../server/platform/database/sql.ts';
import { startTestServer } from './support/server.ts';
import { isAnyProgramMissing, startMongo } from './support/services.ts';
import { buildPost, buildPosts } from './support/sources.ts';

const buildScoredPosts = (from, to) =>
  buildPosts(from, to).map((post) => ({ ...post, stance: 'favor' }));

describe.skipIf(isAnyProgramMissing('mongod'))('a MongoDB sink', () => {
  let server, mongo, client;
  const buildConnection = (collection) => ({ url: mongo.url, database: 'results', collection });
  const listDocuments = (name) =>
    client.db('results').collection(name).find().sort({ id: 1, t: 1 }).toArray();
  const getSink = async (id) => (await server.api('GET /api/sinks')).find((sink) => sink.id === id);
  const waitUntilMatches = (id, expected) =>
    expect.poll(() => getSink(id), { interval: 100 }).toMatchObject(expected);
  const addSink = (body) => server.getClient('operator')('POST /api/sinks', { body });
  const applySinkAction = (id, action) =>
    server.api('POST /api/sinks/:id/sending', { params: { id }, body: { action } });
  const applyScoringAction = (id, action) =>
    server.api('POST /api/topics/:id/scoring', { params: { id }, body: { action } });

  /** Pauses the topic, so that the scheduler does not overwrite its stances. */
  async function addTopic(records, fields) {
    const topic = await server.addScoredTopic(records, fields);
    await applyScoringAction(topic.id, 'pause');
    return topic.id;
  }

  beforeAll(async () => {
    [server, mongo] = await Promise.all([startTestServer(), startMongo()]);
    client = new MongoClient(mongo.url);
  });
  afterAll(async () => {
    await client?.close();
    await server?.stop();
    await mongo?.stop();
  });

  test('sends a date range once, masked, and resends it without duplicates', async () => {
    const mention = buildPost(0, { text: 'Ask @annsmith', stance: 'against' });
    const topicId = await addTopic([mention, ...buildScoredPosts(1, 12)]);
    const body = { topicId, connection: buildConnection('once'), to: '2024-03-05T00:10' };
    const { id } = await addSink(body);
    await waitUntilMatches(id, { state: 'done', documents: 10 });
    const first = await listDocuments('once');
    expect(first[0]).toMatchObject({
      type: 'post',
      id: mention.id,
      topic: 'Trams',
      text: 'Ask @***',
      stance: 'against',
      score: -1,
      postedAt: new Date(mention.postedAt),
    });
    await expect(addSink(body)).rejects.toMatchObject({ status: 409 });

    await client.db('results').collection('once').deleteOne({ id: mention.id });
    await applySinkAction(id, 'send');
    await waitUntilMatches(id, { state: 'done' });
    expect(await listDocuments('once')).toEqual(first);

    await server.api('DELETE /api/sinks/:id', { params: { id } });
    await waitUntilMatches((await addSink({ ...body, maskMentions: false })).id, { state: 'done' });
    expect(await listDocuments('once')).toMatchObject([
      { text: 'Ask @annsmith' },
      ...first.slice(1),
    ]);
  });

  test('syncs corrections, erasure, rescoring and retention, and keeps other documents', async () => {
    await client.db('results').collection('live').insertOne({ id: 'theirs' });
    const topicId = await addTopic(buildScoredPosts(100, 107));
    const { id } = await addSink({
      topicId,
      connection: buildConnection('live'),
      continuous: true,
    });
    await waitUntilMatches(id, { state: 'live', documents: 7 });
    const pollStances = () =>
      expect.poll(async () => (await listDocuments('live')).map((document) => document.stance));
    const listed = await server.api('GET /api/topics/:id/posts', { params: { id: topicId } });

    await server.api('PUT /api/topics/:id/labels/:postId', {
      params: { id: topicId, postId: listed.posts.at(-1).id },
      body: { stance: 'against' },
    });
    await server.api('POST /api/erasures', { body: { author: listed.posts[0].author } });
    await pollStances().toEqual(['against', ...Array(5).fill('favor'), undefined]);

    await applyScoringAction(topicId, 'rescore');
    await pollStances().toEqual(['against', ...Array(5).fill(null), undefined]);

    await server.api('PUT /api/retention', { body: { days: 30 } });
    await pollStances().toEqual([undefined]);
    await server.api('PUT /api/retention', { body: { days: null } });
  });

  test('sends a trend table with more buckets than the chart limit', async () => {
    const buildDatedPost = (index, postedAt, stance) =>
      buildPost(index, { postedAt, stance, author: 'trend' });
    const topicId = await addTopic([
      buildDatedPost(200, '2019-01-01T00:05:00Z', 'neutral'),
      buildDatedPost(201, '2024-03-05T08:31:00Z', 'favor'),
      buildDatedPost(202, '2024-03-05T08:39:00Z', 'against'),
    ]);
    const { id } = await addSink({
      topicId,
      connection: buildConnection('trend'),
      content: 'trend',
      every: '10m',
    });
    await waitUntilMatches(id, { state: 'done' });
    expect(await listDocuments('trend')).toMatchObject([
      { t: new Date('2019-01-01T00:00Z'), counts: { favor: 0, neutral: 1, against: 0 } },
      { t: new Date('2024-03-05T08:30Z'), shares: { favor: 0.5, neutral: 0, against: 0.5 } },
    ]);
  });

  test('retries rejected writes, and can delete documents written before the failure', async () => {
    const results = client.db('results');
    const topicId = await addTopic(
      buildScoredPosts(300, 303).map((post, index) => ({ ...post, author: `a${index}` })),
    );
    await results.createCollection('strict', { validator: { id: { $ne: buildPost(302).id } } });
    const { id } = await addSink({
      topicId,
      connection: buildConnection('strict'),
      continuous: true,
    });
    await waitUntilMatches(id, { state: 'failing' });
    const [delivered] = await listDocuments('strict');
    await server.api('POST /api/erasures', { body: { author: delivered.author } });
    await results.command({ collMod: 'strict', validator: {} });
    await waitUntilMatches(id, { state: 'live', documents: 2 });
    expect((await listDocuments('strict')).map((document) => document.id)).toEqual([
      buildPost(301).id,
      buildPost(302).id,
    ]);
  });

  test("never exposes its credentials, and rejects a source's collection", async () => {
    await client.db('admin').command({ createUser: 'writer', pwd: 'hunter2secret', roles: [] });
    const topicId = await addTopic(buildScoredPosts(400, 401));
    const connection = {
      ...buildConnection('secret'),
      username: 'writer',
      password: 'hunter2secret',
    };
    const { id } = await addSink({ topicId, connection });
    const outputs = [await getSink(id), await server.app.store.all(sql`FROM audit`)];
    expect(JSON.stringify(outputs)).not.toMatch(/hunter2secret|writer/);
    const otherHost = {
      ...buildConnection('secret'),
      url: mongo.url.replace('127.0.0.1', 'localhost'),
    };
    await expect(
      server.api('PUT /api/sinks/:id', {
        params: { id },
        body: { topicId, connection: otherHost },
      }),
    ).rejects.toMatchObject({ field: 'connection.password' });

    const source = { name: 'raw', connection: { kind: 'mongodb', ...buildConnection('raw') } };
    await server.api('POST /api/live-sources', { body: source });
    await expect(addSink({ topicId, connection: buildConnection('raw') })).rejects.toThrow(
      'A source reads',
    );
  });
});
