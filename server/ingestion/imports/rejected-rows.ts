import type { Language } from '../../../common/errors.ts';
import { DAY_MS } from '../../../common/time.ts';
import type { Origin } from '../../corpus/operations/store-posts.ts';
import type { Mapping } from '../../corpus/sources/mapping.ts';
import { sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Store } from '../../platform/database/store.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import type { Table } from '../../platform/tables/table.ts';
import { extractImpersonalColumns } from '../formats/columns.ts';
import { getLayout } from '../formats/layout.ts';
import type { Rejection } from '../mapping/read-posts.ts';
import { containsAuthor } from '../values/id.ts';
import { stringifyScalar, toScalar } from '../values/scalar.ts';

/** An unparsed row may contain personal data that erasure cannot attribute to an author. */
const RAW_RETENTION_DAYS = 7;
const MAX_RAW_CHARACTERS = 10_000;

export async function insertRejectedRows(
  tx: Transaction,
  { sourceId, importId }: Origin,
  rejections: Rejection[],
  mapping?: Mapping,
): Promise<void> {
  if (!rejections.length) return;
  const rows = rejections.map(({ row, problem, author, postedAt }) => ({
    sheet: row.sheet,
    line: row.line,
    reason: problem,
    record: 'record' in row ? redactPersonalFields(row.record, mapping) : undefined,
    raw: 'raw' in row ? row.raw?.slice(0, MAX_RAW_CHARACTERS).toWellFormed() : undefined,
    author,
    posted_at: postedAt,
  }));
  const types = { sheet: 'VARCHAR', line: 'BIGINT', reason: 'JSON', record: 'JSON' };
  await tx.run(sql`
    INSERT INTO rejected_rows BY NAME
    SELECT *, ${importId} AS import_id, ${sourceId} AS source_id, ${Date.now()} AS collected_at
    FROM ${toSqlTable(rows, { ...types, raw: 'VARCHAR', author: 'VARCHAR', posted_at: 'BIGINT' })}`);
}

export async function purgeRawRows(store: Store): Promise<void> {
  await store.run(sql`
    UPDATE rejected_rows SET raw = NULL
    WHERE raw IS NOT NULL AND collected_at < ${Date.now() - RAW_RETENTION_DAYS * DAY_MS}`);
}

/** Returns the rejected rows of an import for download, in file order. */
export function createRejectedRowsTable(store: Store, importId: number, language: Language): Table {
  return {
    name: { en: 'rejected rows', zh: '被拒绝的行' },
    columns: {
      line: { zh: '行号' },
      reason: { zh: '原因' },
      row: { zh: '内容', kind: 'post' },
      sheet: { zh: '工作表' },
    },
    rows: store.stream(sql`
      SELECT line, reason ->> ${language} AS reason, coalesce(record::VARCHAR, raw) AS "row", sheet
      FROM rejected_rows WHERE import_id = ${importId}`),
  };
}

const RETAINED_FIELDS = [
  ...(['id', 'postedAt', 'clock', 'title', 'text', 'replyTo', 'commentOn', 'repostOf'] as const),
  ...(['likes', 'reposts', 'comments'] as const),
];

/** Returns the unparsed values of only those fields of `record` that a post would retain. */
function redactPersonalFields(record: Record<string, unknown>, mapping?: Mapping) {
  const { getters, columns } = getLayout(record, mapping);
  const redacted: Record<string, string> = {};
  for (const field of RETAINED_FIELDS) {
    for (const { path, get } of getters[field] ?? []) {
      const value = toScalar(get(record));
      if (!path || value === undefined) continue;
      const text = stringifyScalar(value).slice(0, MAX_RAW_CHARACTERS).toWellFormed();
      if (field === 'text' || field === 'title' || !containsAuthor(text)) redacted[path] = text;
    }
  }
  return { ...redacted, ...extractImpersonalColumns(record, columns) };
}
