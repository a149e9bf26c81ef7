import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { computeShift, findSignificantChanges } from '../server/analytics/explore/changes.ts';
import { createPeriod } from '../server/analytics/trends/period.ts';
import { buildTopicCondition, resolveSearch } from '../server/corpus/posts/filter.ts';
import { createIdSet } from '../server/corpus/posts/id-set.ts';
import { countPosts } from '../server/corpus/posts/list-posts.ts';
import { sql } from '../server/platform/database/sql.ts';
import { createSeededRandom } from '../workers/algorithms/math/random.ts';
import { startTestServer } from './support/server.ts';

let server, api, trams, buses, topAuthor;

/** 100 posts a day from 1 March. Favor falls from 60 to 20 on the 8th. */
const twoWeeksOfPosts = Array.from({ length: 1400 }, (_, index) => {
  const [day, indexInDay] = [Math.floor(index / 100), index % 100];
  const favorCount = day < 7 ? 60 : 20;
  return {
    id: `t${index}`,
    text: `${indexInDay % 10 ? 'trams' : 'trams and buses'} post ${index}`,
    author: indexInDay < 10 ? 'loud' : `author${indexInDay}`,
    postedAt: new Date(Date.UTC(2024, 2, 1 + day, 9, indexInDay % 60)).toISOString(),
    stance:
      indexInDay < favorCount ? 'favor' : indexInDay < favorCount + 10 ? 'neutral' : 'against',
    likes: index === 0 ? 100 : indexInDay < 10 ? 1 : 0,
    comments: index === 51 ? 40 : 0,
    reposts: index === 1399 ? 30 : 0,
  };
});

beforeAll(async () => {
  server = await startTestServer({ background: false });
  api = server.getClient('analyst');
  trams = await server.addScoredTopic(twoWeeksOfPosts);
  await server.addPosts([{ id: 'b', text: 'buses', postedAt: '2024-03-14T20:00:00Z' }], 'late');
  const rule = { kind: 'keywords', query: 'buses' };
  buses = await server.api('POST /api/topics', {
    body: { name: 'Buses', target: 'buses', timeZone: 'Asia/Shanghai', rule },
  });
  await server.app.store.run(sql`
    UPDATE topic_posts SET status = 'scored', model_stance = -1 WHERE topic_id = ${buses.id}`);
  topAuthor = (await api('GET /api/hot/authors'))[0].author;
});
afterAll(() => server.stop());

const countListedPosts = async (id, query) =>
  (await api('GET /api/topics/:id/posts', { params: { id }, query })).total;

describe('overview', () => {
  test("compares a topic's last week with the week before", async () => {
    const [{ posts, openAlerts, latest }] = await api('GET /api/overview');
    expect([posts, openAlerts]).toEqual([1400, 0]);
    expect(latest.now).toMatchObject({
      t: '2024-03-08T00:00:00.000Z',
      counts: { favor: 140, neutral: 70, against: 490 },
      sampleSize: 700,
    });
    expect(latest.shift.by.favor).toBeCloseTo(-0.4);
    expect(latest.sparkline).toHaveLength(14);
    const periodFilter = { from: latest.now.t, to: latest.now.end, stance: 'favor' };
    expect(await countListedPosts(trams.id, periodFilter)).toBe(140);
  });

  test("uses each topic's time zone", async () => {
    const [, { latest }] = await api('GET /api/overview');
    expect(latest.now.end).toBe('2024-03-15T16:00:00.000Z');
    const [day] = await api('GET /api/overview', { query: { period: '1d' } });
    expect(day.latest.now).toMatchObject({ t: '2024-03-13T10:00:00.000Z', sampleSize: 100 });
  });
});

