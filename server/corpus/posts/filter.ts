/** The one filter vocabulary of pages, the API, exports and the CLI. */

import { z } from 'zod';
import { STANCE_SCORE, STANCES } from '../../../common/stances.ts';
import { getCanonicalTimeZone } from '../../../common/time.ts';
import { isIn, joinConditions, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { createListSchema, id, refineText } from '../../platform/http/schemas.ts';
import { normalizeSearchText } from '../text/search-text.ts';
import type { Topic } from '../topics/schema.ts';
import { hashAuthor } from './expressions.ts';
import { type IdSet, queryIdSet } from './id-set.ts';

export const STATUSES = ['pending', 'scored', 'empty', 'unreadable', 'failed'] as const;

function parseDateOrTime(text: string, zone: string): Temporal.ZonedDateTime {
  // ISO 8601 allows 24:00 for the end of a day, but Temporal does not.
  const midnight = text.replace(/T24(?=[0:.]*($|[Z+[-]))/, 'T00');
  const annotated = text.endsWith(']') ? midnight : `${midnight}[${getCanonicalTimeZone(zone)}]`;
  const time = Temporal.ZonedDateTime.from(annotated, { offset: 'use' });
  return midnight === text ? time : time.add({ days: 1 });
}

function isDateOrTime(text: string): boolean {
  try {
    return /^(19|20)\d\d-\d\d-\d\d($|T)/.test(text) && Boolean(parseDateOrTime(text, 'UTC'));
  } catch {
    return false;
  }
}

/** An ISO 8601 date or time. Without an offset, it is read in the topic's time zone. */
export const dateOrTime = refineText(z.string(), isDateOrTime, {
  en: 'Write a date such as 2024-03-05.',
  zh: '请填写日期，例如 2024-03-05。',
});

const probability = z.coerce.number().min(0).max(1);

export const filter = z
  .object({
    from: dateOrTime,
    to: dateOrTime.describe('Exclusive for a time. A date includes that whole day.'),
    collectedFrom: dateOrTime,
    collectedTo: dateOrTime,
    sources: createListSchema(id),
    stance: z.enum(STANCES),
    status: z.enum(STATUSES),
    text: z.string().max(200).describe('Every word of it occurs in the post.'),
    author: z.string().max(40).describe('A pseudonym.'),
    minConfidence: probability,
    maxConfidence: probability,
    reposts: z.stringbool().describe('false excludes reposts.'),
  })
  .partial();

/** The posts that contain a filter's text, within the range that was searched. */
interface SearchResult {
  ids: IdSet;
  from?: string;
  to?: string;
}
export type Filter = z.output<typeof filter> & { searchResult?: SearchResult };

export function parseRangeStart(text: string, zone: string): number {
  return parseDateOrTime(text, zone).epochMilliseconds;
}

/** A date without a time includes that whole day. */
export function parseRangeEnd(text: string, zone: string): number {
  const time = parseDateOrTime(text, zone);
  return (text.includes('T') ? time : time.add({ days: 1 }).startOfDay()).epochMilliseconds;
}

export const CONFIDENCE = sql`greatest(tp.p_favor, tp.p_neutral, tp.p_against)`;

function buildSearchCondition(text = ''): Sql | undefined {
  const terms = normalizeSearchText(text).split(' ').filter(Boolean);
  return terms.length
    ? joinConditions(...terms.map((term) => sql`contains(folded, ${term})`))
    : undefined;
}

/** The result of an earlier search, unless the filter's range now differs from its range. */
function getReusableMatches({ searchResult, from, to }: Filter): IdSet | undefined {
  return searchResult && (searchResult.from ?? from) === from && (searchResult.to ?? to) === to
    ? searchResult.ids
    : undefined;
}

/** A search scans every text. This runs it once for a request that makes several queries. */
export async function resolveSearch<Input extends Filter>(
  db: Reader,
  input: Input,
): Promise<Input> {
  const { from, to, text } = input;
  const search = buildSearchCondition(text);
  if (!search || getReusableMatches(input)) return input;
  // The widest range that the dates can mean in any time zone.
  const dates = joinConditions(
    from !== undefined && sql`posted_at >= ${parseRangeStart(from, '+14:00')}`,
    to !== undefined && sql`posted_at < ${parseRangeEnd(to, '-12:00')}`,
  );
  const ids = await queryIdSet(db, sql`SELECT id FROM posts WHERE ${dates} AND ${search}`);
  return { ...input, searchResult: { ids, from, to } };
}

/** For a request that also looks outside the filter's dates. */
export async function resolveSearchForAllDates<Input extends Filter>(
  db: Reader,
  input: Input,
): Promise<Input> {
  const { searchResult } = await resolveSearch<Filter>(db, {
    ...input,
    from: undefined,
    to: undefined,
  });
  return { ...input, searchResult };
}

/** The filter as a condition on `topic_posts AS tp`, for rows of any topic. */
export function buildFilterCondition(input: Filter, zone: string): Sql {
  const ifDefined = <Value>(value: Value | undefined, condition: (value: Value) => Sql) =>
    value !== undefined && condition(value);
  const search = buildSearchCondition(input.text);
  return joinConditions(
    ifDefined(input.from, (from) => sql`tp.posted_at >= ${parseRangeStart(from, zone)}`),
    ifDefined(input.to, (to) => sql`tp.posted_at < ${parseRangeEnd(to, zone)}`),
    ifDefined(
      input.collectedFrom,
      (from) => sql`tp.collected_at >= ${parseRangeStart(from, zone)}`,
    ),
    ifDefined(input.collectedTo, (to) => sql`tp.collected_at < ${parseRangeEnd(to, zone)}`),
    ifDefined(input.sources, (ids) => isIn(sql`tp.source_id`, ids)),
    ifDefined(input.stance, (stance) => sql`tp.stance = ${STANCE_SCORE[stance]}`),
    ifDefined(input.status, (status) => sql`tp.status = ${status}`),
    ifDefined(input.author, (author) => sql`tp.author_hash = ${hashAuthor(author)}`),
    ifDefined(input.minConfidence, (minimum) => sql`${CONFIDENCE} >= ${minimum}`),
    ifDefined(input.maxConfidence, (maximum) => sql`${CONFIDENCE} <= ${maximum}`),
    input.reposts === false && sql`NOT tp.is_repost`,
    search &&
      (getReusableMatches(input)?.(sql`tp.post_id`) ??
        sql`tp.post_id IN (SELECT id FROM posts WHERE ${search})`),
  );
}

/** A topic's posts under a filter, as a condition on `topic_posts AS tp`. */
export function buildTopicCondition(topic: Topic, input: Filter): Sql {
  return sql`tp.topic_id = ${topic.id} AND ${buildFilterCondition(input, topic.timeZone)}`;
}
