/** Bounded confidence: in each round, an opinion becomes the mean of those within epsilon. */

/** Distinct opinions in ascending order, and the number of authors who hold each. */
export interface Population {
  positions: Float64Array;
  sizes: Float64Array;
}

export interface Cluster {
  position: number;
  size: number;
}

/** 0.4 and 0.1 are exactly 0.3 apart, but their floating-point difference is slightly larger. */
const TIE_TOLERANCE = 1e-12;

export function createPopulation(opinions: ArrayLike<number>): Population {
  const positions = Float64Array.from(opinions).sort();
  const sizes = new Float64Array(positions.length);
  let count = 0;
  for (const opinion of positions) {
    if (count === 0 || opinion !== positions[count - 1]) positions[count++] = opinion;
    (sizes[count - 1] as number) += 1;
  }
  return { positions: positions.subarray(0, count), sizes: sizes.subarray(0, count) };
}

/** Sums over the entries before each index. */
interface PrefixSums {
  authors: Float64Array;
  sums: Float64Array;
  /** The compensation term of each sum. Without it, a million additions would break exact ties. */
  errors: Float64Array;
}

function computePrefixSums(population: Population, count: number, prefixSums: PrefixSums) {
  const { positions, sizes } = population;
  const { authors, sums, errors } = prefixSums;
  let authorCount = 0;
  let sum = 0;
  let error = 0;
  for (let index = 0; index < count; index++) {
    const size = sizes[index] as number;
    const term = size * (positions[index] as number);
    const next = sum + term;
    const added = next - sum;
    error += sum - (next - added) + (term - added);
    sum = next;
    authorCount += size;
    authors[index + 1] = authorCount;
    sums[index + 1] = sum;
    errors[index + 1] = error;
  }
}

const sumRange = (prefixSums: Float64Array, low: number, high: number): number =>
  (prefixSums[high] as number) - (prefixSums[low] as number);

/**
 * Computes one round in linear time from the first `count` of `positions`. Opinions keep their
 * order, so a sliding window finds the neighbours, and entries with the same window merge. Returns
 * the number of entries in `nextPositions`, or 0 if no entry had a neighbour within `radius`.
 */
function updateOpinions(
  { positions, sizes }: Population,
  count: number,
  { authors, sums, errors }: PrefixSums,
  { positions: nextPositions, sizes: nextSizes }: Population,
  radius: number,
) {
  let low = 0;
  let high = 0;
  let nextCount = 0;
  let hasMoved = false;
  let previous = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < count; index++) {
    const position = positions[index] as number;
    while (high < count && (positions[high] as number) - position <= radius) high++;
    while (position - (positions[low] as number) > radius) low++;
    let next = position;
    if (high - low > 1) {
      const sum = sumRange(sums, low, high) + sumRange(errors, low, high);
      next = sum / sumRange(authors, low, high);
      hasMoved = true;
    }
    if (next > previous) {
      nextPositions[nextCount] = next;
      nextSizes[nextCount++] = sizes[index] as number;
      previous = next;
    } else {
      (nextSizes[nextCount - 1] as number) += sizes[index] as number;
    }
  }
  return hasMoved ? nextCount : 0;
}

export type Simulation = ReturnType<typeof startSimulation>;

export function startSimulation(start: Population, epsilon: number) {
  const copyPopulation = () => ({ positions: start.positions.slice(), sizes: start.sizes.slice() });
  let [current, buffer] = [copyPopulation(), copyPopulation()];
  let count = start.positions.length;
  const createColumn = () => new Float64Array(count + 1);
  const prefixSums = { authors: createColumn(), sums: createColumn(), errors: createColumn() };
  return {
    /** The number of rounds in which an opinion changed. */
    steps: 0,
    /** Computes one round. Returns false once the population has converged. */
    advance(): boolean {
      computePrefixSums(current, count, prefixSums);
      const nextCount = updateOpinions(current, count, prefixSums, buffer, epsilon + TIE_TOLERANCE);
      if (!nextCount) return false;
      [current, buffer, count] = [buffer, current, nextCount];
      this.steps++;
      return true;
    },
    /** Returns a view of the current population, which the round after next overwrites. */
    getPopulation: (): Population => ({
      positions: current.positions.subarray(0, count),
      sizes: current.sizes.subarray(0, count),
    }),
  };
}

export function getSimulationResult(simulation: Simulation) {
  const { positions, sizes } = simulation.getPopulation();
  const clusters: Cluster[] = Array.from(positions, (position, index) => ({
    // Removes rounding error, so that 0 is printed neither as -1e-17 nor as -0.
    position: Math.round(position * 1e9) / 1e9 + 0,
    size: sizes[index] as number,
  }));
  return { steps: simulation.steps, clusters };
}

export function runSimulation(start: Population, epsilon: number) {
  const simulation = startSimulation(start, epsilon);
  while (simulation.advance());
  return getSimulationResult(simulation);
}
