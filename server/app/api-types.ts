/** The types of API calls, inferred from the routes' schemas. */
import type { z } from 'zod';
import type { Api } from './features.ts';

export type Endpoint = keyof Api;
type RouteSchema<E extends Endpoint, Part extends keyof Api[E]> = NonNullable<Api[E][Part]>;
type RequestPart<Name extends string, Schema, Value> = [Schema] extends [never]
  ? unknown
  : Record<never, never> extends Value
    ? { [Key in Name]?: Value }
    : { [Key in Name]: Value };

export type RequestQuery<E extends Endpoint> = Partial<z.output<RouteSchema<E, 'query'>>>;
export type RequestBody<E extends Endpoint> = z.input<RouteSchema<E, 'body'>>;
export type ResponseBody<E extends Endpoint> = [RouteSchema<E, 'response'>] extends [never]
  ? Response
  : z.output<RouteSchema<E, 'response'>>;

export type RequestInput<E extends Endpoint> = {
  /** The raw body, for routes that read the request themselves. */
  upload?: Blob;
  signal?: AbortSignal;
} & RequestPart<'params', RouteSchema<E, 'params'>, z.output<RouteSchema<E, 'params'>>> &
  RequestPart<'query', RouteSchema<E, 'query'>, RequestQuery<E>> &
  RequestPart<'body', RouteSchema<E, 'body'>, RequestBody<E>>;

export type RequestArguments<E extends Endpoint> =
  Record<never, never> extends RequestInput<E>
    ? [input?: RequestInput<E>]
    : [input: RequestInput<E>];

/** Returns the parsed JSON, or the `Response` itself for a route without a response schema. */
export type Client = <E extends Endpoint>(
  endpoint: E,
  ...input: RequestArguments<E>
) => Promise<ResponseBody<E>>;

export type RequestPathBuilder = <E extends Endpoint>(
  endpoint: E,
  ...input: RequestArguments<E>
) => string;
