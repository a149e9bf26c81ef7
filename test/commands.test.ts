import { readdir, rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { fromJsonLines, runCli, startCli, toJsonLines } from './support/cli.ts';
import { createTemporaryDirectory } from './support/server.ts';

const TEXTS = [
  'I love the new trams, they are wonderful',
  'The trams are a terrible waste of money',
  '电车太棒了，强烈支持',
];
const posts = Array.from({ length: 40 }, (_, index) => ({
  id: `post-${index}`,
  text: TEXTS[((index * index) % 7) % 3],
  postedAt: `2019-05-${10 + (index % 8)}T23:30:00+08:00`,
}));

test("score prints one line per row, in order, using each row's own target", async () => {
  const rows = [
    { id: '12345678901234567890', text: TEXTS[0], target: 'trams' },
    { text: '@someone', target: 'trams' },
    { text: TEXTS[1], target: 'trams' },
    { text: TEXTS[0], target: 'none' },
  ];
  const lines = fromJsonLines((await runCli(['score', '-'], { input: toJsonLines(rows) })).stdout);
  expect(lines).toMatchObject([
    { ...rows[0], stance: 'favor', score: 1 },
    { ...rows[1], stance: null, status: 'empty' },
    { ...rows[2], stance: 'against', score: -1 },
    rows[3],
  ]);
  expect(
    Object.values(lines[0].probabilities).reduce((sum, probability) => sum + probability),
  ).toBeCloseTo(1, 5);
});

test("analyze agrees with score, uses the file's time zone, and writes no file", async () => {
  const directory = await createTemporaryDirectory();
  const options = {
    input: toJsonLines(posts),
    env: { STANCEVANE_DATA: directory, TZ: 'America/Lima' },
  };
  const scores = fromJsonLines((await runCli(['score', '-', '--target', 'trams'], options)).stdout);
  const expected = {};
  posts.forEach(({ postedAt }, index) => {
    const t = `${postedAt.slice(0, 10)}T00:00:00+08:00`;
    expected[t] ??= { t, favor: 0, neutral: 0, against: 0 };
    expected[t][scores[index].stance]++;
  });
  const { stdout } = await runCli(
    ['analyze', '-', '--target', 'trams', '--every', '1d', '--json'],
    options,
  );
  const { history, forecast } = JSON.parse(stdout);
  expect(history).toEqual(Object.values(expected));
  expect(forecast.map(({ t }) => t.slice(0, 10))).toEqual(['2019-05-18', '2019-05-19']);
  expect(await readdir(directory)).toEqual([]);
  await rm(directory, { recursive: true });
});

test('analyze prints a human-readable table', async () => {
  const { stdout } = await runCli(['analyze', '-', '--target', 'trams', '--every', '1d'], {
    input: toJsonLines(posts),
  });
  expect(stdout).toMatch(/^2019-05-10 +5 +[\d.]+%/m);
  expect(stdout).toMatch(/^2019-05-18 +forecast +[\d.]+% \(\d+-\d+\)/m);
});

test.each([
  [['score', '-'], {}, /Line 1 has no target/],
  [['analyze', '-', '--target', 'trams', '--every', 'often'], {}, /granularity/],
  [['serve'], { PORT: 'eighty' }, /PORT/],
  [['worker'], {}, /AMQP_URL/],
])('%j fails with a cause, on stderr', async (args, env, cause) => {
  const result = await runCli(args, { env, input: toJsonLines(posts) });
  expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(cause) });
});

test('serve prints the setup link, is healthy, and stops cleanly on SIGTERM', async () => {
  const directory = await createTemporaryDirectory();
  const { child, output, closed } = startCli(['serve'], {
    env: { PORT: '0', STANCEVANE_DATA: directory },
  });
  await expect.poll(() => output.stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/setup\?token=/);
  expect((await fetch(`${output.stdout.match(/http:[\d/.:]+/)[0]}/healthz`)).status).toBe(200);
  child.kill('SIGTERM');
  expect(await closed).toBe(0);
  expect(await readdir(directory)).toEqual(['stancevane.duckdb']);
  await rm(directory, { recursive: true });
});
