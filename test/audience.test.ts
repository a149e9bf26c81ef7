import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { readAuthors } from '../server/analytics/audience/read-authors.ts';
import { createFeatures } from '../server/app/features.ts';
import { deletePosts } from '../server/corpus/operations/delete-posts.ts';
import { sql } from '../server/platform/database/sql.ts';
import { generateAudiencePosts, generateAuthors } from './support/audience.ts';
import { runCli, toJsonLines } from './support/cli.ts';
import { startTestServer } from './support/server.ts';

let server: Awaited<ReturnType<typeof startTestServer>>;
let params: { id: number };

const getEstimates = (query = {}) =>
  server.getClient('analyst')('GET /api/topics/:id/audience/estimates', { params, query });
const getTrainingStatus = () => server.api('GET /api/audience/training');
const uploadAuthors = (authors, api = server.api) =>
  api('POST /api/audience/training/file', { upload: new Blob([toJsonLines(authors)]) });
const findGroup = ({ facets }, facet, name) =>
  facets.find((candidate) => candidate.name === facet).groups.find((group) => group.name === name);
const POLL_OPTIONS = { timeout: 100_000, interval: 300 };

async function waitUntilTrained() {
  await vi.waitUntil(async () => !(await getTrainingStatus()).running, POLL_OPTIONS);
  expect((await getTrainingStatus()).failure).toBeNull();
  return (await getTrainingStatus()).models;
}

beforeAll(async () => {
  server = await startTestServer();
  params = { id: (await server.addScoredTopic(generateAudiencePosts())).id };
});
afterAll(() => server.stop());

test("without a model, the audience has the facets from the source's fields", async () => {
  const audience = await server.api('GET /api/topics/:id/audience', { params });
  expect(audience.sides).toEqual({ favor: 100, neutral: 12, against: 81 });
  expect(audience.facets.map(({ name }) => name)).toEqual(['region', 'verified', 'followers']);
  expect(findGroup(audience, 'verified', 'true')).toMatchObject({
    authors: 49,
    ofSide: { favor: { share: 0.25 } },
    stance: { favor: { share: 25 / 49 } },
  });
  expect(findGroup(audience, 'region', '西藏')).toBeUndefined();
  expect(findGroup(audience, 'region', 'other').authors).toBe(1);
  const query = { from: '2024-04-01' };
  const april = await server.api('GET /api/topics/:id/audience', { params, query });
  expect(april.sides).toEqual({ favor: 0, neutral: 0, against: 1 });
  expect(await getEstimates()).toMatchObject({ model: 'none', facets: [] });
});

test('only an admin trains, and only on gender and age', async () => {
  const authors = generateAuthors(40);
  await expect(uploadAuthors(authors, server.getClient('operator'))).rejects.toMatchObject({
    status: 403,
  });
  const invalidAuthors = authors.map(({ texts, gender }) => ({
    texts,
    party: gender,
    age: `party ${gender}`,
  }));
  await expect(uploadAuthors(invalidAuthors)).rejects.toThrow(/Found 0 authors/);
});

test('a training run can be cancelled', async () => {
  await uploadAuthors(generateAuthors(400));
  await expect(uploadAuthors(generateAuthors(40))).rejects.toMatchObject({ status: 409 });
  await server.api('DELETE /api/audience/training');
  expect(await getTrainingStatus()).toMatchObject({ running: null, failure: null, models: [] });
});

