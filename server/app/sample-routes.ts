import { z } from 'zod';
import { AppError } from '../../common/errors.ts';
import type { User } from '../../common/roles.ts';
import { createSource } from '../corpus/sources/sources.ts';
import { createImport } from '../ingestion/imports/import-records.ts';
import { storeRecords } from '../ingestion/imports/store-records.ts';
import {
  generateSamplePosts,
  loadSampleTopics,
  type SampleTopic,
} from '../ingestion/sample/generate.ts';
import type { App } from '../platform/app.ts';
import { sql } from '../platform/database/sql.ts';
import { defineRoute } from '../platform/http/route.ts';
import { timeZone } from '../platform/http/schemas.ts';
import { createTopic } from './topics/change-topics.ts';

const SOURCE_NAMES = { en: 'Synthetic sample', zh: '合成示例数据' };
const ALREADY_LOADED = {
  en: 'The sample data is loaded already. To load it afresh, delete its two sources first.',
  zh: '示例数据已经加载。如需重新加载，请先删除它的两个数据源。',
};

async function loadSample(app: App, user: User, sample: SampleTopic, zone: string) {
  const name = SOURCE_NAMES[sample.language];
  const origin = await app.store.write(async (tx) => {
    const sourceId = await createSource(tx, { name, kind: 'sample', timeZone: zone });
    return { sourceId, importId: await createImport(tx, sourceId, name) };
  });
  const rows = generateSamplePosts(sample, Date.now()).map((record, index) => ({
    line: index + 1,
    record,
  }));
  await storeRecords(app, origin, rows);
  const rule = { kind: 'source', sourceId: origin.sourceId } as const;
  return createTopic(app, user, { name: sample.name, target: sample.target, timeZone: zone, rule });
}

export const createSampleRoutes = (app: App) => ({
  'POST /api/sample': defineRoute({
    role: 'admin',
    summary: 'Load synthetic posts in both languages, with a topic for each',
    body: z.object({ timeZone: timeZone.default('UTC') }),
    response: z.object({ topicIds: z.object({ en: z.number(), zh: z.number() }) }),
    async handle({ user, body }) {
      if (await app.store.first(sql`FROM sources WHERE kind = 'sample'`)) {
        throw new AppError(ALREADY_LOADED, { status: 409 });
      }
      const topicIds = { en: 0, zh: 0 };
      for (const sample of await loadSampleTopics()) {
        topicIds[sample.language] = (await loadSample(app, user, sample, body.timeZone)).id;
      }
      return { topicIds };
    },
  }),
});
