import { sumStanceCounts } from '../../../common/stances.ts';
import { dateOrTime } from '../../corpus/posts/filter.ts';
import type { Rule } from '../../corpus/topics/schema.ts';
import type { ReportFormatter } from './formatter.ts';
import type { Report } from './get-report.ts';
import { type Html, type HtmlContent, html } from './html.ts';

const SCORED_OUTCOMES = ['scored', 'adapter', 'analyst'];

function describeRule(rule: Rule, { messages, quote }: ReportFormatter): string {
  if (rule.kind === 'keywords') return messages.keywords(quote(rule.query));
  if (rule.kind === 'column') return messages.column(rule.column, quote(rule.value));
  return messages.wholeSource;
}

function describeFilters({ query, sources }: Report, format: ReportFormatter): string[] {
  const { filters, pair, noReposts } = format.messages;
  const values = { ...query, sources: query.sources && sources.map(({ name }) => name).join(', ') };
  const lines = Object.entries(filters).flatMap(([key, name]) => {
    const value = values[key as keyof typeof filters]?.toString();
    if (value === undefined) return [];
    // Links from a chart pass UTC timestamps, which are shown in the topic's time zone.
    const isUtc = value.endsWith('Z') && dateOrTime.safeParse(value).success;
    return pair(name, isUtc ? format.dateTime(Date.parse(value)) : format.quote(value));
  });
  return query.reposts === false ? [...lines, noReposts] : lines;
}

/** Lists the parameters that a reader needs to verify or reproduce the report. */
export function renderMethod(report: Report, format: ReportFormatter): Html {
  const { topic, query, statusCounts, sources, trend } = report;
  const { messages, number } = format;
  const listCounts = (hasStance: boolean) =>
    statusCounts
      .filter(({ outcome }) => SCORED_OUTCOMES.includes(outcome) === hasStance)
      .map(({ outcome, posts }) => messages.pair(messages.scoringOutcome[outcome], number(posts)));
  const chartedCount = trend.buckets.reduce((sum, { counts }) => sum + sumStanceCounts(counts), 0);
  const outsideChart = sumStanceCounts(report.total.counts) - chartedCount;
  const fields: Record<keyof typeof messages.method, HtmlContent[]> = {
    target: [topic.target],
    rule: [describeRule(topic.rule, format)],
    model: [topic.model],
    filters: describeFilters(report, format),
    counting: [messages.countBy[query.countBy ?? 'posts'], query.distinct && messages.distinct],
    stanceOrigin: listCounts(true),
    excluded: [
      ...listCounts(false),
      outsideChart > 0 && messages.pair(messages.outsideChart, number(outsideChart)),
    ],
    sources: sources.map(({ name, newestAt }) => messages.pair(name, format.dateTime(newestAt))),
    privacy: [format.showMentions ? messages.unmasked : messages.masked],
  };
  const entries = Object.entries(fields).map(([key, candidates]) => {
    const lines = candidates.filter(Boolean);
    const values = (lines.length ? lines : [messages.none]).map((line) => html`<div>${line}</div>`);
    return html`<dt>${messages.method[key as keyof typeof fields]}</dt><dd>${values}</dd>`;
  });
  return html`<dl>${entries}</dl><p class="note">${messages.caveat}</p>`;
}
