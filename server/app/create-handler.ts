import { promisify } from 'node:util';
import compression from 'compression';
import express, { type Express, type RequestHandler } from 'express';
import helmet from 'helmet';
import { AppError, throwNotFound } from '../../common/errors.ts';
import { resolvePackagePath } from '../../common/package-root.ts';
import { hasRole, type User } from '../../common/roles.ts';
import { authenticateRequest } from '../admin/accounts/authenticate.ts';
import type { App } from '../platform/app.ts';
import { createErrorHandler, getRequestLanguage, parseInput } from '../platform/http/errors.ts';
import type { Method, Route, Routes } from '../platform/http/route.ts';

const readJson = promisify(express.json({ limit: '5mb' }));

function authorizeRequest({ role }: Route, user: User | undefined): void {
  if (role === 'anyone') return;
  if (!user) throw new AppError({ en: 'Sign in first.', zh: '请先登录。' }, { status: 401 });
  if (hasRole(user, role)) return;
  const message = { en: `This needs the ${role} role.`, zh: '你的角色没有此权限。' };
  throw new AppError(message, { status: 403 });
}

function createRouteHandler(app: App, route: Route): RequestHandler {
  return async (req, res) => {
    const user = await authenticateRequest(app, req);
    authorizeRequest(route, user);
    if (route.body) await readJson(req, res);
    res.set('cache-control', 'no-store');
    const result = await route.handle({
      user,
      params: route.params && parseInput(route.params, req.params),
      query: route.query && parseInput(route.query, req.query),
      body: route.body && parseInput(route.body, req.body ?? {}),
      language: getRequestLanguage(req),
      req,
      res,
    });
    if (route.response) res.json(route.response.parse(result));
    else if (!res.headersSent) res.status(204).end();
  };
}

const securityHeaders = helmet({
  // A reverse proxy terminates TLS and sets this header.
  strictTransportSecurity: false,
  referrerPolicy: { policy: 'same-origin' },
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      // The component library writes its styles at run time.
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", 'data:', 'blob:'],
      objectSrc: ["'none'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
  },
});

/** The API and the dashboard. Only declared routes exist, and each has declared its role. */
export function createHandler(
  app: App,
  routes: Routes,
  webDirectory = resolvePackagePath('dist/web'),
): Express {
  const handler = express();
  handler.set('trust proxy', app.settings.proxies).set('etag', false);
  handler.use(securityHeaders, compression({ level: 1 }));
  for (const [endpoint, route] of Object.entries(routes)) {
    const [method, path] = endpoint.split(' ') as [Method, string];
    handler[method.toLowerCase() as Lowercase<Method>](path, createRouteHandler(app, route));
  }
  handler.use(
    '/assets',
    express.static(`${webDirectory}/assets`, { immutable: true, maxAge: '1y' }),
  );
  handler.use(['/api', '/assets'], () => {
    throwNotFound({ en: 'address', zh: '地址' });
  });
  handler.get('/{*page}', (_req, res) => res.sendFile('index.html', { root: webDirectory }));
  return handler.use(createErrorHandler(app.log));
}
