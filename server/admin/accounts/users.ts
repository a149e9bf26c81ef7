import { hash, verify } from '@node-rs/argon2';
import { z } from 'zod';
import { AppError, throwNotFound } from '../../../common/errors.ts';
import { ROLES, type Role, type User } from '../../../common/roles.ts';
import { deleteRelatedRows } from '../../platform/database/delete-related.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import { name, refineText } from '../../platform/http/schemas.ts';
import { generateSecret } from './credentials.ts';

const role = z.enum(ROLES);
export const userSchema = z.object({ id: z.number(), name: z.string(), role });

export const passwordInput = z.string().max(200);
export const newPassword = refineText(passwordInput, (text) => text.length >= 8, {
  en: 'Use at least 8 characters.',
  zh: '密码至少需要 8 个字符。',
});

export const newUser = z.object({ name, password: newPassword, role });

export async function getUser(db: Reader, id: number): Promise<User> {
  const user = await db.first<User>(sql`SELECT id, name, role FROM users WHERE id = ${id}`);
  return user ?? throwNotFound({ en: 'user', zh: '用户' });
}

export async function hasUsers(db: Reader): Promise<boolean> {
  return Boolean(await db.first(sql`FROM users LIMIT 1`));
}

function findUserByName(db: Reader, name: string) {
  return db.first<User & { passwordHash: string }>(sql`
    SELECT id, name, role, password_hash AS passwordHash
    FROM users WHERE lower(name) = lower(${name})`);
}

export async function createUser(tx: Transaction, input: z.output<typeof newUser>): Promise<User> {
  const { name, role, password } = input;
  if (await findUserByName(tx, name)) {
    const message = { en: 'This name is taken.', zh: '该用户名已被使用。' };
    throw new AppError(message, { status: 409, field: 'name' });
  }
  return tx.one<User>(sql`
    INSERT INTO users (name, role, password_hash, created_at)
    VALUES (${name}, ${role}, ${await hash(password)}, ${Date.now()}) RETURNING id, name, role`);
}

/** An unknown `name` takes as long as a wrong password, which prevents user enumeration. */
export async function verifyPassword(db: Reader, name: string, password: string) {
  const user = await findUserByName(db, name);
  if (user) return (await verify(user.passwordHash, password)) ? (user as User) : undefined;
  await hash(generateSecret());
  return undefined;
}

/** Also revokes all of the user's sessions. */
export async function setPassword(tx: Transaction, id: number, password: string): Promise<void> {
  await tx.run(sql`UPDATE users SET password_hash = ${await hash(password)} WHERE id = ${id}`);
  await tx.run(sql`DELETE FROM credentials WHERE user_id = ${id} AND kind = 'session'`);
}

export async function setRole(tx: Transaction, id: number, role: Role): Promise<void> {
  await tx.run(sql`UPDATE users SET role = ${role} WHERE id = ${id}`);
  await assertAdminExists(tx);
}

export async function deleteUser(tx: Transaction, id: number): Promise<void> {
  await deleteRelatedRows(tx, 'user_id', sql`${id}`);
  await tx.run(sql`DELETE FROM users WHERE id = ${id}`);
  await assertAdminExists(tx);
}

async function assertAdminExists(tx: Transaction): Promise<void> {
  if (await tx.first(sql`FROM users WHERE role = 'admin'`)) return;
  const message = { en: 'There must be at least one admin.', zh: '至少需要保留一名管理员。' };
  throw new AppError(message, { status: 409 });
}
