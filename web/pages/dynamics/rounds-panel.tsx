import { CaretRightOutlined, PauseOutlined } from '@ant-design/icons';
import { Button, Slider } from 'antd';
import { useEffect, useMemo, useState } from 'react';
import { STANCE_COLORS, type Stance } from '../../../common/stances.ts';
import { Chart, type ChartOption, renderTooltipHtml } from '../../components/chart.tsx';
import { type Formatter, useFormatter } from '../../components/formatter.ts';
import { Panel } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';
import { classifyOpinion, formatOpinion, type Simulation } from './opinion.ts';

interface ChartMessages {
  round: string;
  authors: string;
  stances: Record<Stance, string>;
}

const getOpinionColor = (opinion: number) => STANCE_COLORS[classifyOpinion(opinion)];

/** Plots the trajectories up to `frame`, beside that frame's histogram on the same opinion axis. */
function buildRoundsChartOption(
  { rounds, lines, histograms }: Simulation,
  frame: number,
  messages: ChartMessages,
  format: Formatter,
): ChartOption {
  const counts = histograms[frame] ?? [];
  const getBinEdge = (bin: number) => -1 + (2 * bin) / counts.length;
  const axisNameStyle = { nameLocation: 'middle', nameGap: 26 } as const;
  const area = { top: 32, bottom: 44, outerBoundsMode: 'none' } as const;
  const bars = { type: 'bar', xAxisIndex: 1, yAxisIndex: 1, barGap: '-100%' } as const;
  return {
    grid: [
      { ...area, left: 52, right: '25%' },
      { ...area, left: '78%', right: 14 },
    ],
    tooltip: {},
    xAxis: [
      {
        ...axisNameStyle,
        name: messages.round,
        type: 'category',
        data: rounds,
        boundaryGap: false,
      },
      {
        ...axisNameStyle,
        name: messages.authors,
        gridIndex: 1,
        splitNumber: 2,
        splitLine: { show: false },
        minInterval: 1,
        axisLabel: { formatter: format.compact, showMinLabel: false },
      },
    ],
    yAxis: [
      {
        min: -1,
        max: 1,
        interval: 0.5,
        axisLabel: {
          formatter: (opinion: number) =>
            Number.isInteger(opinion)
              ? messages.stances[classifyOpinion(opinion)]
              : formatOpinion(opinion),
        },
      },
      { gridIndex: 1, type: 'category', data: counts.map((_, bin) => bin), show: false },
    ],
    series: [
      ...lines.map(({ positions }) => ({
        type: 'line' as const,
        data: positions.slice(0, frame + 1),
        silent: true,
        showSymbol: frame === 0,
        symbol: 'circle',
        color: getOpinionColor(positions[0] ?? 0),
        lineStyle: { width: 1.2, opacity: 0.55 },
      })),
      {
        ...bars,
        silent: true,
        data: histograms[0],
        itemStyle: { color: STANCE_COLORS.neutral, opacity: 0.3 },
      },
      {
        ...bars,
        data: counts.map((value, bin) => ({
          value,
          itemStyle: { color: getOpinionColor(getBinEdge(bin + 0.5)) },
        })),
        tooltip: {
          formatter: ({ dataIndex: bin }) =>
            renderTooltipHtml(
              `${formatOpinion(getBinEdge(bin))} … ${formatOpinion(getBinEdge(bin + 1))}`,
              [{ label: messages.authors, value: format.number(counts[bin] ?? 0) }],
            ),
        },
      },
    ],
  };
}

const PLAYBACK_DURATION_MS = 4000;
const MAX_FRAME_DURATION_MS = 500;

/** Plays once on mount, unless the user prefers reduced motion. */
function usePlayback(lastFrame: number) {
  const [isPlaying, setPlaying] = useState(() => !matchMedia('(prefers-reduced-motion)').matches);
  // Infinity selects the last frame, even after new data changes `lastFrame`.
  const [requestedFrame, setRequestedFrame] = useState(isPlaying ? 0 : Number.POSITIVE_INFINITY);
  const frame = Math.min(requestedFrame, lastFrame);

  useEffect(() => {
    if (!isPlaying) return;
    if (frame === lastFrame) {
      setPlaying(false);
      return setRequestedFrame(Number.POSITIVE_INFINITY);
    }
    const delayMs = Math.min(MAX_FRAME_DURATION_MS, PLAYBACK_DURATION_MS / lastFrame);
    const timer = setTimeout(() => setRequestedFrame(frame + 1), delayMs);
    return () => clearTimeout(timer);
  }, [isPlaying, frame, lastFrame]);

  return {
    frame,
    isPlaying,
    togglePlayback() {
      if (frame === lastFrame) setRequestedFrame(0);
      setPlaying(!isPlaying);
    },
    seekFrame(targetFrame: number) {
      setPlaying(false);
      setRequestedFrame(targetFrame);
    },
  };
}

export function RoundsPanel({ simulation }: { simulation: Simulation }) {
  const messages = useMessages();

  const format = useFormatter();
  const lastFrame = simulation.rounds.length - 1;
  const { frame, isPlaying, togglePlayback, seekFrame } = usePlayback(lastFrame);
  const option = useMemo(
    () => buildRoundsChartOption(simulation, frame, messages, format),
    [simulation, frame, messages, format],
  );
  const formatRound = (frameIndex: number) =>
    messages.atRound(format.number(simulation.rounds[frameIndex] ?? 0));
  return (
    <Panel title={messages.rounds} description={messages.roundsHint}>
      <Chart option={option} label={messages.chart} height={400} testId="rounds" />
      <div className="row playback">
        <Button
          icon={isPlaying ? <PauseOutlined aria-hidden /> : <CaretRightOutlined aria-hidden />}
          onClick={togglePlayback}
        >
          {isPlaying ? messages.pause : messages.play}
        </Button>
        <Slider
          max={lastFrame}
          value={frame}
          tooltip={{ open: false }}
          ariaLabelForHandle={messages.round}
          ariaValueTextFormatterForHandle={formatRound}
          onChange={seekFrame}
        />
        <span>{formatRound(frame)}</span>
      </div>
    </Panel>
  );
}