describe('compare', () => {
  const getComparison = (query) =>
    api('GET /api/compare', { query: { topics: [trams.id], ...query } });

  test('topics share one granularity', async () => {
    const { series } = await getComparison({ topics: [trams.id, buses.id], every: '1d' });
    expect(series.map(({ name, total }) => [name, total.shares.against])).toEqual([
      ['Trams', 0.5],
      ['Buses', 1],
    ]);
    expect(series.map(({ shift }) => shift?.by.against)).toEqual([undefined, 0.5]);
  });

  test('a period is compared with the previous one or with a custom range', async () => {
    const range = { by: 'periods', from: '2024-03-08', to: '2024-03-09' };
    const getFavorCounts = ({ series }) =>
      series.map(({ total }) => [total.t.slice(0, 10), total.counts.favor]);
    expect(getFavorCounts(await getComparison(range))).toEqual([
      ['2024-03-06', 120],
      ['2024-03-08', 40],
    ]);
    const customRange = { ...range, otherFrom: '2024-03-01', otherTo: '2024-03-03' };
    expect(getFavorCounts(await getComparison(customRange))[0]).toEqual(['2024-03-01', 180]);
  });

  test('an author counts once in a total, and not once per bucket', async () => {
    const { series } = await getComparison({ countBy: 'authors', every: '1d' });
    expect(series[0].total.sampleSize).toBe(91);
  });

  test('curves split by source', async () => {
    const { series } = await getComparison({ by: 'sources', topics: [buses.id] });
    expect(series.map(({ name, total }) => [name, total.sampleSize])).toEqual([
      ['test posts', 140],
      ['late', 1],
    ]);
  });

  test.each(['posts', 'authors'])(
    'by %s, the series of a source equals the topic filtered by that source',
    async (countBy) => {
      const query = { topics: [buses.id], countBy, every: '1d' };
      const getNonEmptyBuckets = ({ buckets }) => buckets.filter(({ shares }) => shares);
      const { series } = await getComparison({ ...query, by: 'sources' });
      expect(series).toHaveLength(2);
      for (const sourceSeries of series) {
        const [filteredSeries] = (
          await getComparison({ ...query, sources: [sourceSeries.sourceId] })
        ).series;
        expect([sourceSeries.total.shares, getNonEmptyBuckets(sourceSeries)]).toEqual([
          filteredSeries.total.shares,
          getNonEmptyBuckets(filteredSeries),
        ]);
      }
    },
  );

  test('too many topics, or an unknown one, are rejected', async () => {
    await expect(getComparison({ topics: [1, 2, 3, 4, 5, 6, 7] })).rejects.toMatchObject({
      field: 'topics',
    });
    await expect(getComparison({ topics: [99] })).rejects.toMatchObject({ status: 404 });
  });
});

describe('hot', () => {
  const listHotPosts = (query) => api('GET /api/hot/posts', { query: { limit: 3, ...query } });

  test('posts rank by engagement, once each, with their stance in every topic', async () => {
    const posts = await listHotPosts();
    expect(posts.map((post) => [post.externalId, post.engagement, post.stance])).toEqual([
      ['t0', 100, 'favor'],
      ['t1399', 90, 'against'],
      ['t51', 80, 'favor'],
    ]);
    expect(posts[0].alsoIn).toEqual([{ topicId: buses.id, stance: 'against' }]);
  });

  test("filters narrow them, with dates in each topic's time zone", async () => {
    expect(
      (await listHotPosts({ from: '2024-03-15' })).map(({ externalId }) => externalId),
    ).toEqual(['b']);
    expect((await listHotPosts({ topic: buses.id }))[0]).toMatchObject({
      stance: 'against',
      alsoIn: [],
    });
    expect(await listHotPosts({ collectedTo: '2020-01-01' })).toEqual([]);
    expect((await listHotPosts({ text: 'POST 51' }))[0].externalId).toBe('t51');
  });

  test('a post of two topics counts once for its author, and unknown authors not at all', async () => {
    const authors = await api('GET /api/hot/authors', { query: { limit: 500 } });
    expect(authors).toHaveLength(91);
    expect(authors[0]).toMatchObject({ posts: 140, engagement: 239, authorName: null });
    expect(authors[0].topics.map(({ tag }) => tag)).toEqual(['favor', 'against']);
    expect(authors[2]).toMatchObject({ engagement: 80, topics: [{ tag: 'mixed' }] });
  });
});

describe('profile', () => {
  test('has stances and activity, and each view is audited', async () => {
    const profile = await api('GET /api/authors/:author', { params: { author: topAuthor } });
    expect(profile).toMatchObject({ posts: 140, engagement: 239, every: '1d', timeZone: 'UTC' });
    expect(profile.activity.map(({ posts }) => posts)).toEqual(Array(14).fill(10));
    expect(profile.hours[9]).toBe(140);
    expect(await countListedPosts(buses.id, { author: topAuthor })).toBe(
      profile.topics[1].counts.against,
    );
    expect(JSON.stringify(profile)).not.toMatch(/loud|gender/);
    const [entry] = await server.api('GET /api/audit');
    expect(entry).toMatchObject({
      actor: 'analyst',
      action: 'profile.view',
      detail: { author: topAuthor },
    });
  });

  test('an unknown author is not found', async () => {
    const request = api('GET /api/authors/:author', { params: { author: "x' OR true" } });
    await expect(request).rejects.toMatchObject({ status: 404 });
  });
});

