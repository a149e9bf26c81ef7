import type { z } from 'zod';
import { getSource } from '../../corpus/sources/sources.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { listedSource, sourceColumn } from './schema.ts';

const MAX_VALUES_PER_COLUMN = 50;

/** A post that was imported by several sources is counted for each. */
export function listSources(db: Reader): Promise<z.input<typeof listedSource>[]> {
  // Most posts have one source, so only shared posts need a join.
  return db.all(sql`
    WITH shared AS (SELECT DISTINCT post_id, source_id FROM origins WHERE is_shared),
    source_posts AS (
      SELECT source_id, count(*) AS posts, max(posted_at) AS newest FROM posts GROUP BY source_id
      UNION ALL
      SELECT shared.source_id, 1, posted_at FROM shared JOIN posts ON posts.id = post_id
      WHERE shared.source_id <> posts.source_id
    )
    SELECT id, name, kind, time_zone AS "timeZone", keep_names AS "keepNames",
           coalesce(posts, 0) AS posts, newest AS "newestPostAt"
    FROM sources LEFT JOIN (
      SELECT source_id, sum(posts) AS posts, max(newest) AS newest FROM source_posts GROUP BY source_id
    ) ON source_id = id
    ORDER BY id`);
}

/** Returns the top values of each extra column. Low-cardinality columns, for topics, are first. */
export async function listColumns(db: Reader, id: number): Promise<z.input<typeof sourceColumn>[]> {
  await getSource(db, id);
  return db.all(sql`
    WITH cells AS (
      SELECT unnest(map_entries(columns::MAP(VARCHAR, VARCHAR)), max_depth := 2), posts
      FROM (SELECT columns, count(*) AS posts FROM posts
            WHERE id IN (SELECT post_id FROM origins WHERE source_id = ${id}) GROUP BY columns)
    ), value_counts AS (
      SELECT key, value, sum(posts) AS posts, count(*) OVER (PARTITION BY key) AS "distinct"
      FROM cells GROUP BY key, value
      QUALIFY row_number() OVER (PARTITION BY key ORDER BY sum(posts) DESC, value) <= ${MAX_VALUES_PER_COLUMN}
    )
    SELECT key AS "column", "distinct",
           list({value: value, posts: posts} ORDER BY posts DESC, value) AS "values"
    FROM value_counts GROUP BY key, "distinct" ORDER BY "distinct" > ${MAX_VALUES_PER_COLUMN}, key`);
}
