import { z } from 'zod';
import { type Feature, mergeRoutes } from '../../platform/app.ts';
import { defineRoute, type Route, type Routes } from '../../platform/http/route.ts';
import { VERSION } from '../../platform/version.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Content = { content?: Record<string, { schema: JsonSchema }> };

export interface Operation {
  operationId: string;
  summary: string;
  tags: string[];
  'x-role': Route['role'];
  security?: [];
  parameters: {
    name: string;
    in: string;
    required: boolean;
    explode?: false;
    schema: JsonSchema;
  }[];
  requestBody?: Content & { required: true };
  responses: Record<string, Content & { description: string }>;
}

const DESCRIPTION =
  'Send an API token as `Authorization: Bearer TOKEN`. `x-role` is the lowest role that may call ' +
  'an operation. Errors come in the language of `Accept-Language`, English or Chinese.';

const errorBody = z.object({ error: z.string(), field: z.string().optional() });

/** `io` is input for a request and output for a response. */
function toJsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}

/** Rebases a recursive schema's references on `pointer`, its location in the document. */
function toJsonContent(schema: JsonSchema, pointer: string): Content {
  const reference = `"$ref":"${pointer}/content/application~1json/schema`;
  const rebased = JSON.parse(JSON.stringify(schema).replaceAll('"$ref":"#', reference));
  return { content: { 'application/json': { schema: rebased } } };
}

function describeParameters(
  location: 'path' | 'query',
  schema?: z.ZodType,
): Operation['parameters'] {
  const { properties = {}, required = [] } = schema ? toJsonSchema(schema, 'input') : {};
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, described]) => ({
    name,
    in: location,
    required: location === 'path' || required.includes(name),
    ...(described.type === 'array' && { explode: false }),
    schema: described,
  }));
}

function describeSuccess(method: string, route: Route, pointer: string): Operation['responses'] {
  if (route.response) {
    const schema = toJsonSchema(route.response, 'output');
    return {
      200: { description: 'Success', ...toJsonContent(schema, `${pointer}/responses/200`) },
    };
  }
  return method === 'get'
    ? { 200: { description: 'A file', content: { '*/*': { schema: {} } } } }
    : { 204: { description: 'Success, with no content' } };
}

function describeRoute(method: string, path: string, route: Route): Operation {
  const pointer = `#/paths/${encodeURIComponent(path.replaceAll('/', '~1'))}/${method}`;
  const resource = path.replace(/^\/api/, '').match(/[\w-]+/g) ?? [];
  const body = route.body
    ? toJsonContent(toJsonSchema(route.body, 'input'), `${pointer}/requestBody`)
    : route.upload && { content: { [route.upload]: { schema: {} } } };
  return {
    operationId: [method, ...resource].join('_').replaceAll('-', '_'),
    summary: route.summary,
    tags: resource.slice(0, 1),
    'x-role': route.role,
    ...(route.role === 'anyone' && { security: [] }),
    parameters: [
      ...describeParameters('path', route.params),
      ...describeParameters('query', route.query),
    ],
    ...(body && { requestBody: { required: true, ...body } }),
    responses: {
      ...describeSuccess(method, route, pointer),
      default: {
        description: 'The error, and the invalid field',
        content: { 'application/json': { schema: { $ref: '#/components/schemas/Problem' } } },
      },
    },
  };
}

/** The OpenAPI document, from the same schemas that check requests and responses. */
export function describeApi(routes: Routes) {
  const paths: Record<string, Record<string, Operation>> = {};
  for (const [endpoint, route] of Object.entries(routes)) {
    const [verb, pattern] = endpoint.split(' ') as [string, string];
    const [method, path] = [verb.toLowerCase(), pattern.replace(/:(\w+)/g, '{$1}')];
    paths[path] = { ...paths[path], [method]: describeRoute(method, path, route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Stancevane', version: VERSION, description: DESCRIPTION },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Problem: toJsonSchema(errorBody, 'output') },
    },
  };
}

export type ApiDocument = ReturnType<typeof describeApi>;

export function createOpenapiFeature(features: readonly Feature[]) {
  let document: ApiDocument | undefined;
  const getDocument = (): ApiDocument =>
    (document ??= describeApi(mergeRoutes([...features, { routes }])));
  const routes = {
    'GET /api/openapi.json': defineRoute({
      role: 'analyst',
      summary: 'This API as an OpenAPI 3.1 document',
      response: z.custom<ApiDocument>(),
      handle: getDocument,
    }),
  };
  return { routes } satisfies Feature;
}
