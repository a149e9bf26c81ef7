import { parseCookie } from 'cookie';
import type { Request, Response } from 'express';
import { AppError } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import type { App } from '../../platform/app.ts';
import { findUserByCredential, hashSecret, SESSION_TTL_MS } from './credentials.ts';

const SESSION_COOKIE = 'stancevane_session';

/** An admin, because a process that can read the token file can also read the store. */
const COMMAND_LINE_USER: User = { id: 0, name: 'command line', role: 'admin' };

export function getSessionSecret(req: Request): string | undefined {
  return parseCookie(req.headers.cookie ?? '')[SESSION_COOKIE];
}

/** Sets the session cookie to `secret`, or clears it if `secret` is undefined. */
export function setSessionCookie(res: Response, secret?: string): void {
  const options = { httpOnly: true, sameSite: 'lax', secure: res.req.secure } as const;
  if (secret) res.cookie(SESSION_COOKIE, secret, { ...options, maxAge: SESSION_TTL_MS });
  else res.clearCookie(SESSION_COOKIE, options);
}

/** Browsers set Sec-Fetch-Site and Origin, and a page cannot forge either header. */
function isCrossSiteRequest(req: Request): boolean {
  const site = req.get('sec-fetch-site');
  if (site) return site !== 'same-origin' && site !== 'none';
  const origin = req.get('origin');
  return origin !== undefined && URL.parse(origin)?.host !== req.host;
}

/** Returns the user identified by the bearer token or, without one, by the session cookie. */
export async function authenticateRequest(app: App, req: Request): Promise<User | undefined> {
  const token = req.get('authorization')?.match(/^Bearer (\S+)$/i)?.[1];
  if (token) {
    const isCommandLine = hashSecret(token) === hashSecret(app.secrets.commandLine);
    return isCommandLine ? COMMAND_LINE_USER : findUserByCredential(app.store, 'token', token);
  }
  if (req.method !== 'GET' && isCrossSiteRequest(req)) {
    const message = {
      en: 'Requests from other sites are refused.',
      zh: '已拒绝来自其他网站的请求。',
    };
    throw new AppError(message, { status: 403 });
  }
  const session = getSessionSecret(req);
  return session ? findUserByCredential(app.store, 'session', session) : undefined;
}
