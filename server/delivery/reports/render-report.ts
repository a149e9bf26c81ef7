import { STANCE_COLORS, STANCES, type Stance } from '../../../common/stances.ts';
import type { ListedPost } from '../../corpus/posts/list-posts.ts';
import { renderDynamicsChart, renderTrendChart } from './charts.ts';
import type { ReportFormatter } from './formatter.ts';
import type { Report } from './get-report.ts';
import { type HtmlContent, html, renderTable, STYLE } from './html.ts';
import { renderMethod } from './method.ts';
import { getCorrectedEstimate, summarizeReport } from './summary.ts';

const MAX_PHRASES = 8;
const MAX_QUOTE_LENGTH = { en: 300, zh: 160 };

const renderNote = (...parts: HtmlContent[]) =>
  html`<p class="note">${parts.map((part) => [part, ' '])}</p>`;
const renderStanceLabel = (stance: Stance, format: ReportFormatter) =>
  html`<span><i class="dot" style="background:${STANCE_COLORS[stance]}"></i>${format.stance(stance)}</span>`;

function renderQuote(post: ListedPost, format: ReportFormatter, ...details: HtmlContent[]) {
  const characters = [...format.quote(post.text)];
  const maxLength = MAX_QUOTE_LENGTH[format.language];
  const text = characters.slice(0, maxLength).join('') + (characters.length > maxLength ? '…' : '');
  const timestamp = post.dateOnly ? format.date(post.postedAt) : format.dateTime(post.postedAt);
  const prefix = details.filter(Boolean).map((fact) => [fact, ' · ']);
  return html`<blockquote><p dir="auto">${text}</p><p class="note">${prefix}${timestamp}</p></blockquote>`;
}

function renderSummary(report: Report, format: ReportFormatter): HtmlContent {
  const { messages } = format;
  const items = summarizeReport(report, format).map((sentence) => html`<li>${sentence}</li>`);
  const labelCount = format.number(report.corrected.labels);
  const note = getCorrectedEstimate(report) ? messages.corrected(labelCount) : messages.unchecked;
  return html`<ul>${items}</ul>\n${renderNote(note)}`;
}

function renderShares(report: Report, format: ReportFormatter): HtmlContent {
  const { messages } = format;
  const { counts, shares, interval, sampleSize } = report.total;
  if (!shares || !interval) return html`<p>${messages.noShares}</p>`;
  const corrected = getCorrectedEstimate(report);
  const estimates = [{ shares, interval }, ...(corrected ? [corrected] : [])];
  const bar = STANCES.map(
    (stance) =>
      html`<i style="flex:${(corrected?.shares ?? shares)[stance].toFixed(4)};background:${STANCE_COLORS[stance]}"></i>`,
  );
  const rows = STANCES.map((stance) => [
    renderStanceLabel(stance, format),
    format.number(counts[stance]),
    ...estimates.flatMap(({ shares, interval: { low, high } }) => [
      format.percent(shares[stance]),
      format.range(low[stance], high[stance]),
    ]),
  ]);
  const headings = [messages.stance, messages.posts, messages.share, messages.interval];
  return [
    html`<div class="bar">${bar}</div>`,
    renderTable(
      corrected ? [...headings, messages.correctedShare, messages.interval] : headings,
      rows,
    ),
    renderNote(messages.sampleSize(format.number(sampleSize))),
  ];
}

function renderTrend(report: Report, format: ReportFormatter): HtmlContent {
  return [
    html`<p class="legend note">${STANCES.map((stance) => renderStanceLabel(stance, format))}</p>`,
    renderTrendChart(report, format),
    renderNote(
      format.messages.chart,
      report.forecast.points.length > 0 && format.messages.chartForecast,
    ),
  ];
}

function renderForecast({ forecast }: Report, format: ReportFormatter): HtmlContent {
  const { outcome, points, provisional, trackRecord: metrics } = forecast;
  const { messages, percent, range } = format;
  if (outcome !== 'ok') return html`<p>${messages.noForecast[outcome]}</p>`;
  const rows = points.map((point) => [
    format.period(point),
    ...STANCES.map((stance) => {
      const interval = range(point.low[stance], point.high[stance]);
      return html`${percent(point[stance])} <span class="note">${interval}</span>`;
    }),
  ]);
  const headings = STANCES.map((stance) => renderStanceLabel(stance, format));
  const backtest =
    metrics &&
    messages.backtest(
      metrics.origins,
      format.points(metrics.lstm),
      format.points(metrics.persistence),
    );
  const note = renderNote(messages.forecastHint, provisional && messages.provisional, backtest);
  return [renderTable([messages.period, ...headings], rows), note];
}

