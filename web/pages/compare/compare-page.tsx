import { Segmented, Select } from 'antd';
import { useMemo } from 'react';
import { useSearchParams } from 'react-router';
import type { Stance } from '../../../common/stances.ts';
import { ShareSummary, ShareSummaryNote } from '../../components/analysis/share-summary.tsx';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { useTopic, useTopics } from '../../components/context.ts';
import { DateTimePicker, LabelledField, toNamedOptions } from '../../components/controls.tsx';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import {
  SHARE_FIELDS,
  toDateFilter,
  useBuildLink,
  useEnumParam,
  useFilters,
  useUpdateSearchParams,
} from '../../components/filters.ts';
import { createFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { SERIES_COLORS } from '../../components/palette.ts';
import { Freshness } from '../../components/topic-notices.tsx';
import { type Bucket, type Comparison, ComparisonChart, type Series } from './comparison-chart.tsx';
import { useMessages } from './messages.ts';

function ComparisonResult({ comparison }: { comparison: Comparison }) {
  const messages = useMessages();
  const language = useLanguage();
  const buildLink = useBuildLink();
  const filters = useFilters(SHARE_FIELDS);
  const labelledComparison = useMemo(() => {
    const series = comparison.series.map((entry) => {
      const format = createFormatter(language, entry.timeZone);
      const period = format.period(entry.total);
      const size = messages.sampleSize(format.number(entry.total.sampleSize));
      return comparison.by === 'periods'
        ? { ...entry, name: period, subtitle: size }
        : { ...entry, subtitle: `${period} · ${size}` };
    });
    return { ...comparison, series };
  }, [comparison, language, messages]);
  const buildPostsLink = ({ topicId, sourceId }: Series, bucket: Bucket, stance: Stance) =>
    buildLink('/posts', {
      ...filters,
      ...toDateFilter(bucket),
      topic: topicId,
      sources: sourceId ?? filters.sources,
      stance,
    });
  return (
    <>
      <ComparisonChart comparison={labelledComparison} buildPostsLink={buildPostsLink} />
      <div className="columns">
        {labelledComparison.series.map((series, index) => (
          <Panel
            key={`${series.topicId} ${series.sourceId} ${series.total.t}`}
            data-testid="series"
            title={
              <>
                <span className="dot" style={{ background: SERIES_COLORS[index] }} /> {series.name}
              </>
            }
            description={series.subtitle}
          >
            <ShareSummary
              aggregate={series.total}
              shift={series.shift}
              buildPostsLink={(stance) => buildPostsLink(series, series.total, stance)}
            />
          </Panel>
        ))}
      </div>
      <div>
        <p className="muted small">{messages.baseline}</p>
        <ShareSummaryNote />
      </div>
    </>
  );
}

export default function ComparePage() {
  const messages = useMessages();
  const topic = useTopic();
  const [search] = useSearchParams();
  const updateSearchParams = useUpdateSearchParams();
  const by = useEnumParam('by', messages.kinds, 'topics');
  const otherTopics = useTopics().filter(({ id }) => id !== topic.id);
  const defaultTopics = otherTopics.filter(({ state }) => state !== 'archived').slice(0, 2);
  const requestedIds = search.get('with')?.split(',');
  const comparedIds = (
    requestedIds ? otherTopics.filter(({ id }) => requestedIds.includes(String(id))) : defaultTopics
  ).map(({ id }) => id);
  const query = {
    ...useFilters(SHARE_FIELDS),
    by: by.value,
    topics: [topic.id, ...comparedIds],
    otherFrom: search.get('otherFrom') ?? undefined,
    otherTo: search.get('otherTo') ?? undefined,
  };
  const actions = (
    <>
      <Segmented {...by} aria-label={messages.by} />
      <ExportButton path={buildRequestPath('GET /api/compare/export', { query })} />
    </>
  );
  return (
    <>
      <PageHeader description={<Freshness allTopics={by.value === 'topics'} />} actions={actions} />
      <FilterBar fields={SHARE_FIELDS}>
        {by.value === 'topics' && (
          <LabelledField label={messages.others} width={320}>
            <Select
              mode="multiple"
              maxCount={SERIES_COLORS.length - 1}
              placeholder={messages.choose}
              showSearch={{ optionFilterProp: 'label' }}
              options={toNamedOptions(otherTopics)}
              value={comparedIds}
              onChange={(ids) => updateSearchParams({ with: ids.length ? ids : 'none' })}
            />
          </LabelledField>
        )}
        {by.value === 'periods' &&
          (['otherFrom', 'otherTo'] as const).map((key) => (
            <LabelledField key={key} label={messages[key]} width={128}>
              <DateTimePicker
                placeholder={messages.previousPeriod}
                value={query[key]}
                onChange={(value) => updateSearchParams({ [key]: value })}
              />
            </LabelledField>
          ))}
      </FilterBar>
      <QueryBoundary
        query={useApi('GET /api/compare', { query })}
        isEmpty={({ series }) => !series.some(({ total }) => total.shares)}
        empty={<EmptyState title={messages.none} hint={messages.changeFilters} />}
      >
        {(comparison) => <ComparisonResult comparison={comparison} />}
      </QueryBoundary>
    </>
  );
}
