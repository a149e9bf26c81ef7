/** An episode starts when a condition holds, and ends when it has not held for a timeout. */
import { DAY_MS } from '../../../../common/time.ts';
import type { Finding, Status } from './schema.ts';

/** Below this sample size, shares are dominated by sampling noise. */
export const MIN_POSTS = 30;

/** A condition that recurs within this many windows continues its episode. */
const COOLDOWN_WINDOWS = 3;

export type EvaluationResult =
  { status: 'firing'; finding: Finding } | { status: Exclude<Status, 'firing'> };

export interface Episode {
  finding: Finding;
  startedAt: number;
  seenAt: number;
  endedAt: number | null;
}

/** Low volume (at night) and rescoring are no evidence that a condition has ended. */
function getResolveTimeout(status: Status, windowMs: number): number {
  if (status === 'waiting') return Number.POSITIVE_INFINITY;
  return Math.max(COOLDOWN_WINDOWS * windowMs, status === 'few-posts' ? DAY_MS : 0);
}

/** Updates `episodes` (oldest first) with the `result` of the window that ends at `end`. */
export function applyEvaluationResult(
  episodes: Episode[],
  result: EvaluationResult,
  end: number,
  windowMs: number,
) {
  const open = episodes.at(-1)?.endedAt === null ? episodes.at(-1) : undefined;
  if (result.status !== 'firing') {
    if (open && end - open.seenAt >= getResolveTimeout(result.status, windowMs)) open.endedAt = end;
  } else if (open) {
    open.seenAt = Math.max(open.seenAt, end);
  } else {
    episodes.push({ finding: result.finding, startedAt: end, seenAt: end, endedAt: null });
  }
}

/** `results` belong to consecutive windows, the first of which starts at `from`. */
export function buildEpisodes(results: EvaluationResult[], from: number, windowMs: number) {
  const episodes: Episode[] = [];
  results.forEach((result, index) => {
    applyEvaluationResult(episodes, result, from + (index + 1) * windowMs, windowMs);
  });
  return episodes;
}
