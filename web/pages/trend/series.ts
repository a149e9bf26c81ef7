import type { BarSeriesOption, LineSeriesOption } from 'echarts';
import { STANCE_COLORS, type Stance } from '../../../common/stances.ts';
import type { Palette } from '../../components/palette.ts';
import { countBucketPosts, type ForecastPoint, isPartial, type TrendPoint } from './points.ts';
import type { ChartMarker } from './trend-charts.tsx';

/** With more buckets than this, only isolated points get a symbol. */
const MAX_SYMBOLS = 70;

/** The series of one stance share `name`, so the legend toggles them together. */
export function buildStanceSeries(
  points: TrendPoint[],
  stance: Stance,
  name: string,
  palette: Palette,
): LineSeriesOption[] {
  const color = STANCE_COLORS[stance];
  const line = { type: 'line', name, color, showAllSymbol: true, symbol: 'circle' } as const;
  const shares = points.map(({ bucket }) => bucket?.shares?.[stance] ?? null);
  const partial = points.map(({ bucket }) => bucket && isPartial(bucket));
  const completeShares = shares.map((share, index) => (partial[index] ? null : share));
  const isIsolated = (index: number) =>
    (completeShares[index - 1] ?? completeShares[index + 1] ?? null) === null;
  const isNearPartial = (index: number) =>
    partial[index - 1] || partial[index] || partial[index + 1];

  // The forecast line starts at the last historical bucket.
  const hasForecast = points.some(({ forecast }) => forecast);
  const mapForecast = (value: (forecast: ForecastPoint) => number, startValue?: number) =>
    points.map(({ forecast, offset }, index) => {
      if (forecast) return value(forecast);
      const share = hasForecast && offset === -1 ? (shares[index] ?? null) : null;
      return share === null ? null : (startValue ?? share);
    });
  const band = { ...line, stack: stance, symbol: 'none', lineStyle: { width: 0 }, silent: true };

  return [
    {
      ...line,
      z: 4,
      lineStyle: { width: 2 },
      data: completeShares.map((value, index) => ({
        value,
        symbolSize: points.length <= MAX_SYMBOLS || isIsolated(index) ? 5 : 0,
      })),
    },
    {
      ...line,
      lineStyle: { color, width: 1.5, opacity: 0.35 },
      itemStyle: { color: palette.surface, borderColor: color, borderWidth: 1.5 },
      data: shares.map((value, index) => ({
        value: isNearPartial(index) ? value : null,
        symbolSize: partial[index] ? 6 : 0,
      })),
    },
    { ...band, data: mapForecast(({ low }) => low[stance]) },
    {
      ...band,
      areaStyle: { opacity: 0.16 },
      data: mapForecast(({ low, high }) => high[stance] - low[stance], 0),
    },
    {
      ...line,
      z: 5,
      symbol: 'diamond',
      lineStyle: { width: 2, type: [4, 3] },
      data: mapForecast((forecast) => forecast[stance]).map((value, index) => ({
        value,
        symbolSize: points[index]?.forecast ? 10 : 0,
      })),
    },
  ];
}

/** Post volume in the lower grid. Pending posts are stacked on top as an outline. */
export function buildVolumeSeries(points: TrendPoint[], palette: Palette): BarSeriesOption[] {
  const bar = {
    type: 'bar',
    stack: 'posts',
    xAxisIndex: 1,
    yAxisIndex: 1,
    barMaxWidth: 28,
  } as const;
  return [
    {
      ...bar,
      color: palette.muted,
      data: points.map(({ bucket }) => ({
        value: bucket ? countBucketPosts(bucket) - bucket.pending : null,
        itemStyle: { opacity: bucket?.unfinished ? 0.18 : 0.4 },
      })),
    },
    {
      ...bar,
      itemStyle: { color: 'transparent', borderColor: palette.muted, borderType: 'dotted' },
      data: points.map(({ bucket }) => bucket?.pending || null),
    },
  ];
}

export const findMarkersInBucket = (
  { t, end }: TrendPoint,
  markers: ChartMarker[],
): ChartMarker[] =>
  markers.filter(({ at }) => Date.parse(t) <= Date.parse(at) && Date.parse(at) < Date.parse(end));

interface OverlayOptions {
  points: TrendPoint[];
  markers: ChartMarker[];
  selected?: number;
  forecastLabel: string;
  palette: Palette;
}

/** The forecast's background, the selection and the markers, on a hidden bucket-index axis. */
export function buildOverlaySeries(options: OverlayOptions): LineSeriesOption {
  const { points, markers, selected, forecastLabel, palette } = options;
  const first = points.findIndex(({ forecast }) => forecast);
  const last = points.findLastIndex(({ forecast }) => forecast);
  const createArea = (from: number, to: number, style: object): [object, object] => [
    { xAxis: from - 0.5, ...style },
    { xAxis: to + 0.5 },
  ];
  const areas = [
    first >= 0 && createArea(first, last, { itemStyle: { color: palette.muted, opacity: 0.08 } }),
    selected !== undefined &&
      createArea(selected, selected, { itemStyle: { color: palette.accent, opacity: 0.12 } }),
  ];
  const start = {
    xAxis: first - 0.5,
    lineStyle: { color: palette.muted, type: 'dashed' as const },
    label: { formatter: forecastLabel, color: palette.muted, fontSize: 11 },
  };
  const markedIndices = points.flatMap((point, index) =>
    findMarkersInBucket(point, markers).length ? [index] : [],
  );
  return {
    type: 'line',
    xAxisIndex: 2,
    silent: true,
    markArea: { silent: true, data: areas.filter((area) => area !== false) },
    markLine: {
      silent: true,
      symbol: 'none',
      data: [
        ...(first >= 0 ? [start] : []),
        ...markedIndices.map((xAxis) => ({
          xAxis,
          lineStyle: { color: palette.danger, type: 'dotted' as const },
          label: { formatter: '▼', color: palette.danger, fontSize: 10, distance: -4 },
        })),
      ],
    },
  };
}
