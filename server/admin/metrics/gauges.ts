import { stat } from 'node:fs/promises';
import { Gauge, type Registry } from 'prom-client';
import type { App } from '../../platform/app.ts';
import { getStorePath } from '../../platform/data-directory.ts';
import { sql } from '../../platform/database/sql.ts';
import { VERSION } from '../../platform/version.ts';
import { countByStatus } from '../../scoring/progress.ts';

type Sample = { value: number } & Record<string, string | number>;

const SOURCE_ROWS = sql`
  UNPIVOT (SELECT source_id AS source, sum(new_rows) AS new, sum(duplicate_rows) AS duplicate,
                  sum(skipped_rows) AS skipped, sum(rejected_rows) AS rejected
           FROM imports GROUP BY source)
  ON COLUMNS(* EXCLUDE source) INTO NAME outcome VALUE value`;

/** Topics and sources are labelled by id, because their names reveal what a team monitors. */
export function registerGauges({ store, jobs, model, settings }: App, registry: Registry): void {
  /** `read` runs at each scrape, so that the series of a deleted topic or source disappears. */
  function addGauge(name: string, help: string, labels: string[], read: () => Promise<Sample[]>) {
    new Gauge({
      name: `stancevane_${name}`,
      help,
      labelNames: labels,
      registers: [registry],
      async collect() {
        const samples = await read();
        this.reset();
        for (const { value, ...labelValues } of samples) this.set(labelValues, value);
      },
    });
  }
  const listAcceptedWorkers = () => jobs.listWorkers().filter(({ refused }) => !refused);

  addGauge('info', 'Always 1', ['version', 'model', 'transport'], async () => [
    { version: VERSION, model: model.id, transport: jobs.name, value: 1 },
  ]);
  addGauge('posts', 'Stored posts', [], () => store.all(sql`SELECT count(*) AS value FROM posts`));
  addGauge('topic_posts', "Each topic's posts, by scoring status", ['topic', 'status'], async () =>
    (await countByStatus(store)).flatMap(({ topicId: topic, ...counts }) =>
      Object.entries(counts).map(([status, value]) => ({ topic, status, value })),
    ),
  );
  addGauge('source_rows', 'Rows read from each source, by outcome', ['source', 'outcome'], () =>
    store.all(SOURCE_ROWS),
  );
  addGauge('source_newest_post_seconds', "The time of each source's newest post", ['source'], () =>
    store.all(sql`
      SELECT source_id AS source, max(posted_at) / 1000 AS value FROM posts GROUP BY source`),
  );
  addGauge('workers', 'Workers, and those refused for another model', ['state'], async () => [
    { state: 'accepted', value: listAcceptedWorkers().length },
    { state: 'refused', value: jobs.listWorkers().length - listAcceptedWorkers().length },
  ]);
  addGauge('worker_slots', 'Scoring jobs that can run at once', [], async () => [
    { value: listAcceptedWorkers().reduce((sum, { slots }) => sum + slots, 0) },
  ]);
  addGauge('store_bytes', "The size of the store's file", [], async () => [
    { value: (await stat(getStorePath(settings.dataDirectory))).size },
  ]);
}
