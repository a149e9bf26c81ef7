import { expect, test } from 'vitest';
import { runForecast } from '../workers/jobs/forecast/run.ts';
import { fromJsonLines, runCli, toJsonLines } from './support/cli.ts';

const buildCounts = (index) => ({ favor: 50 + 3 * index, neutral: 20, against: 30 + (index % 2) });
const buildSeries = (name, step, times) => ({
  name,
  step,
  points: times.map((t, index) => ({ t, ...buildCounts(index) })),
});
const toFebruaryDates = (...numbers) => numbers.map((day) => `2024-02-${day}`);

test('prints the next two buckets of each series, and reports those that are too short', async () => {
  const daily = buildSeries('每日', '1d', toFebruaryDates(23, 24, 25, 26, 27, 28));
  const hours = [13, 15, 17, 19, 21].map((hour) => `2023-12-31T${hour}:00:00+08:00`);
  const input = [
    daily,
    buildSeries('short', '1d', toFebruaryDates(10, 11)),
    buildSeries('hourly', '2h', hours),
  ];
  const { code, stdout, stderr } = await runCli(['forecast', '-'], { input: toJsonLines(input) });

  const { points } = await runForecast({ history: daily.points });
  expect(code).toBe(0);
  expect(fromJsonLines(stdout)).toMatchObject([
    {
      name: '每日',
      forecast: [
        { t: '2024-02-29', ...points[0] },
        { t: '2024-03-01', ...points[1] },
      ],
    },
    { name: 'short', forecast: [] },
    {
      name: 'hourly',
      forecast: [{ t: '2023-12-31T23:00:00+08:00' }, { t: '2024-01-01T01:00:00+08:00' }],
    },
  ]);
  expect(stderr).toMatch(/^Line 2 has too little history[^\n]*\n$/);
});

test('stops at an invalid series, and names its line and field', async () => {
  const validSeries = buildSeries('good', '1d', toFebruaryDates(10, 11, 12, 13, 14));
  const invalidSeries = {
    ...validSeries,
    points: validSeries.points.with(3, { ...validSeries.points[3], against: -1 }),
  };
  const input = toJsonLines([validSeries, invalidSeries]);
  const { code, stdout, stderr } = await runCli(['forecast', '-'], { input });
  expect(code).toBe(1);
  expect(fromJsonLines(stdout).map(({ name }) => name)).toEqual(['good']);
  expect(stderr).toMatch(/^stancevane: Line 2: points\.3\.against: /);
});

test('fails on a file without series', async () => {
  const { code, stderr } = await runCli(['forecast', '-'], { input: '\n' });
  expect([code, stderr]).toEqual([1, 'stancevane: The file holds no series.\n']);
});
