import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Language } from '../../../common/errors.ts';
import type { Role, User } from '../../../common/roles.ts';

type Access = Role | 'anyone';
type Schema = z.ZodType | undefined;
type Parsed<S extends Schema> = S extends z.ZodType ? z.output<S> : undefined;
type HandlerResult<S extends Schema> = S extends z.ZodType ? z.input<S> : unknown;

export interface RouteContext<
  A extends Access,
  P extends Schema,
  Q extends Schema,
  B extends Schema,
> {
  user: A extends Role ? User : User | undefined;
  params: Parsed<P>;
  query: Parsed<Q>;
  body: Parsed<B>;
  language: Language;
  /** For uploads: without a `body` schema, the request is left unread. */
  req: Request;
  /** For downloads and cookies. */
  res: Response;
}

export interface Route<
  A extends Access = Access,
  P extends Schema = Schema,
  Q extends Schema = Schema,
  B extends Schema = Schema,
  R extends Schema = Schema,
> {
  role: A;
  summary: string;
  params?: P;
  query?: Q;
  body?: B;
  /** The media type of a request that `handle` reads itself, for the API's document. */
  upload?: string;
  /** Only what this schema names leaves the server. Without one: 204, or what `handle` sent. */
  response?: R;
  handle(context: RouteContext<A, P, Q, B>): Promise<HandlerResult<R>> | HandlerResult<R>;
}

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
export type Routes = Record<`${Method} /${string}`, Route>;

/** Infers a handler's types from its schemas. */
export function defineRoute<
  A extends Access,
  P extends Schema = undefined,
  Q extends Schema = undefined,
  B extends Schema = undefined,
  R extends Schema = undefined,
>(definition: Route<A, P, Q, B, R>): Route<A, P, Q, B, R> {
  return definition;
}