describe('with a model', () => {
  beforeAll(async () => {
    await uploadAuthors(generateAuthors(120));
    await waitUntilTrained();
    await vi.waitUntil(async () => (await getEstimates()).waiting === 0, POLL_OPTIONS);
  });

  test("each side's class prevalence is estimated", async () => {
    const [{ scores, inUse }] = await waitUntilTrained();
    expect([inUse, Object.keys(scores.age.classes)]).toEqual([true, ['19-23', '41-50']]);
    expect(scores.gender.ensemble).toBeGreaterThan(0.85);
    const { ofSide, stance } = findGroup(await getEstimates(), 'gender', 'female');
    expect(Math.abs(ofSide.favor.share - 0.8)).toBeLessThan(0.11);
    expect(Math.abs(ofSide.against.share - 0.2)).toBeLessThan(0.11);
    expect(stance.favor.share).toBeGreaterThan(0.65);
  });

  test('estimates cover only large groups of a whole topic or month, rounded to 5 points', async () => {
    for (const query of [{}, { month: '2024-03' }]) {
      const groups = (await getEstimates(query)).facets.flatMap((facet) => facet.groups);
      expect(groups.map(({ ofSide }) => ofSide.neutral)).toEqual([null, null, null, null]);
      const numbers = JSON.stringify(groups)
        .match(/(?<=:)[\d.e-]+/g)
        .map(Number);
      expect(numbers.filter((value) => value !== Math.round(value * 20) / 20)).toEqual([]);
    }
    const april = await getEstimates({ month: '2024-04' });
    expect(april).toMatchObject({ months: ['2024-04', '2024-03'], facets: [] });
    for (const query of [
      { from: '2024-03-05' },
      { author: 'a' },
      { sources: [1] },
      { month: '3' },
    ]) {
      await expect(getEstimates(query)).rejects.toMatchObject({ status: 400 });
    }
  });

  test("no route and no export returns one author's estimate", async () => {
    const { store } = server.app;
    const { author, post_id: postId } = await store.one(sql`
      FROM topic_posts WHERE posted_at = (SELECT max(posted_at) FROM topic_posts)`);
    const endpoints = createFeatures(server.app)
      .flatMap(({ routes }) => Object.keys(routes))
      // The backup test shows that its copy of the store has no estimates.
      .filter((endpoint) => endpoint.startsWith('GET ') && endpoint !== 'GET /api/backup');
    const queryStrings = [
      '',
      `author=${author}&topic=${params.id}`,
      'month=2024-04',
      'from=2024-04-01',
    ];
    const values = { id: params.id, author, postId };
    const paths = endpoints.flatMap((endpoint) => {
      const path = endpoint.slice(4).replace(/:(\w+)/g, (_, name) => values[name] ?? 1);
      return queryStrings.map((queryString) => `${path}?${queryString}`);
    });

    // Writes sentinel values into the estimates of every author of a small group.
    await store.run(sql`
      UPDATE author_estimates SET gender = [0.731597, 0.268403], age = [0.731597, 0.268403]
      WHERE author = ${author} OR author IN (SELECT author FROM topic_posts WHERE stance = 0)`);
    const pathsWithAttributes: string[] = [];
    for (const path of paths) {
      const headers = { authorization: `Bearer ${server.tokens.admin}` };
      const text = await (await fetch(server.url + path, { headers })).text();
      expect(text, path).not.toMatch(/0\.73159|0\.7316\b|0\.2684(0|\b)/);
      if (/\b(female|male|19-23|41-50)\b/.test(text)) pathsWithAttributes.push(path);
    }
    const aggregatePathPattern = /audience\/estimates(\/export)?\?$|audience\/training|openapi/;
    expect(pathsWithAttributes.filter((path) => !aggregatePathPattern.test(path))).toEqual([]);
    expect(pathsWithAttributes).toContain(`/api/topics/${params.id}/audience/estimates/export?`);

    const before = await getEstimates();
    await store.run(sql`
      UPDATE author_estimates SET gender = [0, 1], age = [0, 1]
      WHERE author IN (SELECT author FROM topic_posts WHERE stance = 0)`);
    expect(await getEstimates()).toEqual(before);
  });

  test("an author's estimate is deleted with their posts", async () => {
    const { store } = server.app;
    const { author } = await store.one(sql`FROM author_estimates`);
    await store.write((tx) => deletePosts(tx, sql`author = ${author}`));
    expect(await store.all(sql`FROM author_estimates WHERE author = ${author}`)).toEqual([]);
  });

  test('a model no better than the majority class does not replace the active one', async () => {
    const noise = generateAuthors(40).map(({ gender }) => ({ gender, text: '天气不错' }));
    await uploadAuthors(noise);
    const [latest, previous] = await waitUntilTrained();
    expect([latest.inUse, latest.scores.gender.usable, previous.inUse]).toEqual([
      false,
      false,
      true,
    ]);
    expect((await getEstimates()).facets).toHaveLength(2);
  });

  test("a model trains on a source's declared gender, and the model can be deleted", async () => {
    const [source] = (await getTrainingStatus()).sources;
    await server.api('POST /api/audience/training/source', { body: { sourceId: source.id } });
    const [model, ...otherModels] = await waitUntilTrained();
    expect([model.inUse, Object.keys(model.scores), otherModels]).toEqual([true, ['gender'], []]);
    await server.api('DELETE /api/audience/model');
    expect(await getEstimates()).toMatchObject({ model: 'none', facets: [] });
    expect(await server.app.store.all(sql`FROM author_estimates`)).toEqual([]);
  });
});

describe('author files', () => {
  async function parseAuthors(bytes) {
    const authors = await readAuthors(
      new Blob([bytes]).stream().pipeThrough(createBufferTransform()),
    );
    return authors.sort((a, b) => a.text.length - b.text.length);
  }
  const createBufferTransform = () =>
    new TransformStream({
      transform: (chunk, controller) => controller.enqueue(Buffer.from(chunk)),
    });

  test("Sogou's layout has 0 for unknown and 1 for male", async () => {
    const rows = ['A1\t1\t1\t4\t天气预报\t"明天,后天', 'B2\t0\t2\t0\t火车票', 'C3\t0\t0\t3\t地图'];
    expect(await parseAuthors(iconv.encode(rows.join('\r\n'), 'gb18030'))).toEqual([
      { text: '火车票', gender: 'female' },
      { text: '天气预报\n"明天,后天', gender: 'male', age: '0-18' },
    ]);
    await expect(parseAuthors(`${rows[0]}\nD4\t9`)).rejects.toThrow(/^Line 2/);
  });

  test('a table may have several rows per author, and ages in years or bands', async () => {
    const rows = ['作者,内容,性别,年龄', '甲,你好,女,51', '乙,早,保密,25–34', '甲,再见,,'];
    expect(await parseAuthors(rows.join('\n'))).toEqual([
      { text: '早', age: '25-34' },
      { text: '你好\n再见', gender: 'female', age: '51+' },
    ]);
  });
});

test('audience evaluate prints each accuracy and the weights', async () => {
  const input = toJsonLines(generateAuthors(60));
  const { code, stdout } = await runCli(['audience', 'evaluate', '-', '--json'], { input });
  const { gender, age } = JSON.parse(stdout);
  expect([code, gender.majority]).toEqual([0, 0.5]);
  expect(age.ensemble).toBeGreaterThan(0.9);
  expect(Object.keys(age)).toEqual(['majority', 'lr', 'svm', 'encoder', 'ensemble', 'weights']);
  expect(age.weights.lr + age.weights.svm + age.weights.encoder).toBeCloseTo(1);

  const missingFileResult = await runCli(['audience', 'evaluate', 'no-such-file.jsonl']);
  expect([missingFileResult.code, missingFileResult.stdout]).toEqual([1, '']);
  expect(missingFileResult.stderr).toContain('no-such-file.jsonl');
});
