/** These clients fail instead of waiting or retrying: the caller must reconnect. */

import type { Redis } from 'ioredis';
import type { MongoClient } from 'mongodb';
import { AppError, getErrorMessage, type LocalizedMessage } from '../../../common/errors.ts';
import type { Access, Login } from './address.ts';

const CONNECT_TIMEOUT_MS = 5000;
const COMMAND_TIMEOUT_MS = 30_000;

/** The client closes when `signal` aborts. */
export async function openMongo({ url, login }: Access, signal: AbortSignal): Promise<MongoClient> {
  const { MongoClient } = await import('mongodb');
  signal.throwIfAborted();
  const client = new MongoClient(url, {
    ...(login && { auth: { username: login.username ?? '', password: login.password ?? '' } }),
    appName: 'stancevane',
    maxPoolSize: 2,
    connectTimeoutMS: CONNECT_TIMEOUT_MS,
    serverSelectionTimeoutMS: CONNECT_TIMEOUT_MS,
    socketTimeoutMS: COMMAND_TIMEOUT_MS,
  });
  signal.addEventListener('abort', () => client.close().catch(() => {}));
  return client.connect();
}

/** The client closes when `signal` aborts. */
export async function openRedis({ url, login }: Access, signal: AbortSignal): Promise<Redis> {
  const { Redis } = await import('ioredis');
  signal.throwIfAborted();
  const redis = new Redis(url, {
    ...login,
    // All Redis versions support RESP2, in which a server cannot redirect to another host.
    protocol: 2,
    lazyConnect: true,
    retryStrategy: null,
    connectTimeout: CONNECT_TIMEOUT_MS,
    commandTimeout: COMMAND_TIMEOUT_MS,
  });
  signal.addEventListener('abort', () => redis.disconnect());
  // The cause arrives as an `error` event; `connect` reports only that the connection closed.
  let connectError: Error | undefined;
  const recordError = (error: Error) => (connectError ??= error);
  await redis.on('error', recordError).connect().catch(recordError);
  if (connectError) throw connectError;
  return redis;
}

/** Runs `callback` with a signal that aborts when it settles, which closes its connections. */
export async function withScopedSignal<Result>(
  parentSignal: AbortSignal,
  callback: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  parentSignal.throwIfAborted();
  const controller = new AbortController();
  try {
    return await callback(AbortSignal.any([parentSignal, controller.signal]));
  } finally {
    controller.abort();
  }
}

/** Runs `callback` once, with a timeout, and converts its failure to a form error. */
export function testConnection<Result>(
  login: Login | null,
  callback: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return withScopedSignal(AbortSignal.timeout(COMMAND_TIMEOUT_MS), callback).catch((error) => {
    throw toFormError(error, login);
  });
}

const LOGIN_ERROR = /authenticat|WRONGPASS|NOAUTH|invalid password|without any password/i;

const EXPLANATIONS: [RegExp, LocalizedMessage][] = [
  [/No space left|ENOSPC/i, { en: 'A disk is full.', zh: '磁盘已满。' }],
  [LOGIN_ERROR, { en: 'The login is wrong or missing.', zh: '账号或密码错误，或尚未填写。' }],
  [/not authorized|NOPERM|EACCES|EPERM/i, { en: 'Permission is denied.', zh: '没有访问权限。' }],
  [
    /ECONN|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|timed out|connection .*closed/i,
    { en: 'The server cannot be reached.', zh: '无法连接到服务器。' },
  ],
];

/** Returns a message that is safe to show and log: servers and drivers may echo `login`. */
export function describeConnectionError(error: unknown, login: Login | null): LocalizedMessage {
  if (error instanceof AppError) return error.localizedMessage;
  const { en: original } = getErrorMessage(error);
  const detail = [login?.password, login?.username]
    .reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), original)
    .replace(/(, with args beginning| to execute command).*/s, '')
    .slice(0, 300);
  const explanation = EXPLANATIONS.find(([pattern]) => pattern.test(original))?.[1];
  if (!explanation) return { en: detail, zh: detail };
  return { en: `${explanation.en} (${detail})`, zh: `${explanation.zh}（${detail}）` };
}

/** Like `describeConnectionError`, with the form field that is most likely wrong. */
function toFormError(error: unknown, login: Login | null): AppError {
  if (error instanceof AppError) return error;
  const isLoginError = LOGIN_ERROR.test(getErrorMessage(error).en);
  const field = isLoginError ? 'connection.password' : 'connection.url';
  return new AppError(describeConnectionError(error, login), { field });
}
