import type { z } from 'zod';
import {
  buildFilterCondition,
  type Filter,
  filter,
  resolveSearch,
} from '../../corpus/posts/filter.ts';
import { getTopic, listTopics } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { isIn, joinConditions, joinSql, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { id } from '../../platform/http/schemas.ts';

export const scopedFilter = filter.extend({
  topic: id.optional().describe('By default, every topic that is not archived.'),
});

/** The posts of one topic, or of all topics, that match a filter. */
export interface Scope {
  topics: Topic[];
  /** On `topic_posts AS tp`. A post has a row for each of its topics. */
  condition: Sql;
}

export async function resolveScope(db: Reader, query: z.output<typeof scopedFilter>) {
  const topics = query.topic
    ? [await getTopic(db, query.topic)]
    : await listTopics(db, sql`state <> 'archived'`);
  const searched = await resolveSearch<Filter>(db, query);
  const { from, to, collectedFrom, collectedTo, searchResult, ...rest } = searched;
  // Each topic interprets the dates in its own time zone.
  const byZone = [...Map.groupBy(topics, ({ timeZone }) => timeZone)].map(([zone, zoneTopics]) => {
    const ids = zoneTopics.map((topic) => topic.id);
    const inDates = buildFilterCondition({ from, to, collectedFrom, collectedTo }, zone);
    return joinConditions(isIn(sql`tp.topic_id`, ids), inDates);
  });
  const inTopics = topics.length ? joinSql(byZone, ' OR ') : sql`false`;
  const undated = { ...rest, searchResult: searchResult && { ids: searchResult.ids } };
  return { topics, condition: joinConditions(inTopics, buildFilterCondition(undated, 'UTC')) };
}
