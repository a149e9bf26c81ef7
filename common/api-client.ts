/** The HTTP client of the dashboard and the CLI. server/app/api-types.ts has its route types. */

export class ApiError extends Error {
  readonly status: number;
  readonly field: string | undefined;

  constructor(status: number, { error, field }: { error?: string; field?: string }) {
    super(error ?? `HTTP ${status}`);
    this.status = status;
    this.field = field;
  }
}

interface Input {
  params?: Record<string, string | number>;
  query?: Record<string, unknown>;
  body?: unknown;
  upload?: Blob;
  signal?: AbortSignal;
}

/** Omits the entries of `params` that are null, undefined or empty. */
export function toSearchParams(params: Record<string, unknown>): URLSearchParams {
  const entries = Object.entries(params).map(([name, value]) => [name, String(value ?? '')]);
  return new URLSearchParams(entries.filter(([, value]) => value));
}

/** The path and query string for `endpoint`, such as `GET /api/topics/:id`. */
export function formatRequestPath(
  endpoint: string,
  { params = {}, query = {} }: Input = {},
): string {
  const path = endpoint
    .replace(/^\w+ /, '')
    .replace(/:(\w+)/g, (_, name) => encodeURIComponent(String(params[name])));
  const search = toSearchParams(query);
  return search.size ? `${path}?${search}` : path;
}

export function createClient(origin: string, getHeaders: () => Record<string, string>) {
  return async (endpoint: string, input: Input = {}): Promise<unknown> => {
    const { body, upload, signal } = input;
    const response = await fetch(origin + formatRequestPath(endpoint, input), {
      method: endpoint.split(' ')[0],
      headers: {
        ...getHeaders(),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: upload ?? JSON.stringify(body),
      signal,
      // To be able to follow a redirect, Node.js would keep a copy of the whole upload.
      redirect: 'error',
    });
    if (!response.ok) {
      const errorBody = await response.json().catch(() => ({}));
      throw new ApiError(response.status, errorBody);
    }
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return isJson && !response.headers.has('content-disposition') ? response.json() : response;
  };
}
