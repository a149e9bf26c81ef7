import type { PerStance } from '../../../common/stances.ts';

export const ZERO_PER_STANCE: PerStance = { favor: 0, neutral: 0, against: 0 };

/** Keeps ratios of errors finite for a constant series. */
export const MIN_ERROR = 1e-4;

/** Returns `a * x + b * y`. */
export function combineShares(a: PerStance, x: number, b: PerStance, y: number): PerStance {
  return {
    favor: a.favor * x + b.favor * y,
    neutral: a.neutral * x + b.neutral * y,
    against: a.against * x + b.against * y,
  };
}

/** Returns `a + b * factor`. */
export function addShares(a: PerStance, b: PerStance, factor = 1): PerStance {
  return combineShares(a, 1, b, factor);
}

export function subtractShares(a: PerStance, b: PerStance): PerStance {
  return combineShares(a, 1, b, -1);
}

export function dotShares(a: PerStance, b: PerStance): number {
  return a.favor * b.favor + a.neutral * b.neutral + a.against * b.against;
}

/** The mean absolute difference of the three shares: the error that is reported everywhere. */
export function computeShareError(a: PerStance, b: PerStance): number {
  const { abs } = Math;
  return (abs(a.favor - b.favor) + abs(a.neutral - b.neutral) + abs(a.against - b.against)) / 3;
}

/** Clips negative values to 0 and scales the rest to sum to 1. */
export function normalizeShares(a: PerStance): PerStance {
  const favor = Math.max(0, a.favor);
  const neutral = Math.max(0, a.neutral);
  const against = Math.max(0, a.against);
  const sum = favor + neutral + against;
  if (!(sum > 0)) return { favor: 1 / 3, neutral: 1 / 3, against: 1 / 3 };
  return { favor: favor / sum, neutral: neutral / sum, against: against / sum };
}
