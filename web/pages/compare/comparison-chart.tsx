import { Segmented } from 'antd';
import { useMemo } from 'react';
import { useNavigate } from 'react-router';
import type { Stance } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { Chart, type ChartOption, renderTooltipHtml } from '../../components/chart.tsx';
import { useEnumParam } from '../../components/filters.ts';
import {
  createFormatter,
  type Formatter,
  isSubDaily,
  useFormatter,
} from '../../components/formatter.ts';
import { Panel } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { SERIES_COLORS } from '../../components/palette.ts';
import { useMessages } from './messages.ts';

export type Comparison = ResponseBody<'GET /api/compare'>;
export type Series = Comparison['series'][number];
export type Bucket = Series['buckets'][number];

interface SeriesAlignment {
  /** True if the series are drawn from a common start: periods, or topics that do not overlap. */
  isAligned: boolean;
  /** Indexed by x position, then by series. */
  columns: (Bucket | undefined)[][];
}

/** Buckets of a day or longer are matched by local date, each in its own topic's time zone. */
function alignSeries({ by, every, series }: Comparison): SeriesAlignment {
  const getBucketKey = (t: string, timeZone: string) =>
    isSubDaily(every) ? t : new Date(t).toLocaleDateString('sv', { timeZone });
  const bucketMaps = series.map(
    ({ buckets, timeZone }) =>
      new Map(buckets.map((bucket) => [getBucketKey(bucket.t, timeZone), bucket])),
  );
  const keys = [...new Set(bucketMaps.flatMap((buckets) => [...buckets.keys()]))].sort();
  const columns = keys.map((key) => bucketMaps.map((buckets) => buckets.get(key)));
  const isOverlapping = ({ total: a }: Series, { total: b }: Series) => a.t < b.end && b.t < a.end;
  if (by !== 'periods' && series.every((entry) => isOverlapping(entry, series[0] as Series))) {
    return { isAligned: false, columns };
  }
  const length = Math.max(...series.map(({ buckets }) => buckets.length));
  return {
    isAligned: true,
    columns: Array.from({ length }, (_, index) => series.map(({ buckets }) => buckets[index])),
  };
}

interface Props {
  comparison: Comparison;
  buildPostsLink(series: Series, bucket: Bucket, stance: Stance): string;
}

export function ComparisonChart({ comparison, buildPostsLink }: Props) {
  const { every, series } = comparison;
  const messages = useMessages();
  const language = useLanguage();
  const { percent, number } = useFormatter();
  const navigate = useNavigate();
  const stanceParam = useEnumParam('show', messages.stances, 'favor');
  const stance = stanceParam.value;
  const { columns, isAligned } = useMemo(() => alignSeries(comparison), [comparison]);

  const option = useMemo((): ChartOption => {
    const formatters = series.map(({ timeZone }) => createFormatter(language, timeZone));
    const getFormatter = (seriesIndex: number) => formatters[seriesIndex] as Formatter;
    const labels = columns.map((column, columnIndex) => {
      const seriesIndex = column.findIndex(Boolean);
      if (isAligned) return String(columnIndex + 1);
      return getFormatter(seriesIndex).tick((column[seriesIndex] as Bucket).t, every);
    });
    const buildTooltipRows = (columnIndex: number) =>
      (columns[columnIndex] ?? []).flatMap((bucket, seriesIndex) => {
        if (!bucket?.shares || !bucket.interval) return [];
        const { shares, interval, sampleSize } = bucket;
        const range = `${percent(interval.low[stance])}–${percent(interval.high[stance])}`;
        const suffix = isAligned ? ` · ${getFormatter(seriesIndex).bucket(bucket, every)}` : '';
        return {
          color: SERIES_COLORS[seriesIndex],
          label: `${series[seriesIndex]?.name}${suffix}`,
          value: `${percent(shares[stance], 1)} (${range}, n = ${number(sampleSize)})`,
        };
      });
    return {
      grid: { left: 44, right: 16, top: 56, bottom: 24 },
      legend: { left: 0, width: '72%' },
      tooltip: {
        trigger: 'axis',
        formatter(points) {
          const columnIndex = [points].flat()[0]?.dataIndex ?? 0;
          return renderTooltipHtml(labels[columnIndex] ?? '', buildTooltipRows(columnIndex));
        },
      },
      xAxis: { type: 'category', data: labels },
      yAxis: { type: 'value', scale: true, axisLabel: { formatter: (share) => percent(share) } },
      series: series.map(({ name }, seriesIndex) => ({
        type: 'line',
        name,
        color: SERIES_COLORS[seriesIndex],
        symbolSize: 6,
        data: columns.map((column) => column[seriesIndex]?.shares?.[stance] ?? null),
      })),
    };
  }, [series, every, columns, isAligned, stance, language, percent, number]);

  function openPosts({ seriesIndex = 0, dataIndex }: { seriesIndex?: number; dataIndex: number }) {
    const bucket = columns[dataIndex]?.[seriesIndex];
    if (bucket) navigate(buildPostsLink(series[seriesIndex] as Series, bucket, stance));
  }

  const title = messages.chart(messages.stances[stance]);
  return (
    <Panel
      title={title}
      description={`${messages.bucketSize(messages.granularities[every] ?? every)} ${isAligned ? messages.aligned : ''}`}
      actions={<Segmented {...stanceParam} aria-label={messages.stance} />}
    >
      <Chart option={option} label={title} height={340} onClick={openPosts} testId="comparison" />
    </Panel>
  );
}
