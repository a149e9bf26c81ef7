import type { AudienceModel, AuthorInput } from '../../../workers/algorithms/audience/model.ts';
import { spawnTrainingProcess } from '../../../workers/transports/training-process.ts';
import type { App } from '../../platform/app.ts';
import { joinSql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { embedAuthors, getEncoder } from './embed-authors.ts';
import { findActiveModel } from './models.ts';
import { getAuthorTexts, HAS_ORIGINAL_TEXT, MAX_POSTS_PER_AUTHOR } from './stored-authors.ts';

const AUTHORS_PER_PASS = 20_000;
const AUTHORS_PER_BATCH = 500;

const COLUMNS = {
  author: 'VARCHAR',
  oldestPost: 'BIGINT',
  posts: 'INTEGER',
  level: 'TINYINT',
  gender: 'FLOAT[]',
  age: 'FLOAT[]',
};

/**
 * Returns the topics' authors who have no estimate, or whose post count has since fallen or
 * doubled. Pseudonyms sort randomly, so the authors estimated so far are an unbiased sample.
 */
async function listPendingAuthors(db: Reader): Promise<string[]> {
  const rows = await db.all<{ author: string }>(sql`
    SELECT author FROM (
      SELECT author, least(count(*), ${MAX_POSTS_PER_AUTHOR}) AS current_posts FROM posts
      WHERE ${HAS_ORIGINAL_TEXT} AND author IN (SELECT author FROM topic_posts) GROUP BY author)
    LEFT JOIN author_estimates USING (author)
    WHERE posts IS NULL OR current_posts < posts OR current_posts >= 2 * posts
    ORDER BY author LIMIT ${AUTHORS_PER_PASS}`);
  return rows.map(({ author }) => author);
}

/** Estimates up to `AUTHORS_PER_PASS` pending authors. Returns whether there were any. */
export async function estimateAuthors(app: App, signal: AbortSignal): Promise<boolean> {
  const { store, jobs } = app;
  const model = await findActiveModel(store);
  if (!model || model.encoder !== (await getEncoder(app)).id) return false;
  const pendingAuthors = await listPendingAuthors(store);
  if (!pendingAuthors.length) return false;
  const fromModel = sql`FROM audience_models WHERE trained_at = ${model.trainedAt}`;
  const stored = await store.first<{ weights: AudienceModel }>(sql`SELECT weights ${fromModel}`);
  if (!stored) return true;
  await spawnTrainingProcess(signal, async (callTrainer) => {
    await callTrainer('useAudience', stored.weights);
    while (pendingAuthors.length && (await store.first(sql`SELECT 1 ${fromModel}`))) {
      const batch = pendingAuthors.splice(0, AUTHORS_PER_BATCH);
      const authors = await getAuthorTexts(store, joinSql(batch));
      const inputs = await embedAuthors(authors, { jobs, encoder: await getEncoder(app), signal });
      const fullInputs = inputs.map((levels) => levels.at(-1) as AuthorInput);
      const estimates = await callTrainer('estimateAuthors', fullInputs);
      const rows = authors.map(({ text: _, ...author }, index) => {
        const level = (inputs[index] as AuthorInput[]).length - 1;
        return { ...author, level, ...estimates[index] };
      });
      // The model may have been replaced, or an author erased, during the estimation.
      const valid = sql`(
        FROM ${toSqlTable(rows, COLUMNS)}
        WHERE EXISTS (SELECT 1 ${fromModel}) AND oldestPost IN (SELECT id FROM posts))`;
      await store.write(async (tx) => {
        await tx.run(
          sql`DELETE FROM author_estimates WHERE author IN (SELECT author FROM ${valid})`,
        );
        await tx.run(sql`INSERT INTO author_estimates FROM ${valid}`);
      });
    }
  });
  return true;
}
