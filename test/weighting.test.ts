import { rm } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS } from '../common/time.ts';
import { seedDataDirectory } from '../scripts/bench/seed.ts';
import { countStances } from '../server/analytics/trends/count-stances.ts';
import { getStorePath } from '../server/platform/data-directory.ts';
import { sql } from '../server/platform/database/sql.ts';
import { openStore } from '../server/platform/database/store.ts';
import { createTemporaryDirectory } from './support/server.ts';

test('partitioned aggregation of a large topic equals count(DISTINCT) of authors and texts', async () => {
  const directory = await createTemporaryDirectory();
  await seedDataDirectory(directory, 260_000);
  const store = await openStore(getStorePath(directory));
  onTestFinished(() => store.close().then(() => rm(directory, { recursive: true })));
  const days = await store.all(sql`
    SELECT posted_at // ${DAY_MS} AS day, count(DISTINCT author) AS authors,
           count(DISTINCT (words_hash, stance)) AS texts
    FROM topic_posts WHERE topic_id = 1 GROUP BY day ORDER BY day`);
  const edges = [...days, { day: days.at(-1).day + 1 }].map(({ day }) => day * DAY_MS);
  const getSampleSizes = async (weighting) =>
    (await countStances(store, sql`tp.topic_id = 1`, edges, weighting)).map(
      (aggregate) => aggregate.sampleSize,
    );
  expect(await getSampleSizes({ countBy: 'authors' })).toEqual(days.map(({ authors }) => authors));
  expect(await getSampleSizes({ distinct: true })).toEqual(days.map(({ texts }) => texts));
});