describe('change', () => {
  test('only the true change point is significant', async () => {
    const input = { params: { id: trams.id }, query: { every: '1d' } };
    const { moves } = await api('GET /api/topics/:id/moves', input);
    expect(moves.map(({ t, by }) => [t, Math.abs(by).toFixed(2)])).toEqual([
      ['2024-03-08T00:00:00.000Z', '0.40'],
    ]);
  });

  test('with stationary shares, the false positive rate is at most about 5%', () => {
    const random = createSeededRandom(1);
    const generateBucket = (_, t) => {
      const draws = Array.from({ length: 50 }, random);
      const getShareBelow = (limit) => draws.filter((draw) => draw < limit).length / 50;
      const shares = {
        favor: getShareBelow(0.3),
        neutral: getShareBelow(0.5) - getShareBelow(0.3),
        against: 1 - getShareBelow(0.5),
      };
      return { t, end: t + 1, shares, sampleSize: 50 };
    };
    const trends = Array.from({ length: 200 }, () => Array.from({ length: 90 }, generateBucket));
    expect(trends.filter((buckets) => findSignificantChanges(buckets).length).length).toBeLessThan(
      20,
    );
  });

  test('without dates, the later half is compared with the earlier', async () => {
    const { now, before } = await api('GET /api/topics/:id/change', { params: { id: trams.id } });
    expect([before.shares.favor, now.shares.favor]).toEqual([0.6, 0.2]);
  });

  test("the interval is that of Newcombe's example, 56 of 70 against 48 of 80", () => {
    const buildAggregate = (favor, size) => ({
      shares: { favor: favor / size, neutral: 0, against: 1 - favor / size },
      sampleSize: size,
    });
    const { low, high } = computeShift(buildAggregate(48, 80), buildAggregate(56, 70));
    expect([low.favor.toFixed(4), high.favor.toFixed(4)]).toEqual(['0.0524', '0.3339']);
  });

  test.each([
    ['2024-03-01T00:00-05:00', '2024-04-01T00:00-04:00', '2024-02-01T00:00-05:00'],
    ['2024-03-11T00:00-04:00', '2024-03-12T00:00-04:00', '2024-03-10T00:00-05:00'],
    ['2024-03-11T06:00-04:00', '2024-03-11T08:00-04:00', '2024-03-11T04:00-04:00'],
  ])('the period before %s follows the calendar', (from, to, before) => {
    const period = createPeriod(Date.parse(from), Date.parse(to), 'America/New_York');
    expect(period.before).toBe(Date.parse(before));
  });
});

test('a search finds the same posts in a list and in a trend', async () => {
  for (const [text, posts] of [
    ['BUSES post', 140],
    ['nowhere', 0],
  ]) {
    const input = { params: { id: trams.id }, query: { text } };
    const { buckets } = await api('GET /api/topics/:id/trend', input);
    expect(buckets.reduce((sum, { sampleSize }) => sum + sampleSize, 0)).toBe(posts);
    expect(await countListedPosts(trams.id, { text })).toBe(posts);
  }
});

test('a search within dates still finds the posts of the period before them', async () => {
  const query = { text: 'buses', from: '2024-03-08', to: '2024-03-09' };
  const change = await api('GET /api/topics/:id/change', { params: { id: trams.id }, query });
  expect([change.before.sampleSize, change.now.sampleSize]).toEqual([20, 20]);
  const widerFilter = { ...(await resolveSearch(server.app.store, query)), from: undefined };
  expect(await countPosts(server.app.store, buildTopicCondition(trams, widerFilter))).toBe(90);
  expect(await countListedPosts(buses.id, { text: 'buses', from: '2024-03-15' })).toBe(1);
});

test('an id set matches exactly those ids', async () => {
  const checkIdSet = async (ids) => {
    const rows = await server.app.store.all(sql`
      SELECT id FROM range(300) AS ids(id) WHERE ${createIdSet(ids)(sql`id`)} ORDER BY id`);
    expect(rows.map(({ id }) => id)).toEqual(ids.toSorted((a, b) => a - b));
  };
  await fc.assert(fc.property(fc.uniqueArray(fc.nat(299)), checkIdSet), { seed: 1, numRuns: 50 });
});
