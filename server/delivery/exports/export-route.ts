import type { z } from 'zod';
import { getTopic } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import { type exportOptions, sendTable } from '../../platform/tables/send-table.ts';
import type { Table } from '../../platform/tables/table.ts';

type ExportQuery = z.ZodType<z.output<typeof exportOptions>>;

interface TopicExport<Query extends ExportQuery, Row> {
  summary: string;
  query: Query;
  /** The file name is the topic's name followed by this. */
  name: Table['name'];
  createTable(topic: Topic, query: z.output<Query>): Promise<Omit<Table<Row>, 'name'>>;
}

/** Defines a table download under `/api/topics/:id` for the analyst role, in the topic's zone. */
export function defineTopicExport<Query extends ExportQuery, Row>(
  app: App,
  { name, createTable, ...route }: TopicExport<Query, Row>,
) {
  return defineRoute({
    ...route,
    role: 'analyst',
    params: idParams,
    async handle(context) {
      const topic = await getTopic(app.store, context.params.id);
      const query = context.query as z.output<Query>;
      const table = {
        ...(await createTable(topic, query)),
        name: { en: `${topic.name} ${name.en}`, zh: `${topic.name} ${name.zh}` },
        timeZone: topic.timeZone,
      };
      await sendTable(app, { ...context, query }, table);
    },
  });
}
