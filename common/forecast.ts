import type { PerStance } from './stances.ts';

/** The minimum number of non-empty buckets. Empty buckets may lie between and after them. */
export const MIN_HISTORY = 5;

/** The job reads only this many of the latest buckets. */
export const MAX_HISTORY = 1000;

export interface ForecastInput {
  /** Counts of consecutive buckets, oldest first, up to the origin. An empty bucket is all 0. */
  history: PerStance[];
}

/** Shares in 0..1, with the 80% interval of each. */
export interface ForecastPoint extends PerStance {
  low: PerStance;
  high: PerStance;
}

/**
 * The errors of three methods on this series, each forecast using only earlier buckets. An
 * error is the mean absolute error of a share (0.03 is 3 points), one and two buckets ahead.
 */
export interface BacktestMetrics {
  /** The number of forecast origins that were tested. */
  origins: number;
  lstm: number;
  persistence: number;
  smoothing: number;
}

export interface ForecastOutput {
  /** The next two buckets, or none when there is too little history. */
  points: ForecastPoint[];
  /** Null when the history is too short for a backtest. */
  trackRecord: BacktestMetrics | null;
}
