import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRange } from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';
import { allocateDraws, sampleLowDiscrepancyIndices } from './sampling.ts';

test('indices are distinct, and every prefix is evenly spread', async () => {
  const property = fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(), (count, seed) => {
    const random = createSeededRandom(seed);
    const indices = sampleLowDiscrepancyIndices(200, 5000, random).slice(0, count);
    expect(new Set(indices).size).toBe(count);
    expect(Math.abs(indices.filter((index) => index < 1250).length - count / 4)).toBeLessThan(3);
  });
  await fc.assert(property, { seed: 1 });
  expect(sampleLowDiscrepancyIndices(9, 4, createSeededRandom(1)).sort()).toEqual([0, 1, 2, 3]);
});

test('every index is equally likely', () => {
  const random = createSeededRandom(1);
  const drawn = createRange(4000).flatMap(() => sampleLowDiscrepancyIndices(3, 10, random));
  for (const index of createRange(10)) {
    expect(drawn.filter((drawnIndex) => drawnIndex === index).length / 4000).toBeCloseTo(0.3, 1.2);
  }
});

test('a new cohort is drawn until its rate matches, then both are drawn proportionally', () => {
  const oldCohort = { posts: 1000, drawn: 100 };
  const newCohort = { posts: 500, drawn: 0 };
  const draws = allocateDraws(80, [oldCohort, newCohort]);
  expect(draws.indexOf(oldCohort)).toBe(50);
  expect(draws.filter((draw) => draw === oldCohort)).toHaveLength(20);
  expect(allocateDraws(9, [{ posts: 3, drawn: 1 }])).toHaveLength(2);
});
