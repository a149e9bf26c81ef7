import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type App, onDataChange } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';

export function createHealthRoutes(app: App) {
  let version = randomUUID();
  onDataChange(app, () => (version = randomUUID()));
  return {
    'GET /healthz': defineRoute({
      role: 'anyone',
      summary: 'Returns 200 when the server and its store are ready',
      response: z.object({ status: z.literal('ok') }),
      handle: () => app.store.one<{ status: 'ok' }>(sql`SELECT 'ok' AS status`),
    }),
    'GET /api/version': defineRoute({
      role: 'analyst',
      summary: 'A value that changes whenever posts, scores or topics do',
      response: z.object({ version: z.string() }),
      handle: () => ({ version }),
    }),
  };
}
