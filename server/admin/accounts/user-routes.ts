import { z } from 'zod';
import type { User } from '../../../common/roles.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { id, idParams, instant } from '../../platform/http/schemas.ts';
import {
  createUser,
  deleteUser,
  getUser,
  newUser,
  setPassword,
  setRole,
  userSchema,
} from './users.ts';

const auditEntry = z.object({
  id: z.number(),
  happenedAt: instant,
  actor: z.string(),
  action: z.string(),
  detail: z.record(z.string(), z.unknown()),
});

export const createUserRoutes = ({ store }: App) => ({
  'GET /api/users': defineRoute({
    role: 'admin',
    summary: 'List users',
    response: z.array(userSchema.extend({ createdAt: instant })),
    handle: () =>
      store.all<User & { createdAt: number }>(sql`
          SELECT id, name, role, created_at AS createdAt FROM users ORDER BY id`),
  }),
  'POST /api/users': defineRoute({
    role: 'admin',
    summary: 'Add a user',
    body: newUser,
    response: userSchema,
    handle: ({ user, body }) =>
      store.write(async (tx) => {
        await writeAuditEntry(tx, user, 'user.create', { user: body.name, role: body.role });
        return createUser(tx, body);
      }),
  }),
  'PATCH /api/users/:id': defineRoute({
    role: 'admin',
    summary: "Change a user's role, or reset their password",
    params: idParams,
    body: newUser.omit({ name: true }).partial(),
    handle: ({ user, params, body: { role, password } }) =>
      store.write(async (tx) => {
        const { id, name } = await getUser(tx, params.id);
        if (role) await setRole(tx, id, role);
        if (password) await setPassword(tx, id, password);
        const detail = { user: name, role, newPassword: Boolean(password) };
        await writeAuditEntry(tx, user, 'user.change', detail);
      }),
  }),
  'DELETE /api/users/:id': defineRoute({
    role: 'admin',
    summary: 'Delete a user, with their sessions and API tokens',
    params: idParams,
    handle: ({ user, params }) =>
      store.write(async (tx) => {
        const { id, name } = await getUser(tx, params.id);
        await deleteUser(tx, id);
        await writeAuditEntry(tx, user, 'user.delete', { user: name });
      }),
  }),
  'GET /api/audit': defineRoute({
    role: 'admin',
    summary: 'The audit log, newest first, 100 entries before the given id',
    query: z.object({ before: id.optional() }),
    response: z.array(auditEntry),
    handle: ({ query: { before } }) =>
      store.all<z.input<typeof auditEntry>>(sql`
          SELECT id, happened_at AS happenedAt, actor, action, detail FROM audit
          WHERE ${before === undefined || sql`id < ${before}`} ORDER BY id DESC LIMIT 100`),
  }),
});
