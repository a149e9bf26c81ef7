/**
 * Compares each share in the last three windows with its earlier level, and scales that change by
 * the topic's historical variance. The constants were tuned on the open and simulated series of
 * `scripts/evaluate/alerts.ts --open`.
 */
import { STANCES, type Stance, sumStanceCounts } from '../../../../common/stances.ts';
import { type EvaluationResult, MIN_POSTS } from './episodes.ts';
import { isPartlyScored, type Window } from './windows.ts';

const RECENT_WINDOWS = 3;
/** The alert threshold, in standard deviations of the topic's historical changes. */
const MIN_Z_SCORE = 3.1;
/** Caps a window's effective sample size, because shares fluctuate at any post count. */
const MAX_WINDOW_WEIGHT = 150;
/** The factor applied to the level's accumulated weight at each window that has posts. */
const LEVEL_DECAY = 0.7;
/** The variance is a running mean over about this many windows. */
const VARIANCE_WINDOWS = 60;
/** Clips an outlier to two standard deviations, so that it does not mask the next change. */
const MAX_VARIANCE_RATIO = 4;
const MIN_CHANGE_COUNT = 6;
/** Older windows have negligible weight in the level, so their pending posts are ignored. */
const LEVEL_WINDOWS = 8;

/** The running statistics of one stance at the end of a window. */
interface Baseline {
  weight: number;
  level: number;
  /** The mean squared change, as a multiple of the sampling variance. */
  variance: number;
  changeCount: number;
}

const EMPTY_BASELINE: Baseline = { weight: 0, level: 0, variance: 1, changeCount: 0 };

function computeShareChanges(windows: Window[], stance: Stance) {
  const points = windows.map((window) => {
    const posts = isPartlyScored(window) ? 0 : sumStanceCounts(window.counts);
    const weight = posts / (1 + posts / MAX_WINDOW_WEIGHT);
    return { posts, weight, share: posts ? window.counts[stance] / posts : 0 };
  });
  const baselines: Baseline[] = [];
  return points.map((latest, index) => {
    const baseline = { ...(baselines.at(-1) ?? EMPTY_BASELINE) };
    const before = baselines[index - RECENT_WINDOWS];
    baselines.push(baseline);
    if (!latest.posts) return undefined;
    baseline.weight = LEVEL_DECAY * baseline.weight + latest.weight;
    baseline.level += ((latest.share - baseline.level) * latest.weight) / baseline.weight;
    if (!before?.weight) return undefined;

    const recent = points.slice(index + 1 - RECENT_WINDOWS, index + 1);
    const weight = recent.reduce((sum, point) => sum + point.weight, 0);
    const value = recent.reduce((sum, point) => sum + point.weight * point.share, 0) / weight;
    const change = value - before.level;
    const meanShare = Math.min(0.95, Math.max(0.05, before.level + change / 2));
    const squaredChange =
      change ** 2 / (meanShare * (1 - meanShare) * (1 / weight + 1 / before.weight));
    const clipped = Math.min(squaredChange, MAX_VARIANCE_RATIO * Math.max(1, baseline.variance));
    baseline.variance +=
      (clipped - baseline.variance) / Math.min(++baseline.changeCount + 1, VARIANCE_WINDOWS);
    if (before.changeCount < MIN_CHANGE_COUNT) return undefined;

    // Inflate the variance, because a short history estimates it poorly.
    const variance = Math.max(1, before.variance) * (1 + MIN_CHANGE_COUNT / before.changeCount);
    return {
      stance,
      value,
      usual: before.level,
      size: Math.abs(change),
      posts: recent.reduce((sum, point) => sum + point.posts, 0),
      score: Math.sqrt(squaredChange / variance),
      /** False for a transient change that the latest window no longer shows. */
      isSustained: (latest.share - before.level) / change >= 0.5,
    };
  });
}

export function evaluateShift(windows: Window[], windowMs: number, minChange: number) {
  const byStance = STANCES.map((stance) => computeShareChanges(windows, stance));
  return windows.map((window, index): EvaluationResult => {
    const firstIndex = Math.max(0, index + 1 - RECENT_WINDOWS - LEVEL_WINDOWS);
    if (windows.slice(firstIndex, index + 1).some(isPartlyScored)) return { status: 'waiting' };
    if (sumStanceCounts(window.counts) < MIN_POSTS / RECENT_WINDOWS) return { status: 'few-posts' };
    const changes = byStance.flatMap((series) => series[index] ?? []);
    if (!changes[0]) return { status: 'learning' };
    if (changes[0].posts < MIN_POSTS) return { status: 'few-posts' };

    const [largest] = changes
      .filter(({ score, isSustained }) => score > MIN_Z_SCORE && isSustained)
      .filter(({ size }) => size >= minChange)
      .sort((a, b) => b.size - a.size);
    if (!largest) return { status: 'calm' };
    const { stance, value, usual, posts } = largest;
    return {
      status: 'firing',
      finding: { kind: 'shift', stance, value, usual, posts, windowMs: RECENT_WINDOWS * windowMs },
    };
  });
}
