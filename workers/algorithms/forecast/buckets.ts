import { type PerStance, sumStanceCounts } from '../../../common/stances.ts';
import { normalizeShares } from './shares.ts';

export interface Bucket {
  /** The post count. When it is 0, `shares` is meaningless. */
  size: number;
  shares: PerStance;
}

/** Horizon 0 is the next bucket, and horizon 1 the one after. */
export const HORIZONS = [0, 1] as const;
export type Horizon = (typeof HORIZONS)[number];
export type HorizonPair<Value = PerStance> = [Value, Value];

/** One method's forecasts over a series: item `i` depends only on buckets 0 to `i`. */
export type ForecastPath = HorizonPair[];

export function toBuckets(history: PerStance[]): Bucket[] {
  return history.map((counts) => {
    const size = sumStanceCounts(counts);
    return { size: size > 0 ? Math.max(1, size) : 0, shares: normalizeShares(counts) };
  });
}

export function countNonEmptyBuckets(buckets: Bucket[]): number {
  return buckets.filter((bucket) => bucket.size > 0).length;
}

export function mapHorizons<Value>(value: (horizon: Horizon) => Value): HorizonPair<Value> {
  return [value(0), value(1)];
}

/** Returns the forecast that `path` made for bucket `index`, or undefined before its first one. */
export function getForecast<Value>(path: HorizonPair<Value>[], index: number, horizon: Horizon) {
  return index > horizon ? getItem(path, index - 1 - horizon)[horizon] : undefined;
}

export function getItem<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`Index ${index} is outside 0..${items.length - 1}.`);
  return item;
}
