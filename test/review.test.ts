import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { STANCES } from '../common/stances.ts';
import { getMeanPredictions } from '../server/analytics/review/corrected-shares.ts';
import { deletePosts } from '../server/corpus/operations/delete-posts.ts';
import { invalidateTopicScores } from '../server/corpus/operations/scores.ts';
import { sql, toSqlTable } from '../server/platform/database/sql.ts';
import { applyCalibration } from '../workers/algorithms/correction/calibration.ts';
import { averageVectors } from '../workers/algorithms/math/matrix.ts';
import {
  computeStanceShare,
  generateBiasedPredictions,
  labelSample,
  toJsonLinesBlob,
} from './support/review.ts';
import { startTestServer } from './support/server.ts';

let server: Awaited<ReturnType<typeof startTestServer>>;
let api: typeof server.api;
let seed = 0;

beforeAll(async () => {
  server = await startTestServer({ background: false });
  api = server.getClient('analyst');
});
afterAll(() => server.stop());

async function createTopicFixture({
  days = 2,
  perDay = 10,
  getShares = (_day) => [0.5, 0.2],
} = {}) {
  const posts = generateBiasedPredictions({ days, perDay, getShares, seed: ++seed });
  const topic = await server.addScoredTopic(posts.map(({ truth, ...post }) => post));
  const params = { id: topic.id };
  const listPosts = async (query = {}) =>
    (await api('GET /api/topics/:id/posts', { params, query: { order: 'oldest', ...query } }))
      .posts;
  const setLabel = (postId, body) =>
    api('PUT /api/topics/:id/labels/:postId', { params: { ...params, postId }, body });
  const deleteLabel = (postId, query = {}) =>
    api('DELETE /api/topics/:id/labels/:postId', { params: { ...params, postId }, query });
  const getReview = () => api('GET /api/topics/:id/review', { params });
  const getCorrected = (query = {}) => api('GET /api/topics/:id/corrected', { params, query });
  const updateTopic = (body) => server.api('PATCH /api/topics/:id', { params, body });
  const importLabels = (upload, query = {}) =>
    api('POST /api/topics/:id/labels/import', { params, query, upload });
  return {
    posts,
    topic,
    params,
    listPosts,
    setLabel,
    deleteLabel,
    getReview,
    getCorrected,
    updateTopic,
    importLabels,
  };
}

const getDifferentStance = (stance) => (stance === 'favor' ? 'against' : 'favor');

describe('a correction', () => {
  test('overrides the model in lists and trends, survives rescoring, and can be undone', async () => {
    const { topic, params, listPosts, setLabel, deleteLabel } = await createTopicFixture({
      days: 1,
    });
    const getCounts = async () =>
      (await api('GET /api/topics/:id/trend', { params, query: { every: '1d' } })).buckets[0]
        .counts;
    const [post] = await listPosts();
    const [before, stance] = [await getCounts(), getDifferentStance(post.stance)];
    await setLabel(post.id, { stance });
    expect((await listPosts())[0]).toMatchObject({ stance, decidedBy: 'analyst' });
    expect((await getCounts())[stance]).toBe(before[stance] + 1);
    await deleteLabel(post.id);
    expect((await listPosts())[0]).toEqual(post);
    await expect(deleteLabel(post.id)).rejects.toMatchObject({ status: 404 });

    await setLabel(post.id, { stance });
    await server.app.store.write((tx) => invalidateTopicScores(tx, topic.id, server.app.model.id));
    expect((await listPosts())[0]).toMatchObject({ stance, status: 'pending' });
  });

  test("belongs to the target's wording until it is carried over", async () => {
    const { params, listPosts, setLabel, getReview, updateTopic } = await createTopicFixture();
    const [post] = await listPosts();
    await setLabel(post.id, { stance: 'against' });
    await updateTopic({ target: 'buses' });
    expect((await listPosts())[0].stance).toBeNull();
    expect(await getReview()).toMatchObject({
      corrections: 0,
      earlier: [{ target: 'trams', labels: 1 }],
    });
    await expect(setLabel(post.id, { stance: 'favor', target: 'trams' })).rejects.toThrow(
      /changed/,
    );
    await updateTopic({ target: 'trams' });
    expect((await listPosts())[0].stance).toBe('against');

    await updateTopic({ target: 'the trams' });
    await api('POST /api/topics/:id/labels/carry', { params, body: { target: 'trams' } });
    expect((await listPosts())[0].stance).toBe('against');
    expect(await getReview()).toMatchObject({ corrections: 1, earlier: [] });
  });

  test('is rejected for a post of another topic, and is deleted with its post', async () => {
    const [first, second] = [await createTopicFixture(), await createTopicFixture()];
    const [post] = await second.listPosts();
    await expect(first.setLabel(post.id, { stance: 'favor' })).rejects.toMatchObject({
      status: 404,
    });
    await second.setLabel(post.id, { stance: 'favor' });
    await server.app.store.write((tx) => deletePosts(tx, sql`id = ${post.id}`));
    expect(await server.app.store.all(sql`FROM labels WHERE post_id = ${post.id}`)).toEqual([]);
  });
});

