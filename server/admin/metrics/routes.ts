import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Request, Response } from 'express';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import type { App, Feature } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { registerGauges } from './gauges.ts';

const CHANNEL = 'http.server.request.start';

/** Records request durations until shutdown, labelled by route pattern and never by URL. */
function timeRequests(registry: Registry, shutdownSignal: AbortSignal): void {
  const durations = new Histogram({
    name: 'stancevane_http_request_duration_seconds',
    help: 'HTTP request duration',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registers: [registry],
  });
  function onRequestStart(message: unknown): void {
    const { request, response } = message as { request: Request; response: Response };
    const stopTimer = durations.startTimer();
    response.once('close', () => {
      const route = request.route?.path;
      if (route) stopTimer({ method: request.method, route, status: response.statusCode });
    });
  }
  subscribe(CHANNEL, onRequestStart);
  shutdownSignal.addEventListener('abort', () => unsubscribe(CHANNEL, onRequestStart));
}

export function createMetricsFeature(app: App) {
  const registry = new Registry();
  registerGauges(app, registry);
  const routes = {
    // The lowest role, so that a scraper's token has the least privilege.
    'GET /metrics': defineRoute({
      role: 'analyst',
      summary: 'Metrics in the text format of Prometheus',
      async handle({ res }) {
        const text = await registry.metrics();
        res.type(registry.contentType).end(text);
      },
    }),
  };
  async function background(shutdownSignal: AbortSignal): Promise<void> {
    collectDefaultMetrics({ register: registry });
    timeRequests(registry, shutdownSignal);
  }
  return { routes, background } satisfies Feature;
}
