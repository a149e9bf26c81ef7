import type { z } from 'zod';
import type { App } from '../../platform/app.ts';
import { defineRoute, type Route } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import { getTopic } from './get-topics.ts';
import type { Topic } from './schema.ts';

interface TopicRoute<Query extends z.ZodType | undefined, Response extends z.ZodType> {
  summary: string;
  query?: Query;
  response: Response;
  handle(topic: Topic, query: z.output<Query>): Promise<z.input<Response>>;
}

/** Defines a route under `/api/topics/:id` for the analyst role. An unknown `id` returns 404. */
export function defineTopicRoute<
  Response extends z.ZodType,
  Query extends z.ZodType | undefined = undefined,
>({ store }: App, { handle, ...route }: TopicRoute<Query, Response>) {
  return defineRoute<'analyst', typeof idParams, z.ZodType | undefined, undefined, z.ZodType>({
    ...route,
    role: 'analyst',
    params: idParams,
    handle: async ({ params, query }) =>
      handle(await getTopic(store, params.id), query as z.output<Query>),
  }) as Route<'analyst', typeof idParams, Query, undefined, Response>;
}