describe('the sample', () => {
  test('is blind, stratified by time, and required for a sample label', async () => {
    const { params, listPosts, setLabel, deleteLabel, getReview } = await createTopicFixture({
      days: 4,
      perDay: 100,
    });
    const listUnlabelledSample = () => api('GET /api/topics/:id/sample', { params });
    await api('POST /api/topics/:id/sample', { params, body: { size: 20 } });
    const drawn = await listUnlabelledSample();
    expect(Object.keys(drawn[0]).sort()).toEqual([
      'dateOnly',
      'id',
      'parentText',
      'postedAt',
      'text',
    ]);
    for (const day of ['01', '02', '03', '04']) {
      const count = drawn.filter(({ postedAt }) => postedAt.startsWith(`2024-03-${day}`)).length;
      expect(Math.abs(count - 5)).toBeLessThanOrEqual(4);
    }
    const unsampledPost = (await listPosts({ limit: 50 })).find(
      ({ id }) => !drawn.some((drawnPost) => drawnPost.id === id),
    );
    await expect(setLabel(unsampledPost.id, { stance: 'favor', kind: 'sample' })).rejects.toThrow(
      /not in/,
    );

    await setLabel(drawn[0].id, { stance: 'favor' });
    expect(await listUnlabelledSample()).toEqual(drawn);
    await setLabel(drawn[0].id, { stance: 'favor', kind: 'sample' });
    expect(await listUnlabelledSample()).toEqual(drawn.slice(1));
    expect((await getReview()).sample).toEqual({ drawn: 20, labelled: 1 });
    await deleteLabel(drawn[0].id, { kind: 'sample' });
    expect(await listUnlabelledSample()).toEqual(drawn);
  });

  test('of every post gives the true shares, and then no more can be drawn', async () => {
    const { posts, topic, params, getCorrected } = await createTopicFixture({ perDay: 40 });
    await labelSample(api, topic, posts, 200);
    const { overall, buckets } = await getCorrected({ every: '1d' });
    expect(overall.shares.favor).toBeCloseTo(computeStanceShare(posts, 'truth', 'favor'), 4);
    expect(buckets[1].shares.favor).toBeCloseTo(
      computeStanceShare(posts.slice(40), 'truth', 'favor'),
      4,
    );
    await expect(api('POST /api/topics/:id/sample', { params })).rejects.toThrow(/no more/);
  });
});

