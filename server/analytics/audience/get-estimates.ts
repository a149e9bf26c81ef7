import { ATTRIBUTES, type Attribute } from '../../../common/audience.ts';
import type { Stance } from '../../../common/stances.ts';
import { toZonedDateTime } from '../../../common/time.ts';
import { createRange, sumValues } from '../../../workers/algorithms/math/matrix.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { joinSql, sql, toRawSql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { getEncoder } from './embed-authors.ts';
import { selectAuthorsBySide } from './get-audience.ts';
import { findActiveModel } from './models.ts';
import { presentEstimates } from './present-estimates.ts';
import type { Estimates } from './schema.ts';

type Row = { side: Stance; level: number | null; authors: number } & Record<Attribute, number[]>;

const MAX_MONTHS = 120;

async function listMonths(db: Reader, topic: Topic): Promise<string[]> {
  const span = await db.first<{ first: number; last: number }>(sql`
    SELECT min(posted_at) AS first, max(posted_at) AS last FROM topic_posts
    WHERE topic_id = ${topic.id} HAVING count(*) > 0`);
  if (!span) return [];
  const toMonth = (time: number) =>
    toZonedDateTime(time, topic.timeZone).toPlainDate().toPlainYearMonth();
  const [first, last] = [toMonth(span.first), toMonth(span.last)];
  const monthCount = Math.min(MAX_MONTHS, last.since(first, { largestUnit: 'month' }).months + 1);
  return createRange(monthCount).map((months) => last.subtract({ months }).toString());
}

function getMonthRange(month: string | undefined) {
  if (!month) return {};
  return { from: `${month}-01`, to: `${month}-${Temporal.PlainYearMonth.from(month).daysInMonth}` };
}

/** Returns gender and age by side, for the whole topic or `month`. No other filter applies. */
export async function getEstimates(app: App, topic: Topic, month?: string): Promise<Estimates> {
  const db = app.store;
  const model = await findActiveModel(db);
  if (!model || model.encoder !== (await getEncoder(app)).id) {
    return { model: model ? 'outdated' : 'none', waiting: 0, months: [], facets: [] };
  }
  const means = ATTRIBUTES.map((name) => {
    const classMeans = model.errors[name]?.classes.map(
      (_, index) => sql`avg(${toRawSql(name)}[${index + 1}])`,
    );
    return sql`[${joinSql(classMeans ?? [])}] AS ${toRawSql(name)}`;
  });
  const { authors, isSampled } = await selectAuthorsBySide(db, topic, getMonthRange(month));
  const rows = await db.all<Row>(sql`
    SELECT side, level, count(*) AS authors, ${joinSql(means)}
    FROM ${authors} LEFT JOIN (FROM author_estimates WHERE ${isSampled}) USING (author)
    GROUP BY side, level`);
  const estimated = rows.filter((row) => row.level !== null);
  const sumAuthors = (subset: Row[]) => sumValues(subset.map(({ authors }) => authors));
  const facets = ATTRIBUTES.flatMap((name) => {
    const errors = model.errors[name];
    const summaries = estimated.map((row) => ({ ...row, level: row.level ?? 0, mean: row[name] }));
    return (errors && presentEstimates(name, errors, summaries)) ?? [];
  });
  const waiting = rows.length ? 1 - sumAuthors(estimated) / sumAuthors(rows) : 0;
  return { model: 'ready', waiting, months: await listMonths(db, topic), facets };
}