function renderDynamics({ dynamics }: Report, format: ReportFormatter): HtmlContent {
  const { authors, epsilon, simulation } = dynamics;
  const { messages, number } = format;
  if (!simulation) return html`<p>${messages.fewAuthors}</p>`;
  const outcome = messages.outcome[simulation.outcome];
  const sentence = messages.simulated(number(authors), epsilon, outcome, number(simulation.steps));
  return [html`<p>${sentence}</p>`, renderDynamicsChart(simulation, format)];
}

function renderPhraseTable(headings: string[], rows: string[][], { messages }: ReportFormatter) {
  if (!rows.length) return html`<p>${messages.noPhrases}</p>`;
  return renderTable([messages.phrase, ...headings], rows.slice(0, MAX_PHRASES));
}

function renderSides(report: Report, format: ReportFormatter): HtmlContent {
  const { messages, percent } = format;
  const nonEmptySides = report.sides.filter(({ total }) => total);
  if (!nonEmptySides.length) return html`<p>${messages.noShares}</p>`;
  return nonEmptySides.map(({ stance, phrases, representatives, sampled, total }) => {
    const rows = phrases.map((row) => [row.phrase, percent(row.share), percent(row.otherShare)]);
    return html`<div class="whole"><h3>${renderStanceLabel(stance, format)}</h3><div class="pair">
<div>${renderPhraseTable([messages.thisSide, messages.others], rows, format)}
${renderNote(messages.sampled(format.number(sampled), format.number(total)))}</div>
<div>${representatives.slice(0, 2).map((post) => renderQuote(post, format))}</div></div></div>`;
  });
}

function renderRisingPhrases({ rising }: Report, format: ReportFormatter): HtmlContent {
  const { messages, percent, number } = format;
  if (!rising?.before.total) return html`<p>${messages.noBefore}</p>`;
  const { now, before, phrases } = rising;
  const rows = phrases.map((item) => [item.phrase, percent(item.otherShare), percent(item.share)]);
  return [
    renderPhraseTable([messages.before, messages.now], rows, format),
    renderNote(
      messages.risingHint(format.period(now), format.period(before)),
      messages.sampled(number(now.sampled + before.sampled), number(now.total + before.total)),
    ),
  ];
}

function renderHotPosts(report: Report, format: ReportFormatter): HtmlContent {
  const { messages } = format;
  const posts = report.hot.filter(({ engagement }) => engagement);
  if (!posts.length) return html`<p>${messages.noEngagement}</p>`;
  const items = posts.map((post) => {
    const label = post.stance && renderStanceLabel(post.stance, format);
    const engagement = messages.engagement(format.number(post.engagement));
    return html`<li>${renderQuote(post, format, label, engagement)}</li>`;
  });
  return [html`<ol>${items}</ol>`, renderNote(messages.hotHint)];
}

const SECTIONS = {
  summary: renderSummary,
  shares: renderShares,
  trend: renderTrend,
  forecast: renderForecast,
  dynamics: renderDynamics,
  sides: renderSides,
  rising: renderRisingPhrases,
  hot: renderHotPosts,
  method: renderMethod,
};

/** Other sections avoid page breaks. */
const MULTI_PAGE_SECTIONS = ['sides', 'hot'];

/** Renders a self-contained HTML document without scripts or external resources. */
export function renderReport(report: Report, format: ReportFormatter): string {
  const { topic, extent, sources, generatedAt } = report;
  const { messages } = format;
  const sections = Object.entries(SECTIONS).map(([name, render]) => {
    const className = MULTI_PAGE_SECTIONS.includes(name) ? 'long' : 'whole';
    return html`<section id="${name}" class="${className}">
<h2>${messages.sections[name as keyof typeof SECTIONS]}</h2>${render(report, format)}</section>\n`;
  });
  return html`<!doctype html>
<html lang="${format.language === 'zh' ? 'zh-CN' : 'en'}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${messages.title(topic.name)}</title>
<style>${STYLE}</style>
</head>
<body><main>
<h1>${messages.title(topic.name)}</h1>
<p>${messages.subtitle(topic.target, format.dates(extent.first, extent.last))}</p>
<p class="note">${messages.generated(format.dateTime(generatedAt), topic.timeZone)}</p>
${sources.some(({ kind }) => kind === 'sample') && html`<p class="notice">${messages.synthetic}</p>`}
${sections}</main></body>
</html>
`.markup;
}
