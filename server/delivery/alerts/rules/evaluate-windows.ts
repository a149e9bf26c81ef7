import { sumStanceCounts } from '../../../../common/stances.ts';
import { DAY_MS } from '../../../../common/time.ts';
import { type EvaluationResult, MIN_POSTS } from './episodes.ts';
import type { ConditionOf } from './schema.ts';
import { evaluateShift } from './shift.ts';
import { countWindowPosts, isPartlyScored, type Window } from './windows.ts';

const MIN_HISTORY_WINDOWS = 7;
const BASELINE_DAYS = 7;
/** In standard deviations of a Poisson count. */
const MIN_Z_SCORE = 5;

const computeMedian = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/**
 * Compares each window's post count, scored or not, with the past week's median. The baseline is
 * the median at the same time of day if that is higher, so that a daily peak is not a spike.
 */
function evaluateVolume(windows: Window[], windowMs: number, factor: number) {
  const sizes = windows.map(countWindowPosts);
  const perDay = DAY_MS / windowMs;
  return sizes.map((value, index): EvaluationResult => {
    const week = sizes.slice(Math.max(0, index - BASELINE_DAYS * perDay), index);
    // Windows before the first post precede collection, so they are not zero volume.
    const history = week.slice(week.findIndex((size) => size > 0));
    if (history.length < perDay || history.filter(Boolean).length < MIN_HISTORY_WINDOWS) {
      return { status: 'learning' };
    }
    if (value < MIN_POSTS) return { status: 'calm' };
    const sameTime = history.filter((_, offset) => (history.length - offset) % perDay === 0);
    const usual = Math.max(1, computeMedian(history), computeMedian(sameTime));
    return value >= Math.max(factor * usual, usual + MIN_Z_SCORE * Math.sqrt(usual))
      ? { status: 'firing', finding: { kind: 'volume', value, usual, windowMs } }
      : { status: 'calm' };
  });
}

type Threshold = ConditionOf<'threshold' | 'forecast'>;

export function crossesThreshold(value: number, { direction, share }: Threshold): boolean {
  return direction === 'above' ? value > share : value < share;
}

function evaluateThreshold(
  window: Window,
  windowMs: number,
  condition: ConditionOf<'threshold'>,
): EvaluationResult {
  if (isPartlyScored(window)) return { status: 'waiting' };
  const posts = sumStanceCounts(window.counts);
  if (posts < MIN_POSTS) return { status: 'few-posts' };
  const { kind, stance, direction, share } = condition;
  const stanceCount = window.counts[stance];
  // The condition must hold for any stances of the pending posts.
  const crossesAt = (count: number) =>
    crossesThreshold(count / (posts + window.pending), condition);
  if (![stanceCount, stanceCount + window.pending].every(crossesAt)) return { status: 'calm' };
  return {
    status: 'firing',
    finding: { kind, stance, direction, share, value: stanceCount / posts, posts, windowMs },
  };
}

/** Returns a result for each window, which depends only on that window and earlier ones. */
export function evaluateWindows(
  condition: ConditionOf<'threshold' | 'shift' | 'volume'>,
  windows: Window[],
  windowMs: number,
): EvaluationResult[] {
  if (condition.kind === 'shift') return evaluateShift(windows, windowMs, condition.minChange);
  if (condition.kind === 'volume') return evaluateVolume(windows, windowMs, condition.factor);
  return windows.map((window) => evaluateThreshold(window, windowMs, condition));
}
