import { afterAll, describe, expect, test } from 'vitest';
import { fetchPendingBatches, storeResults } from '../server/scoring/pending.ts';
import { scorePending } from '../server/scoring/scheduler.ts';
import { JobFailedError } from '../workers/jobs/contract.ts';
import { startTestServer } from './support/server.ts';

const createPosts = (name, count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `${name}-${index}`,
    text: `${name} ${index}`,
    postedAt: new Date(1.7e12 + index * 60_000).toISOString(),
  }));
const sendAction = (api, { id }, action) =>
  api('POST /api/topics/:id/scoring', { params: { id }, body: { action } });

describe('the queue', async () => {
  const server = await startTestServer({ background: false });
  const { store, model, jobs } = server.app;
  afterAll(() => server.stop());
  const fetchBatches = (batchCount, inFlight = []) =>
    fetchPendingBatches(store, { model: model.id, batchCount: batchCount, inFlight: inFlight });
  const getFirstTexts = (batches) => batches.map(({ inputs }) => inputs[0].text);
  const big = await server.addScoredTopic(createPosts('big', 500));
  const small = await server.addScoredTopic(createPosts('small', 40));

  test('returns the newest posts first, and interleaves topics', async () => {
    const batches = await fetchBatches(6);
    expect(getFirstTexts(batches)).toEqual([
      'big 499',
      'small 39',
      'big 467',
      'small 7',
      'big 435',
    ]);
    expect(getFirstTexts(await fetchBatches(2, batches))).toEqual(['big 403']);
  });

  test('skips a paused topic', async () => {
    await sendAction(server.api, big, 'pause');
    expect(getFirstTexts(await fetchBatches(2))).toEqual(['small 39', 'small 7']);
  });

  test('stores a result once, and drops one from before a rescoring', async () => {
    const result = { status: 'scored', probabilities: { favor: 0.7, neutral: 0.2, against: 0.1 } };
    const save = async (batch) =>
      (
        await store.write((tx) =>
          storeResults(tx, model.id, [{ batch, results: batch.inputs.map(() => result) }]),
        )
      ).get(small.id) ?? 0;
    const [first, second] = await fetchBatches(2);
    expect([await save(first), await save(first)]).toEqual([32, 0]);
    await sendAction(server.api, small, 'rescore');
    expect(await save(second)).toBe(0);
  });

  test('marks one bad post as failed with its reason, scores the rest, and can retry it', async () => {
    let broken = true;
    const run = (kind, input, signal) =>
      broken && input.pairs.some(({ text }) => text === 'small 20')
        ? Promise.reject(new JobFailedError('it broke'))
        : jobs.run(kind, input, signal);
    const stop = new AbortController();
    const scoring = scorePending({ ...server.app, jobs: { ...jobs, run } }, stop.signal);
    const progress = async () => (await server.api('GET /api/scoring')).topics.at(-1);
    await expect.poll(progress).toMatchObject({ scored: 39, failed: 1 });
    expect(await server.api('GET /api/scoring/failures')).toEqual([
      { topicId: small.id, reason: 'it broke', posts: 1 },
    ]);
    broken = false;
    await sendAction(server.api, small, 'retry');
    await expect.poll(progress).toMatchObject({ scored: 40, failed: 0 });
    stop.abort();
    await scoring;
  });
});

test('posts with nothing to score or in another language are counted separately', async () => {
  const server = await startTestServer();
  const texts = [
    'I love the trams',
    'I love the trams',
    '[removed]',
    'Das ist eine sehr gute Idee',
  ];
  await server.addScoredTopic(
    createPosts('mixed', 4).map((post, index) => ({ ...post, text: texts[index] })),
  );
  await server.waitUntilScored();
  expect((await server.api('GET /api/scoring')).topics).toMatchObject([
    { scored: 2, empty: 1, unreadable: 1 },
  ]);
  await server.stop();
});
