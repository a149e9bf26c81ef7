import { LeftOutlined, RightOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { Fragment, useMemo } from 'react';
import { STANCE_COLORS, STANCES, type Stance } from '../../../common/stances.ts';
import { Chart, type ChartOption } from '../../components/chart.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, Panel } from '../../components/layout.tsx';
import { useCommonMessages } from '../../components/messages.ts';
import { usePalette } from '../../components/palette.ts';
import { StanceDot } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';
import { formatOffset, getShareEstimates, isPartial, type TrendPoint } from './points.ts';

const INTERVAL_LEVELS = { forecast: 80, actual: 95 };

/** The pie chart as a table. Its buttons select a stance, like the slices. */
function ShareTable({ point, stance: selectedStance, onSelectStance }: BucketSelection) {
  const messages = useMessages();
  const format = useFormatter();
  const { bucket, forecast } = point;
  const estimates = getShareEstimates(point);
  const counts = forecast ? undefined : bucket?.counts;
  const actualHeading =
    bucket && isPartial(bucket) ? messages.partial : forecast ? messages.actual : messages.share;
  return (
    <table className="metrics-table share-table" data-testid="shares">
      <thead>
        <tr className="muted small">
          <th scope="col">{messages.stance}</th>
          {estimates.map(({ kind }) => (
            <Fragment key={kind}>
              <th scope="col">{kind === 'forecast' ? messages.forecast : actualHeading}</th>
              <th scope="col">{messages.interval(INTERVAL_LEVELS[kind])}</th>
            </Fragment>
          ))}
          {counts && <th scope="col">{messages.posts}</th>}
        </tr>
      </thead>
      <tbody>
        {STANCES.map((stance) => (
          <tr key={stance}>
            <th scope="row">
              <button
                type="button"
                aria-pressed={stance === selectedStance}
                onClick={() => onSelectStance(stance)}
              >
                <StanceDot stance={stance} /> {messages.stances[stance]}
              </button>
            </th>
            {estimates.map(({ kind, shares, interval }) => (
              <Fragment key={kind}>
                <td data-testid={`${kind}-${stance}`}>
                  <b>{format.percent(shares[stance], 1)}</b>
                </td>
                <td className="muted small">
                  {interval && format.range(interval.low[stance], interval.high[stance])}
                </td>
              </Fragment>
            ))}
            {counts && <td data-testid={`count-${stance}`}>{format.number(counts[stance])}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export interface BucketSelection {
  point: TrendPoint;
  /** The selected slice, which filters the posts. */
  stance: Stance | undefined;
  onSelectStance(stance?: Stance): void;
}

interface Props extends BucketSelection {
  every: string;
  onPrevious?(): void;
  onNext?(): void;
}

const RING_RADII = [
  ['44%', '66%'],
  ['22%', '40%'],
];

function usePieOption(point: TrendPoint, selectedStance: Stance | undefined): ChartOption {
  const messages = useCommonMessages();
  const format = useFormatter();
  const palette = usePalette();
  return useMemo(
    () => ({
      series: getShareEstimates(point).map(({ kind, shares }, ring) => ({
        type: 'pie',
        radius: RING_RADII[ring],
        label: { show: ring === 0, color: palette.text, opacity: 1, fontSize: 12, lineHeight: 15 },
        labelLine: { length: 8, length2: 8 },
        minShowLabelAngle: 4,
        data: STANCES.map((stance) => ({
          name: `${messages.stances[stance]}\n${format.percent(shares[stance])}`,
          value: shares[stance],
          itemStyle: {
            color: STANCE_COLORS[stance],
            opacity:
              selectedStance && selectedStance !== stance ? 0.3 : kind === 'forecast' ? 0.7 : 1,
            borderColor: palette.surface,
            borderWidth: 2,
            borderRadius: 4,
          },
        })),
      })),
    }),
    [point, selectedStance, messages, format, palette],
  );
}

/** The pie chart and share table of the selected bucket. */
export function BucketPie({ every, onPrevious, onNext, ...selection }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const { point, stance, onSelectStance } = selection;
  const { bucket, forecast } = point;
  const option = usePieOption(point, stance);
  const ringCount = getShareEstimates(point).length;
  const title = format.bucket(point, every);
  const tags = [
    formatOffset(point.offset),
    forecast && messages.forecast,
    bucket?.unfinished && messages.unfinished,
    bucket?.pending && messages.notFullyScored,
  ].filter((tag) => typeof tag === 'string');
  const counts = Object.entries({
    [messages.sampleSize]: bucket?.sampleSize,
    [messages.statuses.pending]: bucket?.pending,
    [messages.unscorable]: bucket?.unjudged,
  }).flatMap(([label, count]) => (count ? [`${label} ${format.number(count)}`] : []));

  return (
    <Panel
      data-testid="bucket"
      data-offset={point.offset}
      title={title}
      description={
        <span className="row">
          {tags.map((tag) => (
            <span key={tag} className="tag">
              {tag}
            </span>
          ))}
        </span>
      }
      actions={
        <>
          <Button
            size="small"
            icon={<LeftOutlined />}
            aria-label={messages.previous}
            disabled={!onPrevious}
            onClick={onPrevious}
          />
          <Button
            size="small"
            icon={<RightOutlined />}
            aria-label={messages.next}
            disabled={!onNext}
            onClick={onNext}
          />
        </>
      }
    >
      {ringCount === 0 ? (
        <EmptyState title={messages.noShares} />
      ) : (
        <>
          <Chart
            testId="pie"
            label={messages.pie(title)}
            height={210}
            option={option}
            onClick={({ dataIndex }) => onSelectStance(STANCES[dataIndex])}
          />
          <ShareTable {...selection} />
        </>
      )}
      <p className="muted small">
        {ringCount === 2 && messages.rings} {counts.join(' · ')}
      </p>
    </Panel>
  );
}
