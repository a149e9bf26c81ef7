import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyOutcome } from '../../jobs/dynamics/outcome.ts';
import { computeBandMeans, partitionIntoBands } from './bands.ts';
import { createPopulation, runSimulation } from './hegselmann-krause.ts';

const createUniformOpinions = (count) =>
  Array.from({ length: count }, (_, index) => -1 + (2 * index) / (count - 1));
const simulateOpinions = (opinions, epsilon) => runSimulation(createPopulation(opinions), epsilon);
const expandClusters = ({ clusters }) =>
  clusters.flatMap(({ position, size }) => Array(size).fill(position));

/** The model's definition, in exact fractions over one denominator, so that ties are exact. */
function simulateExactly(hundredths, epsilon) {
  const computeGcd = (a, b) => (b ? computeGcd(b, a % b) : a);
  let opinions = hundredths.map(BigInt);
  let scale = 1n;
  for (let steps = 0; ; steps++) {
    const radius = BigInt(epsilon) * scale;
    const neighbours = opinions.map((opinion) =>
      opinions.filter((other) => other - opinion <= radius && opinion - other <= radius),
    );
    if (neighbours.every((others, index) => others.every((other) => other === opinions[index]))) {
      const positions = opinions.map((opinion) => Number((opinion * 10n ** 12n) / scale) / 1e14);
      return { steps, positions: positions.sort((a, b) => a - b) };
    }
    const counts = neighbours.map((others) => BigInt(others.length));
    const denominator = counts.reduce((all, count) => (all * count) / computeGcd(all, count), 1n);
    opinions = neighbours.map(
      (others, index) => (others.reduce((a, b) => a + b) * denominator) / counts[index],
    );
    scale *= denominator;
  }
}

test('matches the quadratic-time definition, including ties', async () => {
  const cases = fc.constantFrom(1, 5, 10).chain((resolution) => {
    const createMultiples = (min, max) =>
      fc.integer({ min, max }).map((count) => count * resolution);
    const opinion = createMultiples(-100 / resolution, 100 / resolution);
    return fc.tuple(
      fc.array(opinion, { minLength: 1, maxLength: 60, size: 'max' }),
      createMultiples(1, 80 / resolution),
    );
  });
  await fc.assert(
    fc.property(cases, ([hundredths, epsilon]) => {
      const expected = simulateExactly(hundredths, epsilon);
      const result = simulateOpinions(
        hundredths.map((value) => value / 100),
        epsilon / 100,
      );
      expect(result.steps).toBe(expected.steps);
      expect(expandClusters(result)).toEqual(
        expected.positions.map((value) => expect.closeTo(value, 8)),
      );
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('reproduces the known results for uniform opinions', () => {
  expect(simulateOpinions(createUniformOpinions(50), 0.4).clusters).toEqual([
    { position: expect.closeTo(-0.3922, 4), size: 25 },
    { position: expect.closeTo(0.3922, 4), size: 25 },
  ]);
  expect(simulateOpinions(createUniformOpinions(100), 0.5).clusters).toEqual([
    { position: 0, size: 100 },
  ]);
  expect(simulateOpinions(createUniformOpinions(100), 0.1).clusters).toHaveLength(9);
});

test('opinions interact at a distance of exactly epsilon, but not beyond', () => {
  expect(simulateOpinions([0.1, 0.4], 0.3)).toEqual({
    steps: 1,
    clusters: [{ position: 0.25, size: 2 }],
  });
  expect(simulateOpinions([0.1, 0.400000001], 0.3).steps).toBe(0);
});

test.each([
  [[1], 'consensus'],
  [[9, 1], 'consensus'],
  [[94, 2, 2, 2], 'consensus'],
  [[1e6, 1, 1], 'consensus'],
  [[1, 1], 'polarization'],
  [[85, 15], 'polarization'],
  [[47, 47, 2, 2, 2], 'polarization'],
  [[70, 15, 15], 'fragmentation'],
  [[60, ...Array(40).fill(1)], 'fragmentation'],
  [Array(500).fill(3), 'fragmentation'],
])('classifies the outcome of clusters %#', (sizes, outcome) => {
  expect(classifyOutcome(sizes.map((size) => ({ position: 0, size }))).outcome).toBe(outcome);
});

test('a band has 5 or more authors, all with the same final position', async () => {
  const opinions = fc.array(fc.integer({ min: -100, max: 100 }), { maxLength: 300, size: 'max' });
  await fc.assert(
    fc.property(opinions, fc.constantFrom(0.02, 0.1, 0.4), (hundredths, epsilon) => {
      const result = simulateOpinions(
        hundredths.map((value) => value / 100),
        epsilon,
      );
      const finalPositions = expandClusters(result);
      const bands = partitionIntoBands(result.clusters, 30);
      const means = computeBandMeans(bands, createPopulation(finalPositions));
      bands.forEach(({ from, size }, index) => {
        expect(size).toBeGreaterThanOrEqual(5);
        expect(finalPositions[from + size - 1]).toBe(finalPositions[from]);
        expect(means[index]).toBeCloseTo(finalPositions[from], 3);
      });
    }),
    { seed: 2, numRuns: 60 },
  );
});
