import { createReadStream } from 'node:fs';
import { mkdir, mkdtempDisposable, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { createBackupName } from '../../platform/database/store-file.ts';
import { defineRoute } from '../../platform/http/route.ts';

export function createBackupRoutes({ store, settings }: App) {
  // Inside the data directory, which is private. A crash may have left a copy there.
  const stagingDirectory = join(settings.dataDirectory, 'backups', 'in-progress');
  const stagingCleanup = rm(stagingDirectory, { recursive: true, force: true }).catch(() => {});

  return {
    'GET /api/backup': defineRoute({
      role: 'admin',
      summary: 'Download the whole store as one file, with the accounts and the pseudonym key',
      async handle({ user, res }) {
        await writeAuditEntry(store, user, 'backup.download');
        await stagingCleanup;
        await mkdir(stagingDirectory, { recursive: true });
        await using directory = await mkdtempDisposable(join(stagingDirectory, 'copy-'));
        const file = join(directory.path, 'copy.duckdb');
        await store.copyTo(file);
        const { size } = await stat(file);
        res.attachment(createBackupName('stancevane')).set('content-length', `${size}`);
        // The file is already compressed, and compressing it again would drop content-length.
        res.append('cache-control', 'no-transform');
        await pipeline(createReadStream(file, { highWaterMark: 2 ** 20 }), res);
      },
    }),
  };
}
