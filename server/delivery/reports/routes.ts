import { getTopic } from '../../corpus/topics/get-topics.ts';
import type { App } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import {
  beginDownload,
  downloadOptions,
  getDownloadLanguage,
} from '../../platform/tables/send-table.ts';
import { createReportFormatter } from './formatter.ts';
import { getReport, reportQuery } from './get-report.ts';
import { renderReport } from './render-report.ts';

export const createReportRoutes = (app: App) => ({
  'GET /api/topics/:id/report': defineRoute({
    role: 'analyst',
    summary: "Download a topic's report as one HTML file",
    params: idParams,
    // Strict, so that an unsupported filter is rejected instead of ignored.
    query: reportQuery.extend(downloadOptions.shape).strict(),
    async handle(context) {
      const topic = await getTopic(app.store, context.params.id);
      const report = await getReport(app, topic, context.query);
      const language = getDownloadLanguage(context);
      const formatter = createReportFormatter(language, topic.timeZone, context.query.mentions);
      const name = { en: `${topic.name} report`, zh: `${topic.name} 舆情报告` };
      await beginDownload(app, context, { name, extension: 'html' });
      context.res.send(renderReport(report, formatter));
    },
  }),
});
