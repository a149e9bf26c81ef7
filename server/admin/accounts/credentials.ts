import { hash, randomBytes } from 'node:crypto';
import type { User } from '../../../common/roles.ts';
import { DAY_MS } from '../../../common/time.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';

export const SESSION_TTL_MS = 14 * DAY_MS;

type CredentialKind = 'session' | 'token';

export function generateSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** A fast hash suffices for 256 random bits. Comparing hashes also prevents timing leaks. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret);
}

/** Returns the secret. Only its hash is stored. */
export async function issueCredential(
  tx: Transaction,
  userId: number,
  kind: CredentialKind,
  name: string | null = null,
): Promise<string> {
  const secret = generateSecret();
  const now = Date.now();
  await tx.run(sql`DELETE FROM credentials WHERE expires_at < ${now}`);
  await tx.run(sql`
    INSERT INTO credentials (user_id, kind, name, secret_hash, created_at, expires_at)
    VALUES (${userId}, ${kind}, ${name}, ${hashSecret(secret)}, ${now},
            ${kind === 'session' ? now + SESSION_TTL_MS : null})`);
  return secret;
}

export function findUserByCredential(db: Reader, kind: CredentialKind, secret: string) {
  return db.first<User>(sql`
    SELECT users.id, users.name, users.role
    FROM credentials JOIN users ON users.id = user_id
    WHERE kind = ${kind} AND secret_hash = ${hashSecret(secret)}
      AND (expires_at IS NULL OR expires_at > ${Date.now()})`);
}
