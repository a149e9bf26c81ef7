import { useCallback, useMemo } from 'react';
import { STANCE_COLORS, STANCES } from '../../../common/stances.ts';
import { DAY_MS } from '../../../common/time.ts';
import { type ChartOption, renderTooltipHtml } from '../../components/chart.tsx';
import { type Formatter, isSubDaily, useFormatter } from '../../components/formatter.ts';
import { usePalette } from '../../components/palette.ts';
import { useMessages } from './messages.ts';
import { countBucketPosts, formatOffset, getShareEstimates, type TrendPoint } from './points.ts';
import {
  buildOverlaySeries,
  buildStanceSeries,
  buildVolumeSeries,
  findMarkersInBucket,
} from './series.ts';
import type { ChartMarker } from './trend-charts.tsx';

function useTooltip(every: string, markers: ChartMarker[]): (point: TrendPoint) => string {
  const messages = useMessages();
  const format = useFormatter();
  return useCallback(
    (point) => {
      const { bucket, forecast } = point;
      const shareRows = getShareEstimates(point).flatMap(({ kind, shares, interval }) => [
        forecast && { label: messages[kind] },
        ...STANCES.map((stance) => {
          const range = interval
            ? ` (${format.range(interval.low[stance], interval.high[stance])})`
            : '';
          const value = format.percent(shares[stance], 1) + range;
          return { color: STANCE_COLORS[stance], label: messages.stances[stance], value };
        }),
      ]);
      const buildCountRow = (label: string, value = 0) =>
        value > 0 && { label, value: format.number(value) };
      const rows = [
        ...shareRows,
        bucket &&
          (buildCountRow(messages.posts, countBucketPosts(bucket)) || { label: messages.noPosts }),
        buildCountRow(messages.sampleSize, bucket?.sampleSize),
        buildCountRow(messages.statuses.pending, bucket?.pending),
        bucket?.unfinished && { label: messages.unfinished },
        ...findMarkersInBucket(point, markers).map(({ label }) => ({ label: `▼ ${label}` })),
      ];
      const title = `${format.bucket(point, every)} (${formatOffset(point.offset)})`;
      return renderTooltipHtml(
        title,
        rows.filter((row) => !!row),
      );
    },
    [messages, format, every, markers],
  );
}

const GRID_MARGINS = { left: 44, right: 16 };
const OFFSET_STRIDES = [1, 2, 5, 10, 20, 50, 100, 200];
const NO_MARKERS: ChartMarker[] = [];

function createTickFormatter(points: TrendPoint[], every: string, format: Formatter) {
  const spanMs = Date.parse(points.at(-1)?.t ?? '') - Date.parse(points[0]?.t ?? '');
  const needsYear = spanMs > 300 * DAY_MS && !isSubDaily(every) && every !== '1mo';
  return (t: string) => (needsYear ? format.date(t) : format.tick(t, every));
}

/** Three share curves and their forecast, above the post volume. */
export function useTrendOption(
  points: TrendPoint[],
  every: string,
  { markers = NO_MARKERS, selected }: { markers?: ChartMarker[]; selected?: number } = {},
): ChartOption {
  const messages = useMessages();
  const format = useFormatter();
  const palette = usePalette();
  const formatTooltip = useTooltip(every, markers);
  return useMemo(() => {
    const formatTick = createTickFormatter(points, every, format);
    const buckets = { type: 'category' as const, data: points.map(({ t }) => formatTick(t)) };
    const stride = OFFSET_STRIDES.find((stride) => points.length / stride <= 16) ?? 500;
    const offsets = {
      interval: (index: number) =>
        Boolean(points[index]?.forecast) || (points[index]?.offset ?? 1) % stride === 0,
      fontSize: 10,
    };
    return {
      legend: { data: STANCES.map((stance) => messages.stances[stance]) },
      tooltip: {
        trigger: 'axis',
        formatter: (items) =>
          formatTooltip(points[[items].flat()[0]?.dataIndex ?? 0] as TrendPoint),
      },
      axisPointer: { link: [{ xAxisIndex: [0, 1] }] },
      grid: [
        { ...GRID_MARGINS, top: 46, bottom: 116, outerBoundsMode: 'none' },
        { ...GRID_MARGINS, height: 46, bottom: 40, outerBoundsMode: 'none' },
      ],
      xAxis: [
        { ...buckets, axisLabel: { show: false } },
        {
          ...buckets,
          gridIndex: 1,
          axisLabel: { padding: [0, 10], margin: 24 },
        },
        {
          type: 'value',
          show: false,
          min: -0.5,
          max: points.length - 0.5,
          axisPointer: { show: false },
        },
        {
          type: 'category',
          data: points.map(({ offset }) => formatOffset(offset)),
          gridIndex: 1,
          position: 'bottom',
          axisLabel: offsets,
          axisPointer: { show: false },
        },
      ],
      yAxis: [
        {
          type: 'value',
          min: 0,
          max: ({ max }) => Math.min(1, Math.max(0.2, Math.ceil(max * 5) / 5)),
          axisLine: { show: false },
          axisLabel: { formatter: (share: number) => format.percent(share) },
        },
        {
          type: 'value',
          gridIndex: 1,
          name: messages.posts,
          nameGap: 7,
          nameTextStyle: { align: 'left', fontSize: 11 },
          splitNumber: 1,
          minInterval: 1,
          splitLine: { show: false },
          axisLabel: { formatter: format.compact },
        },
      ],
      series: [
        ...STANCES.flatMap((stance) =>
          buildStanceSeries(points, stance, messages.stances[stance], palette),
        ),
        ...buildVolumeSeries(points, palette),
        buildOverlaySeries({
          points,
          markers,
          selected,
          palette,
          forecastLabel: messages.forecast,
        }),
      ],
    };
  }, [points, every, markers, selected, messages, format, palette, formatTooltip]);
}