describe('corrected shares', () => {
  let shifted: Awaited<ReturnType<typeof createTopicFixture>>;
  beforeAll(async () => {
    shifted = await createTopicFixture({
      days: 4,
      perDay: 500,
      getShares: (day) => [day < 2 ? 0.2 : 0.6, 0.15],
    });
    expect(await shifted.getCorrected()).toMatchObject({
      basis: 'unchecked',
      labels: 0,
      buckets: [],
    });
    // A fixed sample, so that the test does not depend on the server's random draw.
    const sample = shifted.posts.filter((_, index) => index % 8 === 0);
    await shifted.importLabels(
      toJsonLinesBlob(sample.map(({ id, truth }) => ({ id, stance: truth }))),
      {
        random: true,
      },
    );
  });

  test("remove the model's bias and preserve a step change", async () => {
    const { basis, labels, accuracy, overall, buckets } = await shifted.getCorrected({
      every: '1d',
    });
    expect([basis, labels]).toEqual(['corrected', 250]);
    const trueAccuracy =
      shifted.posts.filter(({ stance, truth }) => stance === truth).length / 2000;
    expect([accuracy.low < trueAccuracy, trueAccuracy < accuracy.high]).toEqual([true, true]);
    for (const stance of STANCES) {
      const truth = computeStanceShare(shifted.posts, 'truth', stance);
      expect(overall.interval.low[stance]).toBeLessThan(truth);
      expect(overall.interval.high[stance]).toBeGreaterThan(truth);
    }
    expect(overall.interval.high.neutral).toBeLessThan(
      computeStanceShare(shifted.posts, 'stance', 'neutral'),
    );
    const [a, b, c, d] = buckets.map(({ shares }) => shares.favor);
    expect((c + d - a - b) / 2).toBeGreaterThan(0.32);
    const query = { from: '2024-03-03', to: '2024-03-03' };
    const day = await api('GET /api/topics/:id/corrected/overall', {
      params: shifted.params,
      query,
    });
    expect(day.overall.shares.favor).toBeCloseTo(c, 6);
  });

  test('use the same calibration in SQL as in memory', async () => {
    const calibration = {
      weights: [
        [1.2, -0.3, 0.1],
        [0, 0.7, 0.2],
        [-0.4, 0.3, 1],
      ],
      bias: [0.5, -1, 0],
    };
    const rows = sql`(SELECT *, 0 AS bucket FROM topic_posts WHERE topic_id = ${shifted.topic.id})`;
    const [group] = await getMeanPredictions(server.app.store, {
      rows,
      cohort: sql`1`,
      calibration,
    });
    const calibratedVectors = shifted.posts.map((post) =>
      applyCalibration(calibration, Object.values(post.probabilities)),
    );
    expect(group.mean).toEqual(
      averageVectors(calibratedVectors).map((value) => expect.closeTo(value, 5)),
    );
  });

  test('are unavailable if posts are filtered or weighted by their content', async () => {
    for (const query of [{ countBy: 'engagement' }, { stance: 'favor' }, { text: 'late' }]) {
      expect(await shifted.getCorrected(query)).toMatchObject({ basis: 'filtered', overall: null });
    }
  });

  test('ignore corrections and the adapter, which learns what the model misses', async () => {
    const before = await shifted.getCorrected();
    const misclassified = shifted.posts
      .filter(({ stance, truth }) => stance !== truth)
      .slice(0, 60);
    await shifted.importLabels(
      toJsonLinesBlob(misclassified.map(({ id }) => ({ id, stance: 'against' }))),
    );
    const evaluation = await api('POST /api/topics/:id/adapter', { params: shifted.params });
    expect(evaluation.adopted).toBe(true);
    expect(await shifted.getCorrected()).toEqual(before);

    const truthById = new Map(shifted.posts.map(({ id, truth }) => [id, truth]));
    const listed = await shifted.listPosts({ order: 'newest', limit: 500 });
    const adapted = listed.filter(({ decidedBy }) => decidedBy !== 'analyst');
    expect(new Set(adapted.map(({ decidedBy }) => decidedBy))).toEqual(new Set(['adapter']));
    const correctPosts = adapted.filter(
      ({ externalId, stance }) => truthById.get(externalId) === stance,
    );
    expect(correctPosts.length / adapted.length).toBeGreaterThan(before.accuracy.high);
  });

  test('have wider intervals for later posts, until the next draw covers them', async () => {
    const { topic, params, getCorrected, updateTopic } = shifted;
    const laterPosts = generateBiasedPredictions({
      days: 1,
      perDay: 500,
      firstDay: 4,
      seed: 99,
      getShares: () => [0.1, 0.15],
    });
    await updateTopic({
      rule: {
        kind: 'keywords',
        query: `"tram 99-" OR "tram ${shifted.posts[0].id.split('-')[1]}-"`,
      },
    });
    await server.addPosts(laterPosts.map(({ id, text, postedAt }) => ({ id, text, postedAt })));
    const scores = laterPosts.map(({ id, probabilities }) => ({ id, ...probabilities }));
    const types = { id: 'VARCHAR', favor: 'FLOAT', neutral: 'FLOAT', against: 'FLOAT' };
    await server.app.store.run(sql`
      UPDATE topic_posts SET status = 'scored', model = ${topic.model}, model_stance = 0,
        p_favor = r.favor, p_neutral = r.neutral, p_against = r.against
      FROM posts JOIN ${toSqlTable(scores, types)} AS r ON r.id = posts.external_id
      WHERE topic_id = ${topic.id} AND post_id = posts.id`);

    const { overall, buckets } = await getCorrected({ every: '1d' });
    expect(overall.unsampled).toBeCloseTo(0.2);
    expect(buckets.map(({ unsampled }) => Math.round(unsampled))).toEqual([0, 0, 0, 0, 1]);
    const getIntervalWidth = ({ interval }) => interval.high.neutral - interval.low.neutral;
    expect(getIntervalWidth(buckets[4])).toBeGreaterThan(getIntervalWidth(buckets[3]));
    expect(buckets[4].shares.favor).toBeLessThan(0.2);

    const drawn = await labelSample(api, topic, laterPosts, 50);
    expect(drawn.every(({ id }) => id.startsWith('post-99-'))).toBe(true);
    const { overall: after } = await api('GET /api/topics/:id/corrected/overall', { params });
    expect(after.unsampled).toBeCloseTo(0);
  });

  test('report as unsampled the older posts that a wider rule adds', async () => {
    const { posts, topic, getCorrected, updateTopic } = await createTopicFixture({ perDay: 150 });
    const saveScores = sql`CREATE TABLE saved AS FROM topic_posts WHERE topic_id = ${topic.id}`;
    await server.app.store.run(saveScores);
    await updateTopic({ rule: { ...topic.rule, kind: 'keywords', query: 'smooth OR well' } });
    await labelSample(api, topic, posts, 500);
    const matchingCount = posts.filter(({ text }) => /smooth|well/.test(text)).length;
    await updateTopic({ rule: topic.rule });
    await server.app.store.run(sql`
      UPDATE topic_posts AS tp SET status = 'scored', model = saved.model, p_favor = saved.p_favor,
        p_neutral = saved.p_neutral, p_against = saved.p_against
      FROM saved WHERE tp.topic_id = saved.topic_id AND tp.post_id = saved.post_id`);
    expect((await getCorrected()).overall.unsampled).toBeCloseTo(1 - matchingCount / 300);
  });
});

