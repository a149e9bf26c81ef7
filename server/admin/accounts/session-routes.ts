import { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { name } from '../../platform/http/schemas.ts';
import { getSessionSecret, setSessionCookie } from './authenticate.ts';
import { hashSecret, issueCredential } from './credentials.ts';
import { createLoginRateLimiter } from './login-rate-limiter.ts';
import {
  createUser,
  hasUsers,
  newPassword,
  passwordInput,
  setPassword,
  userSchema,
  verifyPassword,
} from './users.ts';

const SETUP_LINK_EXPIRED = {
  en: 'This link is no longer valid. Use the one that the server printed at its last start.',
  zh: '此链接已失效，请使用服务器最近一次启动时打印的链接。',
};
const INVALID_CREDENTIALS = { en: 'Wrong name or password.', zh: '用户名或密码不正确。' };
const INVALID_PASSWORD = { en: 'This is not your current password.', zh: '当前密码不正确。' };

export function createSessionRoutes({ store, secrets }: App) {
  const limitAttempts = createLoginRateLimiter();
  return {
    'GET /api/session': defineRoute({
      role: 'anyone',
      summary: 'Who is signed in, and whether the first admin is still to be created',
      response: z.object({ user: userSchema.nullable(), needsSetup: z.boolean() }),
      handle: async ({ user }) => ({ user: user ?? null, needsSetup: !(await hasUsers(store)) }),
    }),
    'POST /api/setup': defineRoute({
      role: 'anyone',
      summary: 'Create the first admin, with the token of the one-time link',
      body: z.object({ token: z.string(), name, password: newPassword }),
      response: userSchema,
      handle: ({ body, res }) =>
        store.write(async (tx) => {
          if (hashSecret(body.token) !== hashSecret(secrets.setup) || (await hasUsers(tx))) {
            throw new AppError(SETUP_LINK_EXPIRED, { status: 403 });
          }
          const user = await createUser(tx, { ...body, role: 'admin' });
          await writeAuditEntry(tx, user, 'user.create', { user: user.name, role: user.role });
          setSessionCookie(res, await issueCredential(tx, user.id, 'session'));
          return user;
        }),
    }),
    'POST /api/session': defineRoute({
      role: 'anyone',
      summary: 'Sign in',
      body: z.object({ name, password: passwordInput }),
      response: userSchema,
      async handle({ body, req, res }) {
        const address = req.ip;
        const user = await limitAttempts({ name: body.name, address }, () =>
          verifyPassword(store, body.name, body.password),
        );
        // A failed attempt's name is not logged: it is often a password in the wrong field.
        const action = user ? 'session.start' : 'session.refuse';
        await writeAuditEntry(store, user ?? { name: '' }, action, { address });
        if (!user) throw new AppError(INVALID_CREDENTIALS, { status: 401, field: 'password' });
        setSessionCookie(res, await store.write((tx) => issueCredential(tx, user.id, 'session')));
        return user;
      },
    }),
    'DELETE /api/session': defineRoute({
      role: 'analyst',
      summary: 'Sign out',
      async handle({ req, res }) {
        const hash = hashSecret(getSessionSecret(req) ?? '');
        await store.run(sql`DELETE FROM credentials WHERE secret_hash = ${hash}`);
        setSessionCookie(res);
      },
    }),
    'PUT /api/password': defineRoute({
      role: 'analyst',
      summary: 'Change your password, which ends your other sessions',
      body: z.object({ current: passwordInput, password: newPassword }),
      async handle({ user, body, req, res }) {
        const verifiedUser = await limitAttempts({ name: user.name, address: req.ip }, () =>
          verifyPassword(store, user.name, body.current),
        );
        if (!verifiedUser) throw new AppError(INVALID_PASSWORD, { field: 'current' });
        await store.write(async (tx) => {
          await setPassword(tx, user.id, body.password);
          await writeAuditEntry(tx, user, 'password.change');
          setSessionCookie(res, await issueCredential(tx, user.id, 'session'));
        });
      },
    }),
  };
}
