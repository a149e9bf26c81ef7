import { STANCES } from '../../../common/stances.ts';
import { getAudience } from '../../analytics/audience/get-audience.ts';
import { getEstimates } from '../../analytics/audience/get-estimates.ts';
import { audienceQuery, estimatesQuery, type Facet } from '../../analytics/audience/schema.ts';
import type { App } from '../../platform/app.ts';
import { exportOptions } from '../../platform/tables/send-table.ts';
import { roundShare } from './aggregate-columns.ts';
import { defineTopicExport } from './export-route.ts';

const COLUMNS = {
  facet: { zh: '维度' },
  group: { zh: '人群' },
  side: { zh: '立场', kind: 'stance' },
  shareOfSide: { zh: '占该立场比例' },
  shareOfSideLow: { zh: '占该立场比例下限' },
  shareOfSideHigh: { zh: '占该立场比例上限' },
  shareOfGroup: { zh: '占该人群比例' },
  shareOfGroupLow: { zh: '占该人群比例下限' },
  shareOfGroupHigh: { zh: '占该人群比例上限' },
  groupAuthors: { zh: '人群作者数' },
  sideAuthors: { zh: '立场作者数' },
} as const;

/** Returns a row for each group and side, with only the values that the page shows. */
function buildFacetsTable({ facets }: { facets: Facet[] }) {
  const rows = facets.flatMap(({ name: facet, sides, groups }) =>
    groups.flatMap(({ name: group, authors, ofSide, stance }) =>
      STANCES.map((side) => ({
        facet,
        group,
        side,
        shareOfSide: roundShare(ofSide[side]?.share),
        shareOfSideLow: roundShare(ofSide[side]?.low),
        shareOfSideHigh: roundShare(ofSide[side]?.high),
        shareOfGroup: roundShare(stance?.[side].share),
        shareOfGroupLow: roundShare(stance?.[side].low),
        shareOfGroupHigh: roundShare(stance?.[side].high),
        groupAuthors: authors,
        sideAuthors: sides[side],
      })),
    ),
  );
  return { columns: COLUMNS, rows };
}

export const createAudienceExportRoutes = (app: App) => ({
  'GET /api/topics/:id/audience/export': defineTopicExport(app, {
    summary: "Download each side's composition",
    query: audienceQuery.extend(exportOptions.shape),
    name: { en: 'audience', zh: '人群' },
    createTable: (topic, query) => getAudience(app.store, topic, query).then(buildFacetsTable),
  }),
  'GET /api/topics/:id/audience/estimates/export': defineTopicExport(app, {
    summary: 'Download the estimated gender and age of each side',
    query: estimatesQuery.extend(exportOptions.shape),
    name: { en: 'audience estimates', zh: '人群估计' },
    createTable: (topic, { month }) => getEstimates(app, topic, month).then(buildFacetsTable),
  }),
});
