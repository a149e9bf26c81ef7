import { join } from 'node:path';
import { z } from 'zod';
import type { App, Feature } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import { runPeriodically } from '../../platform/periodic.ts';
import { exportOptions, getDownloadLanguage, sendTable } from '../../platform/tables/send-table.ts';
import { deleteImport, deleteSource } from './delete-source.ts';
import { createImportRunner } from './import-file.ts';
import { getImport, type Import, listImports } from './import-records.ts';
import { importUpload, previewUpload } from './import-upload.ts';
import { listColumns, listSources } from './list-sources.ts';
import { createRejectedRowsTable, purgeRawRows } from './rejected-rows.ts';
import * as schema from './schema.ts';
import { createUploadStore } from './uploads.ts';

const CLEANUP_INTERVAL_MS = 10 * 60_000;

export function createImportsFeature(app: App) {
  const uploads = createUploadStore(join(app.settings.dataDirectory, 'uploads'));
  const imports = createImportRunner(app);
  const addProgress = (record: Import) => ({ ...record, progress: imports.getProgress(record.id) });

  const routes = {
    'POST /api/uploads': defineRoute({
      role: 'operator',
      summary: "Upload a file, as the request's body, to preview and import it",
      upload: 'application/octet-stream',
      query: z.object({ name: schema.fileName.default('upload') }),
      response: z.object({ id: z.string() }),
      handle: ({ req, query }) => uploads.receive(req, query.name),
    }),
    'POST /api/uploads/:id/preview': defineRoute({
      role: 'operator',
      summary: 'How the first rows of an upload would be read',
      params: schema.uploadParams,
      body: schema.readSettingsSchema,
      response: schema.uploadPreview,
      handle: ({ params, body }) => previewUpload(app, uploads.get(params.id), body),
    }),
    'DELETE /api/uploads/:id': defineRoute({
      role: 'operator',
      summary: 'Discard an upload',
      params: schema.uploadParams,
      handle: ({ params }) => uploads.remove(uploads.get(params.id).id),
    }),
    'POST /api/imports': defineRoute({
      role: 'operator',
      summary: 'Start to import an upload',
      body: schema.importInput,
      response: schema.importRecord,
      async handle({ user, body }) {
        const id = await importUpload({ app, uploads, imports }, user, body);
        return addProgress(await getImport(app.store, id));
      },
    }),
    'GET /api/imports': defineRoute({
      role: 'operator',
      summary: 'List imports, newest first',
      response: z.array(schema.importRecord),
      handle: async () => (await listImports(app.store)).map(addProgress),
    }),
    'GET /api/imports/:id': defineRoute({
      role: 'operator',
      summary: "An import's progress and its row counts",
      params: idParams,
      response: schema.importRecord,
      handle: async ({ params }) => addProgress(await getImport(app.store, params.id)),
    }),
    'GET /api/imports/:id/rejected': defineRoute({
      role: 'operator',
      summary: "Download an import's rejected rows, each with its line and reason",
      params: idParams,
      query: exportOptions,
      async handle(context) {
        const { id } = await getImport(app.store, context.params.id);
        const table = createRejectedRowsTable(app.store, id, getDownloadLanguage(context));
        await sendTable(app, context, table);
      },
    }),
    'DELETE /api/imports/:id': defineRoute({
      role: 'operator',
      summary: 'Stop and delete an import, with the posts that only it imported',
      params: idParams,
      response: schema.deletionResult,
      handle: async ({ user, params }) => ({
        deletedPosts: await deleteImport(app, params.id, user),
      }),
    }),
    'GET /api/sources': defineRoute({
      role: 'analyst',
      summary: 'List sources, each with its number of posts and its newest post',
      response: z.array(schema.listedSource),
      handle: () => listSources(app.store),
    }),
    'GET /api/sources/:id/columns': defineRoute({
      role: 'operator',
      summary: "A source's other columns and their most frequent values, for topic rules",
      params: idParams,
      response: z.array(schema.sourceColumn),
      handle: ({ params }) => listColumns(app.store, params.id),
    }),
    'DELETE /api/sources/:id': defineRoute({
      role: 'operator',
      summary: 'Delete a source, with the posts that only it imported',
      params: idParams,
      response: schema.deletionResult,
      handle: async ({ user, params }) => ({
        deletedPosts: await deleteSource(app, params.id, user),
      }),
    }),
  };

  async function background(shutdownSignal: AbortSignal): Promise<void> {
    await imports.endAbandoned();
    const schedule = { intervalMs: CLEANUP_INTERVAL_MS, shutdownSignal, log: app.log };
    await runPeriodically(schedule, async () => {
      await uploads.removeExpired();
      await purgeRawRows(app.store);
    });
    await imports.stopAll();
    await uploads.removeExpired(0);
  }

  return { routes, background } satisfies Feature;
}
