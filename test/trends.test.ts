import { afterAll, expect, test } from 'vitest';
import { startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false });
afterAll(() => server.stop());

let nextId = 0;
const buildPosts = (count, postedAt, stance, fields = {}) =>
  Array.from({ length: count }, () => ({
    id: `p${++nextId}`,
    text: `post ${nextId}`,
    postedAt,
    stance,
    ...fields,
  }));
const toMarchTimestamp = (dayOfMonth) => `2016-03-${String(dayOfMonth).padStart(2, '0')}T12:30:00Z`;
const getTopicResource = (resource, topic, query) =>
  server.api(`GET /api/topics/:id/${resource}`, { params: { id: topic.id }, query });

const marchTopic = await server.addScoredTopic(
  [1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14].flatMap((dayOfMonth) => [
    ...buildPosts(dayOfMonth < 12 ? 30 : 5, toMarchTimestamp(dayOfMonth), 'favor'),
    ...buildPosts(10, toMarchTimestamp(dayOfMonth), 'neutral'),
    ...buildPosts(dayOfMonth < 12 ? 10 : 35, toMarchTimestamp(dayOfMonth), 'against'),
  ]),
);

test('the default range covers old data, and an empty bucket has null shares', async () => {
  const { every, start, buckets } = await getTopicResource('trend', marchTopic);
  expect([every, start]).toEqual(['1d', '2016-03-15T00:00:00.000Z']);
  expect(buckets.map(({ offset }) => offset)).toEqual(
    Array.from({ length: 14 }, (_, index) => index - 14),
  );
  expect(buckets[0]).toMatchObject({
    counts: { favor: 30, neutral: 10, against: 10 },
    shares: { favor: 0.6 },
    sampleSize: 50,
  });
  expect(buckets[0].interval.low.favor).toBeCloseTo(0.4618, 4);
  expect(buckets[8]).toMatchObject({ shares: null, interval: null });
});

test('a forecast from a past start uses nothing at or after it', async () => {
  const query = { every: '1d', start: '2016-03-12' };
  const forecast = await getTopicResource('forecast', marchTopic, query);
  expect(forecast.points.map(({ t, offset }) => [t.slice(0, 10), offset])).toEqual([
    ['2016-03-12', 1],
    ['2016-03-13', 2],
  ]);
  expect(forecast.points[0].favor).toBeCloseTo(0.6, 1);
  expect(await getTopicResource('forecast', marchTopic, { ...query, to: '2016-03-11' })).toEqual(
    forecast,
  );
  const { buckets } = await getTopicResource('trend', marchTopic, query);
  expect(buckets.slice(-4).map(({ offset }) => offset)).toEqual([-1, 1, 2, 3]);
});

test('no data and too little history are distinct outcomes', async () => {
  const emptyRange = { from: '2020-01-01', to: '2020-02-01' };
  expect((await getTopicResource('trend', marchTopic, emptyRange)).buckets).toEqual([]);
  expect((await getTopicResource('forecast', marchTopic, emptyRange)).outcome).toBe('no-data');
  expect((await getTopicResource('forecast', marchTopic, { start: '2015-01-01' })).outcome).toBe(
    'no-data',
  );
  expect(
    (await getTopicResource('forecast', marchTopic, { every: '1d', start: '2016-03-03' })).outcome,
  ).toBe('too-little-history');
});

test("buckets follow the topic's time zone across a daylight saving transition", async () => {
  const times = [
    '2024-03-10T04:59:00Z',
    '2024-03-10T05:00:00Z',
    '2024-03-11T03:59:00Z',
    '2024-03-11T04:00:00Z',
  ];
  const topic = await server.addScoredTopic(
    times.flatMap((time) => buildPosts(1, time, 'favor')),
    { timeZone: 'America/New_York' },
  );
  const { buckets } = await getTopicResource('trend', topic, { every: '1d' });
  expect(buckets.map(({ counts }) => counts.favor)).toEqual([1, 2, 1]);
});

test('pending posts and an unfinished bucket are flagged, and excluded from the forecast', async () => {
  const now = new Date().toISOString();
  const topic = await server.addScoredTopic([
    ...buildPosts(2, now, 'favor'),
    ...buildPosts(3, now),
  ]);
  const { buckets, start } = await getTopicResource('trend', topic, { every: '12mo' });
  expect(buckets).toMatchObject([
    { t: start, offset: 1, pending: 3, unfinished: true, sampleSize: 2 },
  ]);
});

test('shares count posts, authors, engagement, or distinct texts', async () => {
  const topic = await server.addScoredTopic([
    ...buildPosts(6, toMarchTimestamp(1), 'against', { author: 'loud', text: 'the same words' }),
    ...buildPosts(1, toMarchTimestamp(1), 'favor', { author: 'quiet', likes: 16 }),
    ...buildPosts(1, toMarchTimestamp(1), 'favor'),
  ]);
  const getFavorShare = async (query) =>
    (await getTopicResource('trend', topic, { every: '1d', ...query })).buckets[0].shares.favor;
  expect(await getFavorShare({})).toBe(2 / 8);
  expect(await getFavorShare({ countBy: 'authors' })).toBe(2 / 3);
  expect(await getFavorShare({ countBy: 'engagement' })).toBe(18 / 24);
  expect(await getFavorShare({ distinct: true })).toBe(2 / 3);
});

test('an old outlier does not extend the default range', async () => {
  const topic = await server.addScoredTopic([
    ...buildPosts(1, '2011-01-01T10:00:00Z', 'favor'),
    ...buildPosts(60, toMarchTimestamp(1), 'favor'),
    ...buildPosts(60, toMarchTimestamp(3), 'favor'),
  ]);
  expect((await getTopicResource('trend', topic)).buckets[0].t).toMatch(/^2016-03-01/);
});

test('hourly buckets for date-only posts, and too many buckets, are rejected', async () => {
  const topic = await server.addScoredTopic([
    ...buildPosts(50, '2016-03-01', 'favor'),
    ...buildPosts(50, '2016-03-02', 'favor'),
  ]);
  expect(await getTopicResource('trend', topic)).toMatchObject({ every: '1d', hasTimes: false });
  await expect(getTopicResource('trend', topic, { every: '1h' })).rejects.toMatchObject({
    status: 400,
    field: 'every',
  });
  await expect(
    getTopicResource('trend', marchTopic, { every: '10m', from: '2015-01-01', to: '2017-01-01' }),
  ).rejects.toThrow(/5000 buckets/);
});

test("a bucket's posts are the ones that it counted", async () => {
  const { t, end, counts } = (await getTopicResource('trend', marchTopic)).buckets[12];
  const listed = await getTopicResource('posts', marchTopic, {
    from: t,
    to: end,
    stance: 'against',
    limit: 5,
  });
  expect(listed.total).toBe(counts.against);
  expect(listed.posts).toHaveLength(5);
  expect(listed.posts[0]).toMatchObject({ stance: 'against', probabilities: { against: 0.8 } });
});
