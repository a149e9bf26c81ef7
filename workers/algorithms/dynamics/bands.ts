/** Charts never show one author, only bands of adjacent authors who end in the same cluster. */
import type { Cluster, Population } from './hegselmann-krause.ts';

export const MIN_BAND_SIZE = 5;
const BIN_COUNT = 25;

/** Authors keep their order in every round, so a band is a range of ranks. */
export interface Band {
  from: number;
  size: number;
}

/** Divides `clusters` into about `targetBandCount` bands, omitting any below `MIN_BAND_SIZE`. */
export function partitionIntoBands(clusters: Cluster[], targetBandCount: number): Band[] {
  const authors = clusters.reduce((sum, { size }) => sum + size, 0);
  const targetSize = Math.max(MIN_BAND_SIZE, authors / targetBandCount);
  let rankOffset = 0;
  return clusters.flatMap(({ size }) => {
    const first = rankOffset;
    rankOffset += size;
    const count = size < MIN_BAND_SIZE ? 0 : Math.max(1, Math.floor(size / targetSize));
    const getEdge = (index: number) => first + Math.floor((index * size) / count);
    return Array.from({ length: count }, (_, index) => ({
      from: getEdge(index),
      size: getEdge(index + 1) - getEdge(index),
    }));
  });
}

/** Returns each band's mean opinion. `bands` must be in ascending order of rank. */
export function computeBandMeans(bands: Band[], { positions, sizes }: Population): number[] {
  let [index, rankOffset, sum] = [0, 0, 0];
  const sumUpTo = (rank: number) => {
    for (; rankOffset + (sizes[index] as number) < rank; index++) {
      rankOffset += sizes[index] as number;
      sum += (sizes[index] as number) * (positions[index] as number);
    }
    return sum + (rank - rankOffset) * (positions[index] as number);
  };
  return bands.map(({ from, size }) => {
    const before = sumUpTo(from);
    return Number(((sumUpTo(from + size) - before) / size).toFixed(4));
  });
}

export function computeHistogram(bands: Band[], population: Population): number[] {
  const counts = new Array<number>(BIN_COUNT).fill(0);
  computeBandMeans(bands, population).forEach((mean, index) => {
    const bin = Math.min(BIN_COUNT - 1, Math.floor(((mean + 1) / 2) * BIN_COUNT));
    (counts[bin] as number) += (bands[index] as Band).size;
  });
  return counts;
}
