import { joinSql, type Sql, sql, toRawSql } from '../../platform/database/sql.ts';
import { parseQuery, type Query } from './query.ts';
import type { Rule } from './schema.ts';

/** The pattern for a character adjacent to `edge`. Chinese has no word boundaries, so none. */
function getBoundaryPattern(edge: string): string | undefined {
  if (/\p{sc=Latin}/u.test(edge)) return '\\P{Latin}';
  return /\d/.test(edge) ? '\\D' : undefined;
}

function buildTermCondition(text: string, prefix: boolean): Sql {
  const words = text.split(' ');
  const before = getBoundaryPattern(text.charAt(0));
  const after = prefix ? undefined : getBoundaryPattern(text.slice(-1));
  const longest = words.reduce((best, word) => (word.length > best.length ? word : best));
  const contained = sql`contains(posts.folded, ${longest})`;
  if (!before && !after && words.length === 1) return contained;
  // The spaces in a phrase are optional, as in "#StayHome" and "iPhone15".
  const body = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('[ _-]?');
  const pattern = `${before ? `(?:^|${before})` : ''}${body}${after ? `(?:$|${after})` : ''}`;
  // One Weibo collector deletes every space, so its English words have no boundaries.
  const matchesUnspaced =
    text.length >= 4 &&
    sql`posts.platform = 'weibo' AND NOT contains(posts.folded, ' ')
        AND contains(posts.folded, ${words.join('')})`;
  return sql`(${contained} AND (regexp_matches(posts.folded, ${pattern}) OR ${matchesUnspaced}))`;
}

function buildQueryCondition(query: Query): Sql {
  if (query.kind === 'term') return buildTermCondition(query.text, query.prefix);
  if (query.kind === 'not') return sql`(NOT ${buildQueryCondition(query.of)})`;
  return sql`(${joinSql(query.of.map(buildQueryCondition), ` ${query.kind} `)})`;
}

function buildSourceCondition(id: number | undefined): Sql {
  if (id === undefined) return toRawSql('true');
  return sql`posts.id IN (SELECT post_id FROM origins WHERE source_id = ${id})`;
}

/** The condition on `posts` under which a post itself belongs to a topic. */
export function buildRuleCondition(rule: Rule): Sql {
  const source = buildSourceCondition(rule.sourceId);
  if (rule.kind === 'source') return source;
  if (rule.kind === 'keywords')
    return sql`${source} AND ${buildQueryCondition(parseQuery(rule.query))}`;
  const pointer = `/${rule.column.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  const value = sql`json_extract_string(posts.columns, ${pointer})`;
  return sql`${source} AND lower(trim(${value})) = lower(${rule.value})`;
}
