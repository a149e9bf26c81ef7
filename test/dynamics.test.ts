import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sql } from '../server/platform/database/sql.ts';
import { runCli } from './support/cli.ts';
import { startTestServer } from './support/server.ts';

const generateUniformOpinions = (count) =>
  Array.from({ length: count }, (_, index) => -1 + (2 * index) / (count - 1));

let nextPostId = 0;
const buildPost = (author, opinion, postedAt = '2024-03-01T10:00:00Z') => ({
  id: `p${++nextPostId}`,
  text: `trams ${nextPostId}`,
  author,
  postedAt,
  stance: opinion > 0 ? 'favor' : 'against',
  probabilities: { favor: (1 + opinion) / 2, neutral: 0, against: (1 - opinion) / 2 },
});

describe('the API', () => {
  let server, params;
  const runSimulation = (query, id = params.id) =>
    server.getClient('analyst')('GET /api/topics/:id/dynamics', { params: { id }, query });

  beforeAll(async () => {
    server = await startTestServer({ background: false });
    // Each author has two posts, whose mean is their opinion.
    const records = generateUniformOpinions(50).flatMap((opinion, index) => {
      const spread = (1 - Math.abs(opinion)) / 2;
      return [buildPost(`a${index}`, opinion - spread), buildPost(`a${index}`, opinion + spread)];
    });
    const aprilPost = buildPost('late', 1, '2024-04-01T10:00:00Z');
    const unscored = { ...buildPost('a1', 0), stance: undefined };
    params = { id: (await server.addScoredTopic([...records, aprilPost, unscored])).id };
  });
  afterAll(() => server.stop());

  test("a period's opinions converge to the reference result", async () => {
    const { simulation, ...rest } = await runSimulation({ epsilon: 0.4, to: '2024-03-31' });
    expect(rest).toEqual({ epsilon: 0.4, authors: 50, pending: 1 });
    expect(simulation).toMatchObject({
      outcome: 'polarization',
      clusters: [-0.3922, 0.3922].map((position) => ({
        position: expect.closeTo(position, 3),
        size: 25,
      })),
    });
    expect(simulation.rounds.at(-1)).toBe(simulation.steps);
    expect(simulation.lines[0].positions.at(-1)).toBeCloseTo(-0.3922, 3);
    expect(simulation.histograms.at(-1).filter(Boolean)).toEqual([25, 25]);
  });

  test('the epsilon sweep agrees with a single simulation at each epsilon', async () => {
    const sweep = await server.api('GET /api/topics/:id/dynamics/strip', { params });
    expect(new Set(sweep.map(({ outcome }) => outcome)).size).toBe(3);
    for (const { epsilon, outcome } of sweep) {
      expect((await runSimulation({ epsilon })).simulation.outcome).toBe(outcome);
    }
  });

  test('no response reveals the opinion of one author', async () => {
    const majorityPosts = Array.from({ length: 30 }, (_, index) => buildPost(`b${index}`, 0.5));
    const { id } = await server.addScoredTopic([...majorityPosts, buildPost('loner', -0.8765)]);
    const { simulation } = await runSimulation({}, id);
    expect(simulation).toMatchObject({ outcome: 'consensus', stragglers: 1 });
    expect(JSON.stringify(simulation)).not.toContain('-0.8');
    expect(simulation.histograms[0].filter(Boolean)).toEqual([30]);
    expect(await runSimulation({ from: '2024-04-01' })).toMatchObject({
      authors: 1,
      simulation: null,
    });
    await expect(runSimulation({ author: 'anyone' })).rejects.toMatchObject({ status: 400 });
  });

  test("unknown authors are not one author, and an analyst's label overrides the model", async () => {
    const { id } = await server.addScoredTopic(
      generateUniformOpinions(30).map(() => buildPost(undefined, 0.5)),
    );
    await server.app.store.run(
      sql`UPDATE topic_posts SET label_stance = -1 WHERE topic_id = ${id}`,
    );
    expect((await runSimulation({}, id)).simulation.clusters).toEqual([{ position: -1, size: 30 }]);
  });

  test('a long simulation is downsampled to 41 increasing rounds', async () => {
    const clusterPosts = [-0.25, 0.25].flatMap((opinion) =>
      generateUniformOpinions(400).map(() => buildPost(undefined, opinion)),
    );
    const { id } = await server.addScoredTopic([...clusterPosts, buildPost('bridge', 0)]);
    const { steps, rounds, outcome } = (await runSimulation({ epsilon: 0.3 }, id)).simulation;
    expect(outcome).toBe('consensus');
    expect(steps).toBeGreaterThan(100);
    expect(rounds).toEqual([...new Set(rounds)].sort((a, b) => a - b));
    expect([rounds.length, rounds.at(-1)]).toEqual([41, steps]);
  });
});

describe('stancevane simulate', () => {
  test('prints the outcome, the steps and the clusters', async () => {
    const input = `\uFEFF${generateUniformOpinions(100).join('\r\n')}\r\n\r\n`;
    const { code, stdout } = await runCli(['simulate', '-', '--epsilon', '0.5'], { input });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      outcome: 'consensus',
      steps: expect.any(Number),
      clusters: [{ position: 0, size: 100 }],
    });
  });

  test.each([
    ['0.5\n1.5\n', '0.2', 'Line 2'],
    ['0x1\n', '0.2', 'Line 1'],
    ['\n', '0.2', 'no opinions'],
    ['0.5\n', '0', 'above 0'],
  ])('rejects %j at epsilon %s', async (input, epsilon, reason) => {
    const result = await runCli(['simulate', '-', '--epsilon', epsilon], { input });
    expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(reason) });
  });
});
