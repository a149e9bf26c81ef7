import { STANCES, type Stance, sumStanceCounts } from '../../../common/stances.ts';
import type { ReportFormatter } from './formatter.ts';
import type { Report } from './get-report.ts';

/** Returns the shares corrected by a random sample of labels, or null if none apply. */
export function getCorrectedEstimate({ corrected }: Report) {
  return corrected.basis === 'corrected' ? corrected.overall : null;
}

const describeDelta = (stance: Stance, delta: number, format: ReportFormatter) =>
  format.messages.delta(format.stance(stance), delta > 0, format.points(delta));

function describeChange({ change }: Report, format: ReportFormatter): string | undefined {
  if (!change?.shift) return undefined;
  const { by, low, high } = change.shift;
  const [now, before] = [format.period(change.now), format.period(change.before)];
  const significant = STANCES.filter((stance) => low[stance] > 0 || high[stance] < 0);
  const [stance] = significant.sort((a, b) => Math.abs(by[b]) - Math.abs(by[a]));
  if (!stance) return format.messages.unchanged(now, before);
  return format.messages.changed(describeDelta(stance, by[stance], format), now, before);
}

/** Returns one sentence per finding. Differences within sampling error are not reported. */
export function summarizeReport(report: Report, format: ReportFormatter): string[] {
  const { messages, percent, range, period } = format;
  const { shares, interval } = getCorrectedEstimate(report) ?? report.total;
  if (!shares || !interval) return [messages.noShares];
  const [first, second] = STANCES.toSorted((a, b) => shares[b] - shares[a]) as [Stance, Stance];
  const posts = format.number(sumStanceCounts(report.total.counts));
  const formatWithShare = (stance: Stance) =>
    `${format.stance(stance)} (${percent(shares[stance])})`;
  const leader = format.stance(first);
  const leaderRange = range(interval.low[first], interval.high[first]);
  const [move] = report.trend.moves;
  const [next] = report.forecast.points;
  const risingPhrases = report.rising?.phrases.slice(0, 5).map(({ phrase }) => phrase) ?? [];
  return [
    interval.low[first] > interval.high[second]
      ? messages.leads(leader, percent(shares[first]), leaderRange, posts)
      : messages.tied(formatWithShare(first), formatWithShare(second), posts),
    describeChange(report, format),
    move && messages.largestChange(describeDelta(move.stance, move.by, format), period(move)),
    risingPhrases.length > 0 && messages.risingPhrases(risingPhrases),
    next &&
      messages.forecast(
        leader,
        percent(next[first]),
        range(next.low[first], next.high[first]),
        period(next),
      ),
  ].filter((sentence) => typeof sentence === 'string');
}
