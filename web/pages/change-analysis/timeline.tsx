import { Button } from 'antd';
import { useMemo } from 'react';
import { STANCE_COLORS, STANCES } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { formatShareChange } from '../../components/analysis/share-summary.tsx';
import { Chart, type ChartOption } from '../../components/chart.tsx';
import { toDateFilter, useUpdateSearchParams } from '../../components/filters.ts';
import { type Period, useFormatter } from '../../components/formatter.ts';
import { Panel } from '../../components/layout.tsx';
import { usePalette } from '../../components/palette.ts';
import { StanceDot } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';

interface Props {
  trend: ResponseBody<'GET /api/topics/:id/moves'>;
  selectedPeriod?: Period;
}

/** Charts the whole trend and highlights `selectedPeriod`. */
export function Timeline({ trend: { buckets, every, moves }, selectedPeriod }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const { accent } = usePalette();
  const updateSearchParams = useUpdateSearchParams();
  const selectPeriod = (period?: Period) => period && updateSearchParams(toDateFilter(period));

  const option = useMemo((): ChartOption => {
    const isSelected = ({ t, end }: Period) =>
      selectedPeriod && end > selectedPeriod.t && t < selectedPeriod.end;
    return {
      grid: { left: 40, right: 12, top: 32, bottom: 24 },
      legend: { data: STANCES.map((stance) => messages.stances[stance]) },
      tooltip: {
        trigger: 'axis',
        valueFormatter: (share) => (share == null ? '–' : format.percent(Number(share), 1)),
      },
      xAxis: {
        type: 'category',
        data: buckets.map((bucket) => format.bucket(bucket, every)),
        axisLabel: {
          formatter: (_, index) => format.tick(buckets[index]?.t ?? '0', every),
        },
      },
      yAxis: {
        type: 'value',
        min: 0,
        max: 1,
        interval: 0.25,
        axisLabel: { formatter: (share) => format.percent(share) },
      },
      series: [
        {
          type: 'bar',
          data: buckets.map((bucket) => (isSelected(bucket) ? 1 : null)),
          barWidth: '100%',
          itemStyle: { color: accent, opacity: 0.16 },
          tooltip: { show: false },
          silent: true,
        },
        ...STANCES.map((stance) => ({
          type: 'line' as const,
          name: messages.stances[stance],
          color: STANCE_COLORS[stance],
          symbolSize: 3,
          data: buckets.map(({ shares }) => shares?.[stance] ?? null),
        })),
      ],
    };
  }, [buckets, every, selectedPeriod, format, messages, accent]);

  return (
    <Panel className="stack" title={messages.timeline} description={messages.timelineHint}>
      <Chart
        option={option}
        label={messages.timeline}
        height={200}
        onGridClick={(index) => selectPeriod(buckets[index])}
      />
      <div className="row small">
        <span className="muted">{moves.length ? messages.largestChanges : messages.noChanges}</span>
        {moves.map((change) => {
          const isSelected = change.t === selectedPeriod?.t && change.end === selectedPeriod.end;
          return (
            <Button
              key={change.t}
              size="small"
              color={isSelected ? 'primary' : 'default'}
              variant="outlined"
              aria-pressed={isSelected}
              onClick={() => selectPeriod(change)}
            >
              <StanceDot stance={change.stance} />
              {format.period(change)} · {messages.stances[change.stance]}{' '}
              {formatShareChange(change.by)}
            </Button>
          );
        })}
      </div>
    </Panel>
  );
}
