import { readFile } from 'node:fs/promises';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { resolvePackagePath } from '../common/package-root.ts';
import { deletePosts } from '../server/corpus/operations/delete-posts.ts';
import { sql } from '../server/platform/database/sql.ts';
import { loadScoringInputs } from '../server/scoring/inputs.ts';
import { fetchPendingBatches, storeResults } from '../server/scoring/pending.ts';
import { runCli } from './support/cli.ts';
import { startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false });
const { store, model } = server.app;
afterAll(() => server.stop());

const RESULT = { status: 'scored', probabilities: { favor: 0.7, neutral: 0.2, against: 0.1 } };
const createPost = (name, text, parentName) => ({
  id: `thread-post-${name}`,
  text,
  author: `author-${name}`,
  postedAt: '2024-03-05T08:00:00Z',
  replyTo: parentName === undefined ? '' : `thread-post-${parentName}`,
});
const deleteWhere = (condition) => store.write((tx) => deletePosts(tx, condition));
const deletePost = (name) => deleteWhere(sql`external_id = ${`thread-post-${name}`}`);

/** Scores the pending posts, and returns each input as its context followed by its text. */
async function scorePendingInputs() {
  const request = { model: model.id, batchCount: 9, inFlight: [] };
  const batches = await fetchPendingBatches(store, request);
  const finished = batches.map((batch) => ({ batch, results: batch.inputs.map(() => RESULT) }));
  await store.write((tx) => storeResults(tx, model.id, finished));
  return batches
    .flatMap(({ inputs }) => inputs.map(({ context = [], text }) => [...context, text].join(' > ')))
    .sort();
}

const rule = { kind: 'keywords', query: 'NOT absent' };
await server.api('POST /api/topics', {
  body: { name: 'All', target: 'trams', timeZone: 'UTC', rule },
});

test('a reply is rescored when its parent or root arrives, is edited or is deleted', async () => {
  await server.addPosts([createPost('a', 'agree', 'p'), createPost('b', 'agree', 'q')]);
  expect(await scorePendingInputs()).toEqual(['agree']);

  await server.addPosts([createPost('p', 'yes', 'root'), createPost('q', 'no')]);
  expect(await scorePendingInputs()).toEqual(['no', 'no > agree', 'yes', 'yes > agree']);

  await server.addPosts([createPost('root', 'news')]);
  expect(await scorePendingInputs()).toEqual(['news', 'news > yes', 'news > yes > agree']);

  await server.addPosts([createPost('root', 'update')]);
  expect(await scorePendingInputs()).toEqual(['update', 'update > yes', 'update > yes > agree']);

  const { author } = await store.one(sql`SELECT author FROM posts WHERE text = 'yes'`);
  await server.api('POST /api/erasures', { body: { author } });
  expect(await scorePendingInputs()).toEqual(['agree']);
  expect(await scorePendingInputs()).toEqual([]);
});

test('a result is dropped if the context changed while it was in flight', async () => {
  await server.addPosts([createPost('late', 'exactly', 'slow')]);
  const [batch] = await fetchPendingBatches(store, {
    model: model.id,
    batchCount: 1,
    inFlight: [],
  });
  await server.addPosts([createPost('slow', 'finally')]);
  await store.write((tx) => storeResults(tx, model.id, [{ batch, results: [RESULT] }]));
  expect(await scorePendingInputs()).toEqual(['finally', 'finally > exactly']);
});

test('a repost without a comment shares the input of its original', async () => {
  await server.addPosts([
    createPost('top', 'headline'),
    createPost('original', '不行', 'top'),
    createPost('repost', '转发微博', 'original'),
  ]);
  expect(await scorePendingInputs()).toEqual(['headline', 'headline > 不行']);
});

test('posts that reply to themselves or to each other are scored without context', async () => {
  await server.addPosts([
    createPost('x', 'x', 'y'),
    createPost('y', 'y', 'x'),
    createPost('z', 'z', 'z'),
  ]);
  expect(await scorePendingInputs()).toEqual(['x', 'y', 'z']);
});

test('after any imports, edits and deletions, contexts equal a recomputation', async () => {
  const migration = await readFile(
    resolvePackagePath('server/platform/database/migrations/2/reply-contexts.sql'),
    'utf8',
  );
  const migrationQuery = migration.match(/WITH RECURSIVE[^;]+/)[0];
  const index = fc.nat(5);
  const step = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({ store: fc.uniqueArray(index, { minLength: 1 }), version: fc.nat(1) }),
    },
    { weight: 1, arbitrary: fc.record({ remove: index }) },
  );
  const parents = fc.tuple(...[0, 1, 2, 3, 4].map((max) => fc.nat(max)));
  const property = fc.property(
    parents,
    fc.array(step, { maxLength: 4 }),
    async (parentIndices, steps) => {
      await deleteWhere(sql`true`);
      const texts = new Map();
      const getParent = (child) => parentIndices[child - 1];
      for (const { store: indices = [], version, remove } of steps) {
        for (const index of indices) texts.set(index, `text ${index} ${version}`);
        texts.delete(remove);
        if (remove !== undefined) await deletePost(remove);
        else
          await server.addPosts(
            indices.map((index) => createPost(index, texts.get(index), getParent(index))),
          );
      }
      const expected = [...texts].map(([index, text]) => {
        const ancestors = [];
        for (let next = getParent(index); texts.has(next); next = getParent(next)) {
          ancestors.unshift(texts.get(next));
        }
        return [...new Set([ancestors[0], ancestors.at(-1), text])].filter(Boolean).join(' > ');
      });
      expect(await scorePendingInputs()).toEqual(expected.sort());
      expect(await scorePendingInputs()).toEqual([]);
      const readRows = (query) =>
        store.write(async ({ connection }) => (await connection.runAndReadAll(query)).getRows());
      expect(await readRows(migrationQuery)).toEqual(
        await readRows('FROM reply_contexts ORDER BY post_id'),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test('`score` reads a context as a list, as JSON in a cell, or as the parent alone', async () => {
  const parent = 'Trams are a waste of money and should be scrapped';
  await server.addPosts([createPost('c', parent), createPost('d', 'I agree', 'c')]);
  const [{ text, context }] = await loadScoringInputs(
    store,
    sql`SELECT id AS post_id, posted_at FROM posts WHERE text = 'I agree'`,
  );
  const { predictions } = await server.app.jobs.run(
    'stance',
    { pairs: [{ target: 'trams', text, context }] },
    AbortSignal.timeout(60_000),
  );
  const score = (contexts) =>
    runCli(['score', '-', '--target', 'trams'], {
      input: contexts.map((context) => JSON.stringify({ text, context })).join('\n'),
    });
  const { stdout } = await score([[parent], JSON.stringify([parent]), parent]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).probabilities),
  ).toEqual(Array(3).fill(predictions[0].probabilities));
  expect((await score([[{ text: parent }]])).stderr).toContain('Line 1: context must list texts');
});
