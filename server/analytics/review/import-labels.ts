import { AppError, type LocalizedMessage } from '../../../common/errors.ts';
import { MAX_IMPORT_ROWS } from '../../../common/limits.ts';
import type { User } from '../../../common/roles.ts';
import { STANCE_LABELS, STANCE_SCORE, STANCES } from '../../../common/stances.ts';
import { selectForTarget } from '../../corpus/labels/scored-labels.ts';
import { changeLabels, type Label, putLabels } from '../../corpus/operations/labels.ts';
import { prefixRowLocation, type RecordRow } from '../../ingestion/files/record-row.ts';
import { parseId } from '../../ingestion/values/id.ts';
import { stringifyScalar, toScalar } from '../../ingestion/values/scalar.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Column } from '../../platform/tables/table.ts';
import { addToSample } from './sample.ts';

type Row = ReturnType<typeof parseLabelRow>;

/** Exports write these columns, and an import reads them by key or by Chinese heading. */
export const LABEL_COLUMNS = {
  id: { zh: '帖子ID' },
  platform: { zh: '平台' },
  text: { zh: '内容', kind: 'post' },
  stance: { zh: '立场', kind: 'stance' },
  kind: { zh: '标注类型' },
  target: { zh: '立场对象' },
} satisfies Record<string, Column>;

const NO_ID = { en: 'The row has no "id".', zh: '该行缺少“帖子ID”。' };
const NO_STANCES = {
  en: 'The file has no labels. It needs the columns "id" and "stance".',
  zh: '文件中没有标注，需要“帖子ID”和“立场”两列。',
};
const NOT_A_STANCE = {
  en: 'The stance must be favor, neutral or against (or 1, 0 or -1).',
  zh: '立场只能是支持、中立或反对（或 1、0、-1）。',
};
const TOO_MANY_ROWS = {
  en: 'A file holds at most 100,000 labels.',
  zh: '一个文件最多包含 10 万条标注。',
};

function parseLabelRow(row: RecordRow) {
  const createRowError = (message: LocalizedMessage) =>
    new AppError(prefixRowLocation(row, message));
  if ('problem' in row) throw createRowError(row.problem);
  const cells = new Map(
    Object.entries(row.record).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const readCell = (key: keyof typeof LABEL_COLUMNS, alias = '') => {
    const value = cells.get(key) ?? cells.get(LABEL_COLUMNS[key].zh.toLowerCase());
    // A CSV export prefixes an apostrophe to any cell that looks like a formula.
    const text = stringifyScalar(toScalar(value ?? cells.get(alias)) ?? '');
    return text.trim().replace(/^'(?=[=+@-])/, '');
  };
  const id = parseId(readCell('id'));
  if (!id) throw createRowError(NO_ID);
  const stanceText = readCell('stance', 'label').toLowerCase().replace('favour', 'favor');
  const stance = STANCES.find((name) =>
    [name, STANCE_LABELS[name].zh, String(STANCE_SCORE[name])].includes(stanceText),
  );
  if (stanceText && !stance) throw createRowError(NOT_A_STANCE);
  const [platform, kind, target] = [readCell('platform'), readCell('kind'), readCell('target')];
  return { id, platform, kind, target, stance: stance && STANCE_SCORE[stance] };
}

/** One invalid row rejects the whole file, so that it can be corrected and uploaded again. */
export async function readLabels(batches: AsyncIterable<RecordRow[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const batch of batches) {
    for (const row of batch) rows.push(parseLabelRow(row));
    if (rows.length > MAX_IMPORT_ROWS) throw new AppError(TOO_MANY_ROWS, { status: 413 });
  }
  if (rows.every(({ stance }) => stance === undefined)) throw new AppError(NO_STANCES);
  return rows;
}

/**
 * A row becomes a sample label if its `kind` is `sample` and its post was drawn here, or if
 * `isRandom` asserts that the file is a random, blindly labelled sample. Any other is a correction.
 */
export function importLabels(
  app: App,
  user: User,
  topicId: number,
  rows: Row[],
  isRandom: boolean,
) {
  return changeLabels(app, topicId, async (tx, topic) => {
    const withStance = rows.filter(({ stance }) => stance !== undefined);
    const forTarget = withStance.filter(({ target }) => !target || target === topic.target);
    const keys = forTarget.map(({ id, platform }, index) => ({ id, platform, rowIndex: index }));
    const matches = await tx.all<{ rowIndex: number; postId: number }>(sql`
      SELECT rowIndex, posts.id AS postId
      FROM ${toSqlTable(keys, { id: 'VARCHAR', platform: 'VARCHAR', rowIndex: 'INTEGER' })} AS label
      JOIN posts ON external_id = label.id AND label.platform IN ('', posts.platform)
      WHERE posts.id IN (SELECT post_id FROM topic_posts WHERE topic_id = ${topic.id})
      QUALIFY count(*) OVER (PARTITION BY rowIndex) = 1 ORDER BY rowIndex`);
    const matched = matches.map((row) => ({ ...(forTarget[row.rowIndex] as Row), ...row }));
    const isBlind = ({ kind }: Row) => kind === 'sample' || (isRandom && kind !== 'correction');
    if (isRandom) {
      await addToSample(tx, topic, [...new Set(matched.filter(isBlind).map((row) => row.postId))]);
    }
    const sample = await tx.all<{ post_id: number }>(selectForTarget(sql`sample_posts`, topic));
    const drawn = new Set(sample.map((row) => row.post_id));
    const latestLabels = new Map<string, Label>();
    for (const row of matched) {
      const kind = isBlind(row) && drawn.has(row.postId) ? 'sample' : 'correction';
      const label = { postId: row.postId, kind, stance: row.stance as number } as const;
      latestLabels.set(kind + row.postId, label);
    }
    const labels = [...latestLabels.values()];
    await putLabels(tx, topic, user, labels);
    const corrections = labels.filter(({ kind }) => kind === 'correction').length;
    const counts = { corrections, sample: labels.length - corrections };
    await writeAuditEntry(tx, user, 'labels.import', { topic: topic.name, isRandom, ...counts });
    return {
      ...counts,
      withoutStance: rows.length - withStance.length,
      otherTarget: withStance.length - forTarget.length,
      notInTopic: forTarget.length - matched.length,
    };
  });
}
