/**
 * Sets of post ids as bitmaps. The store applies a bitmap while it scans the ids, and so reads the
 * texts only where one matches. A join or an IN list reads them all first.
 */

import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';

/** Returns the condition that a column of ids is in the set. */
export type IdSet = (column: Sql) => Sql;

/** The store copies a constant for each batch of rows, so a bitmap is split into segments. */
const IDS_PER_SEGMENT = 2 ** 20;

interface Segment {
  /** Its lowest and highest id. */
  low: number;
  high: number;
  base64: string;
}

const getSegmentIndex = (id: number) => Math.floor(id / IDS_PER_SEGMENT);

function combineSegments(segments: Segment[]): IdSet {
  if (!segments.length) return () => sql`false`;
  const low = Math.min(...segments.map((segment) => segment.low));
  const high = Math.max(...segments.map((segment) => segment.high));

  /** Finds a row's segment by binary search. */
  function buildLookup(first: number, last: number, column: Sql): Sql {
    const segment = segments.find(
      ({ low }) => getSegmentIndex(low) >= first && getSegmentIndex(low) <= last,
    );
    if (!segment) return sql`false`;
    if (first === last) {
      return sql`get_bit(from_base64(${segment.base64})::BIT, (${column} & ${IDS_PER_SEGMENT - 1})::INT) = 1`;
    }
    const middle = Math.ceil((first + last) / 2);
    return sql`CASE WHEN ${column} < ${middle * IDS_PER_SEGMENT} THEN ${buildLookup(first, middle - 1, column)}
                    ELSE ${buildLookup(middle, last, column)} END`;
  }
  return (column) =>
    sql`(${column} BETWEEN ${low} AND ${high} AND ${buildLookup(getSegmentIndex(low), getSegmentIndex(high), column)})`;
}

export function createIdSet(ids: number[]): IdSet {
  const segments = [...Map.groupBy(ids, getSegmentIndex).values()].map((segmentIds) => {
    const bits = Buffer.alloc(IDS_PER_SEGMENT / 8);
    for (const id of segmentIds) (bits[(id % IDS_PER_SEGMENT) >> 3] as number) |= 0x80 >> (id % 8);
    return {
      low: segmentIds.reduce((a, b) => Math.min(a, b)),
      high: segmentIds.reduce((a, b) => Math.max(a, b)),
      base64: bits.toString('base64'),
    };
  });
  return combineSegments(segments);
}

/** The set of the ids that a one-column query returns, of any size. */
export async function queryIdSet(db: Reader, ids: Sql): Promise<IdSet> {
  const segments = await db.all<Segment>(sql`
    SELECT min(id) AS low, max(id) AS high,
           to_base64(bitstring_agg(id & ${IDS_PER_SEGMENT - 1}, 0::BIGINT, ${IDS_PER_SEGMENT - 1})::BLOB) AS base64
    FROM (${ids}) AS ids(id) GROUP BY id >> ${Math.log2(IDS_PER_SEGMENT)}`);
  return combineSegments(segments);
}
