import { z } from 'zod';
import { throwNotFound } from '../../../common/errors.ts';
import { hasRole, type User } from '../../../common/roles.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams, instant, name } from '../../platform/http/schemas.ts';
import { issueCredential } from './credentials.ts';

const token = z.object({ id: z.number(), name: z.string(), owner: z.string(), createdAt: instant });

/** Admins can list and revoke all tokens; other users only their own. */
function buildVisibilityCondition(user: User): Sql {
  return sql`kind = 'token' AND (${hasRole(user, 'admin')} OR user_id = ${user.id})`;
}

export const createTokenRoutes = ({ store }: App) => ({
  'GET /api/tokens': defineRoute({
    role: 'analyst',
    summary: 'List API tokens',
    response: z.array(token),
    handle: ({ user }) =>
      store.all<z.input<typeof token>>(sql`
          SELECT c.id, c.name, users.name AS owner, c.created_at AS createdAt
          FROM credentials c JOIN users ON users.id = user_id
          WHERE ${buildVisibilityCondition(user)} ORDER BY c.id`),
  }),
  'POST /api/tokens': defineRoute({
    role: 'analyst',
    summary: 'Create an API token with your role. Its secret is shown this once.',
    body: z.object({ name }),
    response: z.object({ secret: z.string() }),
    handle: ({ user, body }) =>
      store.write(async (tx) => {
        await writeAuditEntry(tx, user, 'token.create', body);
        return { secret: await issueCredential(tx, user.id, 'token', body.name) };
      }),
  }),
  'DELETE /api/tokens/:id': defineRoute({
    role: 'analyst',
    summary: 'Revoke an API token',
    params: idParams,
    handle: ({ user, params }) =>
      store.write(async (tx) => {
        const revoked = await tx.first<{ name: string }>(sql`
            DELETE FROM credentials WHERE id = ${params.id} AND ${buildVisibilityCondition(user)}
            RETURNING name`);
        if (!revoked) throwNotFound({ en: 'token', zh: '令牌' });
        await writeAuditEntry(tx, user, 'token.revoke', revoked);
      }),
  }),
});
