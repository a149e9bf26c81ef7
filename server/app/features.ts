import { createSessionRoutes } from '../admin/accounts/session-routes.ts';
import { createTokenRoutes } from '../admin/accounts/token-routes.ts';
import { createUserRoutes } from '../admin/accounts/user-routes.ts';
import { createBackupRoutes } from '../admin/backup/routes.ts';
import { createHealthRoutes } from '../admin/health/routes.ts';
import { createMetricsFeature } from '../admin/metrics/routes.ts';
import { createPrivacyFeature } from '../admin/privacy/routes.ts';
import { createAudienceFeature } from '../analytics/audience/routes.ts';
import { createDynamicsRoutes } from '../analytics/dynamics/routes.ts';
import { createExploreRoutes } from '../analytics/explore/routes.ts';
import { createPhraseRoutes } from '../analytics/phrases/routes.ts';
import { createReviewFeature } from '../analytics/review/routes.ts';
import { createTrendsFeature } from '../analytics/trends/routes.ts';
import { createPostRoutes } from '../corpus/posts/routes.ts';
import { createAlertsFeature } from '../delivery/alerts/routes.ts';
import { createExportRoutes } from '../delivery/exports/routes.ts';
import { createReportRoutes } from '../delivery/reports/routes.ts';
import { createSinksFeature } from '../delivery/sinks/routes.ts';
import { createImportsFeature } from '../ingestion/imports/routes.ts';
import { createSourcesFeature } from '../ingestion/sources/routes.ts';
import type { App } from '../platform/app.ts';
import { createScoringFeature } from '../scoring/routes.ts';
import { createOpenapiFeature } from './openapi/describe-api.ts';
import { createOverviewRoutes } from './overview-routes.ts';
import { createSampleRoutes } from './sample-routes.ts';
import { createTopicRoutes } from './topics/routes.ts';

export function createFeatures(app: App) {
  const features = [
    { routes: createHealthRoutes(app) },
    { routes: createSessionRoutes(app) },
    { routes: createUserRoutes(app) },
    { routes: createTokenRoutes(app) },
    createImportsFeature(app),
    createSourcesFeature(app),
    { routes: createSampleRoutes(app) },
    { routes: createTopicRoutes(app) },
    createScoringFeature(app),
    { routes: createPostRoutes(app) },
    createTrendsFeature(app),
    { routes: createDynamicsRoutes(app) },
    createAlertsFeature(app),
    { routes: createOverviewRoutes(app) },
    { routes: createExploreRoutes(app) },
    { routes: createPhraseRoutes(app) },
    createReviewFeature(app),
    createAudienceFeature(app),
    { routes: createExportRoutes(app) },
    { routes: createReportRoutes(app) },
    createSinksFeature(app),
    createPrivacyFeature(app),
    { routes: createBackupRoutes(app) },
    createMetricsFeature(app),
  ] as const;
  return [...features, createOpenapiFeature(features)] as const;
}

type MergedRoutes<Features> = Features extends readonly [{ routes: infer First }, ...infer Rest]
  ? First & MergedRoutes<Rest>
  : unknown;

/** Every route by its method and path, from which clients take their types. */
export type Api = MergedRoutes<ReturnType<typeof createFeatures>>;
