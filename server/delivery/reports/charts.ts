/** Charts are inline SVG, which needs no script and prints at full resolution. */
import {
  type PerStance,
  STANCE_COLORS,
  STANCES,
  type Stance,
  sumStanceCounts,
} from '../../../common/stances.ts';
import type { Dynamics } from '../../analytics/dynamics/schema.ts';
import type { ReportFormatter } from './formatter.ts';
import type { Report } from './get-report.ts';
import { type Html, type HtmlContent, html } from './html.ts';

const [WIDTH, LEFT, RIGHT, TOP] = [720, 56, 704, 10];
const MAX_AXIS_LABELS = 6;

const createLinearScale =
  (low: number, high: number, from: number, to: number) => (value: number) =>
    Number((from + ((value - low) / (high - low || 1)) * (to - from)).toFixed(1));

const renderSvg = (label: string, height: number, parts: HtmlContent) =>
  html`<svg role="img" aria-label="${label}" viewBox="0 0 ${WIDTH} ${height}">${parts}</svg>`;
const renderGridLine = (y: number, label: string) =>
  html`<path d="M${LEFT} ${y}H${RIGHT}" stroke="#e1e5ea"/><text x="${LEFT - 6}" y="${y + 4}" text-anchor="end">${label}</text>`;
const renderAxisLabel = (x: number, y: number, label: HtmlContent) =>
  html`<text x="${x}" y="${y}" text-anchor="${x > RIGHT - 30 ? 'end' : 'middle'}">${label}</text>`;
const selectTicks = <Item>(items: Item[]) =>
  items.filter((_, index) => index % Math.ceil(items.length / MAX_AXIS_LABELS) === 0);

export function renderTrendChart({ trend, forecast }: Report, format: ReportFormatter): Html {
  const { buckets, every } = trend;
  const first = buckets[0]?.t ?? 0;
  const last = buckets.at(-1)?.end ?? 0;
  // A forecast that starts outside the chart's range is shown only in its table.
  const [next] = forecast.points;
  const points = next && next.t >= first && next.t <= last ? forecast.points : [];
  const x = createLinearScale(first, Math.max(last, points.at(-1)?.end ?? 0), LEFT, RIGHT);
  const getCenterX = ({ t, end }: { t: number; end: number }) => x((t + end) / 2);
  const y = createLinearScale(0, 1, 210, TOP);
  const maxVolume = Math.max(1, ...buckets.map(({ counts }) => sumStanceCounts(counts)));
  const volume = createLinearScale(0, maxVolume, 268, 228);

  // An empty bucket splits the curves into segments.
  const segments: { x: number; share: PerStance; low: PerStance; high: PerStance }[][] = [[]];
  for (const { shares, interval, ...bucket } of buckets) {
    if (shares && interval)
      segments.at(-1)?.push({ x: getCenterX(bucket), share: shares, ...interval });
    else segments.push([]);
  }
  const renderCurve = (stance: Stance) =>
    segments.map((segment) => {
      if (!segment.length) return null;
      const listPoints = (key: 'share' | 'low' | 'high') =>
        segment.map((point) => `${point.x},${y(point[key][stance])}`);
      const band = [...listPoints('high'), ...listPoints('low').reverse()].join(' ');
      return html`<path d="M${band}z" fill="${STANCE_COLORS[stance]}" opacity=".14"/>
<path d="M${listPoints('share').join(' ')}h0" fill="none" stroke="${STANCE_COLORS[stance]}" stroke-width="${segment.length > 1 ? 1.8 : 5}" stroke-linecap="round" stroke-linejoin="round"/>`;
    });
  const renderForecast = (stance: Stance) =>
    points.map((point) => {
      const [low, high] = [y(point.low[stance]), y(point.high[stance])];
      return html`<g stroke="${STANCE_COLORS[stance]}" stroke-width="1.5"><path d="M${getCenterX(point)} ${low}V${high}"/>
<circle cx="${getCenterX(point)}" cy="${y(point[stance])}" r="3" fill="#fff"/></g>`;
    });
  const bars = buckets.map(({ t, end, counts }) => {
    const [left, right] = [x(t + (end - t) / 10), x(end - (end - t) / 10)];
    return `M${left} 268V${volume(sumStanceCounts(counts))}H${right}V268z`;
  });
  const formatTick = (t: number) =>
    /[mh]$/.test(every) ? `${format.day(t)} ${format.time(t)}` : format.date(t);
  return renderSvg(format.messages.sections.trend, 288, [
    [0, 0.25, 0.5, 0.75, 1].map((share) => renderGridLine(y(share), `${100 * share}%`)),
    renderGridLine(volume(maxVolume), format.number(maxVolume)),
    html`<path d="${bars.join('')}" fill="#c3c8cf"/>`,
    STANCES.map(renderCurve),
    STANCES.map(renderForecast),
    selectTicks(buckets).map((bucket) =>
      renderAxisLabel(getCenterX(bucket), 283, formatTick(bucket.t)),
    ),
  ]);
}

export function renderDynamicsChart(
  { rounds, lines }: NonNullable<Dynamics['simulation']>,
  format: ReportFormatter,
): Html {
  const x = createLinearScale(0, rounds.length - 1, LEFT, RIGHT);
  const y = createLinearScale(-1, 1, 150, TOP);
  const getOpinionColor = (opinion = 0) =>
    STANCE_COLORS[opinion > 1 / 3 ? 'favor' : opinion < -1 / 3 ? 'against' : 'neutral'];
  return renderSvg(format.messages.sections.dynamics, 184, [
    STANCES.map((stance, index) => renderGridLine(y(1 - index), format.stance(stance))),
    lines.map(({ positions }) => {
      const path = positions.map((opinion, index) => `${x(index)},${y(opinion)}`).join(' ');
      return html`<path d="M${path}" fill="none" stroke="${getOpinionColor(positions[0])}" opacity=".45"/>`;
    }),
    selectTicks([...rounds.entries()]).map(([index, round]) =>
      renderAxisLabel(x(index), 166, round),
    ),
    renderAxisLabel((LEFT + RIGHT) / 2, 180, format.messages.round),
  ]);
}
