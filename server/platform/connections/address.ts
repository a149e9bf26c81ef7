/** A database URL is stored separately from its login, so that showing it reveals no secret. */

import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import { refineText } from '../http/schemas.ts';

export interface Login {
  username?: string;
  password?: string;
}

export interface Access {
  url: string;
  login: Login | null;
}

/** The login ends at the last `@`, so no part of an unescaped password is parsed as a host. */
const LOGIN = /(?<=^[\w+]+:\/\/)(.*)@/s;
const HOST = String.raw`([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?`;
const MONGODB = new RegExp(
  String.raw`^mongodb(\+srv)?://${HOST}(,${HOST})*(/[\w-]*)?(\?[\w=&.,-]*)?$`,
  'i',
);
const REDIS = new RegExp(String.raw`^rediss?://${HOST}(/\d*)?$`, 'i');

/** Other options contain secrets, read local files, or send the login through another host. */
const ALLOWED_OPTION = new RegExp(
  '^((appName|authSource|directConnection|loadBalanced|readPreference|replicaSet|retryReads|' +
    'retryWrites|ssl|tls|tlsInsecure|tlsAllowInvalid(Certificates|Hostnames)|w)=.+|' +
    'authMechanism=(DEFAULT|PLAIN|SCRAM-SHA-(1|256)))$',
  'i',
);

const stripLogin = (url: string) => url.replace(LOGIN, '');
const listUrlOptions = (url: string) =>
  stripLogin(url).split('?')[1]?.split('&').filter(Boolean) ?? [];
const urlSchema = z.string().trim().max(1000);
const login = {
  username: z.string().max(200).optional(),
  password: z.string().max(500).optional(),
};

const hasAllowedOptions = (url: string) =>
  listUrlOptions(url).every((option) => ALLOWED_OPTION.test(option));
const urlWithAllowedOptions = refineText(urlSchema, hasAllowedOptions, {
  en: 'One of the options after "?" is not allowed. authSource, replicaSet, directConnection and tls are.',
  zh: '“?”之后有不支持的选项。可以使用 authSource、replicaSet、directConnection 和 tls 等。',
});

export const mongoAddress = z.object({
  url: refineText(urlWithAllowedOptions, (url) => MONGODB.test(stripLogin(url)), {
    en: 'Write an address such as mongodb://127.0.0.1:27017.',
    zh: '请填写地址，例如 mongodb://127.0.0.1:27017。',
  }),
  ...login,
  database: z.string().trim().min(1).max(63),
  collection: z.string().trim().min(1).max(200),
});

export const redisAddress = z.object({
  url: refineText(urlSchema, (url) => REDIS.test(stripLogin(url)), {
    en: 'Write an address such as redis://127.0.0.1:6379/0.',
    zh: '请填写地址，例如 redis://127.0.0.1:6379/0。',
  }),
  ...login,
});

const ADDRESS_CHANGED = {
  en: 'The address has changed, so the stored login is not used. Enter it again.',
  zh: '地址已更改，不会沿用已保存的账号和密码，请重新填写。',
};

function parseUrlLogin(url: string): Login {
  const [first = '', ...rest] = LOGIN.exec(url)?.[1]?.split(':') ?? [];
  // As in redis-cli, user info without a colon is the password.
  if (!rest.length && /^redis/i.test(url)) return { password: percentDecode(first) };
  return { username: percentDecode(first), password: percentDecode(rest.join(':')) };
}

/**
 * Separates `input` into a URL and a login. If it has no login, the `stored` login is reused, but
 * only for an identical URL. An empty password means no login.
 */
export function resolveAccess(input: { url: string } & Login, stored?: Access): Access {
  const url = stripLogin(input.url);
  const urlLogin = parseUrlLogin(input.url);
  const username = input.username || urlLogin.username || undefined;
  const password = input.password || urlLogin.password || undefined;
  if (username || password) return { url, login: { username, password } };
  if (!stored?.login || input.password === '') return { url, login: null };
  if (url !== stored.url) throw new AppError(ADDRESS_CHANGED, { field: 'connection.password' });
  return { url, login: stored.login };
}
