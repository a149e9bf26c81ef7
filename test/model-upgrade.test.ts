import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { resolvePackagePath } from '../common/package-root.ts';
import { markOutdatedTopics } from '../server/corpus/operations/scores.ts';
import { sql } from '../server/platform/database/sql.ts';
import { fetchPendingBatches, storeResults } from '../server/scoring/pending.ts';
import { scorePending } from '../server/scoring/scheduler.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false });
const { api, app } = server;
afterAll(() => server.stop());

const AGAINST = { status: 'scored', probabilities: { favor: 0.1, neutral: 0.1, against: 0.8 } };
const createPost = (index, stance) => ({
  id: `upgrade-post-${index}`,
  text: `trams ${index}`,
  postedAt: new Date(1.7e12 + index * 60_000).toISOString(),
  stance,
});
const countStances = () =>
  app.store.all(sql`SELECT stance, count(*) AS n FROM topic_posts GROUP BY ALL ORDER BY ALL`);
const getProgress = async () => (await api('GET /api/scoring')).topics[0];

/** Runs the scheduler, with a model that scores every post as against, until `check` resolves. */
async function runSchedulerUntil(check) {
  const run = async (_kind, { pairs }) => ({ predictions: pairs.map(() => AGAINST) });
  const controller = new AbortController();
  const scheduler = scorePending({ ...app, jobs: { ...app.jobs, run } }, controller.signal);
  await check();
  controller.abort();
  await scheduler;
}

// Post 0 has no score, and the other 70 have one from an earlier model.
const topic = await server.addScoredTopic(
  Array.from({ length: 71 }, (_, index) => createPost(index, index ? 'favor' : undefined)),
);
await app.store.run(sql`UPDATE topics SET model = 'earlier@1'`);
await app.store.run(sql`UPDATE topic_posts SET model = 'earlier@1' WHERE status = 'scored'`);

test('during an upgrade, new posts are scored first and the old scores stay visible', async () => {
  expect(await api('GET /api/topics')).toMatchObject([{ outdated: true }]);
  expect(await getProgress()).toMatchObject({ pending: 1, scored: 70, rescoring: 70 });
  const request = { model: app.model.id, batchCount: 1, inFlight: [] };
  const [batch] = await fetchPendingBatches(app.store, request);
  expect(batch.inputs.slice(0, 2).map(({ text }) => text)).toEqual(['trams 0', 'trams 70']);

  const finished = [{ batch, results: batch.inputs.map(() => AGAINST) }];
  await app.store.write((tx) => storeResults(tx, app.model.id, finished));
  expect(await getProgress()).toMatchObject({ pending: 0, scored: 71, rescoring: 39 });
  expect(await countStances()).toEqual([
    { stance: -1, n: 1 },
    { stance: 1, n: 70 },
  ]);
});

test('the new scores replace the old ones together, keep labels and drop the adapter', async () => {
  const { postId } = await app.store.one(sql`SELECT max(post_id) AS postId FROM topic_posts`);
  await api('PUT /api/topics/:id/labels/:postId', {
    params: { id: topic.id, postId },
    body: { stance: 'neutral' },
  });
  await app.store.run(sql`UPDATE topic_posts SET adapted_stance = 1 WHERE model = 'earlier@1'`);
  await runSchedulerUntil(() =>
    expect.poll(() => api('GET /api/topics')).toMatchObject([{ outdated: false }]),
  );
  expect(await countStances()).toEqual([
    { stance: -1, n: 70 },
    { stance: 0, n: 1 },
  ]);
  expect(await app.store.all(sql`SELECT DISTINCT model, staged_model FROM topic_posts`)).toEqual([
    { model: app.model.id, staged_model: null },
  ]);
});

test('returning to a model rescores the posts that an abandoned upgrade had scored', async () => {
  await app.store.run(sql`
    UPDATE topic_posts SET model = 'abandoned@1', model_stance = 1 WHERE post_id % 10 = 0`);
  await markOutdatedTopics(app.store, app.model.id);
  expect((await getProgress()).rescoring).toBe(7);
  await runSchedulerUntil(() =>
    expect.poll(() => api('GET /api/topics')).toMatchObject([{ outdated: false }]),
  );
  expect((await countStances()).map(({ stance }) => stance)).toEqual([-1, 0]);
});

test('starting with another model rescores without an admin', async () => {
  const directory = await createTemporaryDirectory();
  onTestFinished(() => rm(directory, { recursive: true }));
  const env = { STANCEVANE_DATA: join(directory, 'data') };
  const before = await startTestServer({ env, background: false });
  const { id } = await before.addScoredTopic([0, 1, 2].map((index) => createPost(index, 'favor')));
  await before.stop();

  const modelDirectory = join(directory, 'model');
  await cp(resolvePackagePath('models/stance'), modelDirectory, { recursive: true });
  const configFile = join(modelDirectory, 'config.json');
  const config = JSON.parse(await readFile(configFile, 'utf8'));
  await writeFile(configFile, JSON.stringify({ ...config, name: 'other' }));
  const after = await startTestServer({ env: { ...env, STANCEVANE_MODEL: modelDirectory } });
  await expect
    .poll(async () => (await after.api('GET /api/topics/:id/posts', { params: { id } })).posts)
    .toMatchObject(Array(3).fill({ model: expect.stringMatching(/^other@/) }));
  await after.stop();
});
