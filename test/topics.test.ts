import { afterAll, expect, test } from 'vitest';
import { startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false });
const { api, addPosts } = server;
afterAll(() => server.stop());

const buildPost = (id, text, fields) => ({ id, text, postedAt: '2024-03-05T08:00:00Z', ...fields });
const createTopic = (rule) =>
  api('POST /api/topics', { body: { name: 'T', target: 'trams', timeZone: 'UTC', rule } });
const updateTopic = ({ id }, body) => api('PATCH /api/topics/:id', { params: { id }, body });
const listTopicPosts = async ({ id }) =>
  (await api('GET /api/topics/:id/posts', { params: { id } })).posts;
const listTopicTexts = async (topic) =>
  (await listTopicPosts(topic)).map(({ text }) => text).sort();

test('a topic includes existing and later posts, and is rebuilt when its rule changes', async () => {
  await addPosts([buildPost('k-1001', 'ferry early'), buildPost('k-1002', 'barge early')]);
  const topic = await createTopic({ kind: 'keywords', query: 'ferry' });
  await addPosts([buildPost('k-1003', 'ferry late'), buildPost('k-1004', 'barge late')]);
  expect(await listTopicTexts(topic)).toEqual(['ferry early', 'ferry late']);
  await updateTopic(topic, { rule: { kind: 'keywords', query: 'early' } });
  expect(await listTopicTexts(topic)).toEqual(['barge early', 'ferry early']);
});

test('a topic can be a source, or the rows with a value in a column', async () => {
  const sourceId = await addPosts([
    buildPost('c-1', 'one', { line: 'Red' }),
    buildPost('c-2', 'two', { line: 'Blue' }),
  ]);
  expect(await listTopicTexts(await createTopic({ kind: 'source', sourceId }))).toEqual([
    'one',
    'two',
  ]);
  expect(
    await listTopicTexts(await createTopic({ kind: 'column', column: 'line', value: 'red' })),
  ).toEqual(['one']);
});

test('replies join their parent’s topic, whichever arrives first', async () => {
  const topic = await createTopic({ kind: 'keywords', query: '缆车' });
  const buildId = (number) => `500000000000000${number}`;
  await addPosts([
    buildPost(buildId(3), 'c 我也是', { replyTo: buildId(2) }),
    buildPost(buildId(2), 'b 同意', { replyTo: buildId(1) }),
  ]);
  expect(await listTopicTexts(topic)).toEqual([]);
  await addPosts([buildPost(buildId(1), 'a 缆车开通了')]);
  await addPosts([buildPost(buildId(4), 'd 还行', { replyTo: buildId(3) })]);
  expect(await listTopicTexts(topic)).toEqual(['a 缆车开通了', 'b 同意', 'c 我也是', 'd 还行']);
});

test('an archived topic gains no posts, and is backfilled when it is restored', async () => {
  const topic = await createTopic({ kind: 'keywords', query: 'monorail' });
  await updateTopic(topic, { state: 'archived' });
  await addPosts([buildPost('m-1', 'a monorail')]);
  expect(await listTopicTexts(topic)).toEqual([]);
  await updateTopic(topic, { state: 'active' });
  expect(await listTopicTexts(topic)).toEqual(['a monorail']);
});

test('a new name keeps the scores, and a new target clears them all', async () => {
  const topic = await server.addScoredTopic([buildPost('s-1', 'good', { stance: 'favor' })]);
  await updateTopic(topic, { name: 'Renamed' });
  expect(await listTopicPosts(topic)).toMatchObject([{ stance: 'favor' }]);
  await updateTopic(topic, { target: 'buses' });
  expect(await listTopicPosts(topic)).toMatchObject([
    { stance: null, status: 'pending', probabilities: null },
  ]);
});

test('an invalid rule is rejected with its field name, and creates nothing', async () => {
  const before = await api('GET /api/topics');
  await expect(createTopic({ kind: 'keywords', query: 'a AND (b' })).rejects.toMatchObject({
    field: 'rule.query',
  });
  await expect(createTopic({ kind: 'source', sourceId: 999 })).rejects.toMatchObject({
    field: 'rule.sourceId',
  });
  expect(await api('GET /api/topics')).toEqual(before);
});

test('a preview counts the matches and scores a sample', async () => {
  await addPosts([
    buildPost('f-1', 'The funicular is wonderful'),
    buildPost('f-2', 'The funicular is awful'),
  ]);
  const body = { rule: { kind: 'keywords', query: 'funicular' }, target: 'the funicular' };
  const { matching, samples } = await api('POST /api/topics/preview', { body });
  expect(matching).toBe(2);
  expect(samples.map(({ stance }) => stance).sort()).toEqual(['against', 'favor']);
});

test('deleting a topic does not delete its posts', async () => {
  await addPosts([buildPost('g-1', 'a gondola')]);
  const { id } = await createTopic({ kind: 'keywords', query: 'gondola' });
  await api('DELETE /api/topics/:id', { params: { id } });
  await expect(listTopicPosts({ id })).rejects.toMatchObject({ status: 404 });
  expect(await listTopicTexts(await createTopic({ kind: 'keywords', query: 'gondola' }))).toEqual([
    'a gondola',
  ]);
});