describe('label files', () => {
  test.each([
    ['csv', 'zh'],
    ['xlsx', 'en'],
  ])('round-trip as %s in %s', async (format, language) => {
    const { params, listPosts, setLabel, deleteLabel, updateTopic, importLabels } =
      await createTopicFixture();
    await updateTopic({ target: '@trams' });
    const [first, second] = await listPosts();
    await setLabel(first.id, { stance: 'against' });
    await setLabel(second.id, { stance: 'neutral' });
    const query = { format, language };
    const file = await (await api('GET /api/topics/:id/labels/export', { params, query })).blob();
    await deleteLabel(first.id);
    await deleteLabel(second.id);
    expect(await importLabels(file)).toMatchObject({ corrections: 2, sample: 0, otherTarget: 0 });
    expect((await listPosts()).slice(0, 2).map(({ stance }) => stance)).toEqual([
      'against',
      'neutral',
    ]);
  });

  test('have every row counted, and change nothing if one row is invalid', async () => {
    const { posts, getReview, importLabels } = await createTopicFixture();
    const buildCsv = (...rows) => new Blob([['id,stance,target,kind', ...rows].join('\n')]);
    const [a, b, c] = posts.map(({ id }) => id);
    await expect(importLabels(buildCsv(`${a},favor,,`, `${b},maybe,,`))).rejects.toThrow(
      /^Line 3: The stance/,
    );
    await expect(importLabels(new Blob(['']))).rejects.toMatchObject({ status: 400 });
    expect((await getReview()).corrections).toBe(0);
    expect(
      await importLabels(buildCsv(`${a},-1,,sample`, `${b},,,`, `${c},1,buses,`, 'nobody,支持,,')),
    ).toEqual({
      corrections: 1,
      sample: 0,
      withoutStance: 1,
      otherTarget: 1,
      notInTopic: 1,
    });
  });
});
