import { availableParallelism, totalmem } from 'node:os';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { AppError } from '../../common/errors.ts';

const BYTES_PER_WORKER = 400 * 2 ** 20;

/** One scoring process per core, limited to half of the memory. */
function getDefaultWorkerCount(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memory / 2 / BYTES_PER_WORKER)));
}

const integer = z.coerce.number().int();

const environment = z
  .object({
    PORT: integer.min(0).max(65535).default(3000),
    HOST: z.string().default('127.0.0.1'),
    AMQP_URL: z.url({ protocol: /^amqps?$/, error: 'expected amqp://… or amqps://…' }).optional(),
    STANCEVANE_DATA: z.string().default(envPaths('stancevane', { suffix: '' }).data),
    STANCEVANE_MODEL: z.string().optional(),
    STANCEVANE_ENCODER: z.string().optional(),
    STANCEVANE_WORKERS: integer.min(1).max(256).default(getDefaultWorkerCount),
    STANCEVANE_STORE_MB: integer.min(256).default(768),
    STANCEVANE_FORECAST_TIMEOUT_MS: integer.min(1).default(10_000),
    STANCEVANE_PROXIES: integer.min(0).default(0),
    STANCEVANE_LOG: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .transform((env) => ({
    port: env.PORT,
    host: env.HOST,
    amqpUrl: env.AMQP_URL,
    dataDirectory: resolve(env.STANCEVANE_DATA),
    model: env.STANCEVANE_MODEL,
    encoder: env.STANCEVANE_ENCODER,
    workers: env.STANCEVANE_WORKERS,
    storeMb: env.STANCEVANE_STORE_MB,
    forecastTimeoutMs: env.STANCEVANE_FORECAST_TIMEOUT_MS,
    proxies: env.STANCEVANE_PROXIES,
    logLevel: env.STANCEVANE_LOG,
  }));

export type Settings = z.output<typeof environment>;

/** An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const variables = Object.entries(env).filter(([, value]) => value);
  const result = environment.safeParse(Object.fromEntries(variables));
  if (result.success) return result.data;
  const issues = result.error.issues.map((issue) => `${issue.path}: ${issue.message}`).join('; ');
  throw new AppError({ en: `Invalid setting. ${issues}`, zh: `设置有误。${issues}` });
}
