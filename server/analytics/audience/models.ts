import type { z } from 'zod';
import type { PerAttribute } from '../../../common/audience.ts';
import type { ErrorModel } from '../../../workers/algorithms/audience/model.ts';
import type { trainAudience } from '../../../workers/algorithms/audience/train.ts';
import { sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import type { trainedModel } from './schema.ts';

export function findActiveModel(db: Reader) {
  return db.first<{ trainedAt: number; encoder: string; errors: PerAttribute<ErrorModel> }>(sql`
    SELECT trained_at AS trainedAt, encoder, errors FROM audience_models WHERE weights IS NOT NULL`);
}

export function listModels(db: Reader): Promise<z.input<typeof trainedModel>[]> {
  return db.all(sql`
    SELECT trained_at AS trainedAt, origin, encoder, authors, scores, weights IS NOT NULL AS inUse
    FROM audience_models ORDER BY trained_at DESC`);
}

export async function deleteModels(tx: Transaction): Promise<void> {
  await tx.run(sql`DELETE FROM audience_models`);
  await tx.run(sql`DELETE FROM author_estimates`);
}

/** If the model beats the majority class on no attribute, the active model stays active. */
export async function storeModel(
  tx: Transaction,
  { origin, encoder, authors }: { origin: string; encoder: string; authors: number },
  { scores, errors, model }: ReturnType<typeof trainAudience>,
): Promise<void> {
  const isUsable = Object.keys(errors).length > 0;
  if (isUsable) await deleteModels(tx);
  else await tx.run(sql`DELETE FROM audience_models WHERE weights IS NULL`);
  await tx.run(sql`
    INSERT INTO audience_models
    VALUES (${Date.now()}, ${origin}, ${encoder}, ${authors}, ${toSqlJson(scores)},
            ${toSqlJson(errors)}, ${isUsable ? toSqlJson(model) : null})`);
}
