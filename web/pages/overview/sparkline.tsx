import { type PerStance, STANCE_COLORS, sumStanceCounts } from '../../../common/stances.ts';
import { useMessages } from './messages.ts';

const HEIGHT = 64;
const LINES_HEIGHT = 46;
/** The share of a smaller bucket is too noisy to draw. */
const MIN_POSTS_PER_POINT = 5;

/** Draws share lines above volume bars. The second half, which the figures cover, is shaded. */
export function Sparkline({ buckets }: { buckets: { counts: PerStance }[] }) {
  const volumes = buckets.map(({ counts }) => sumStanceCounts(counts));
  const maxVolume = Math.max(1, ...volumes);
  const isDrawn = (index: number) => (volumes[index] ?? 0) >= MIN_POSTS_PER_POINT;
  const buildLinePath = (stance: keyof PerStance) =>
    buckets.map(({ counts }, index) => {
      if (!isDrawn(index)) return '';
      const y = 2 + (LINES_HEIGHT - 4) * (1 - counts[stance] / (volumes[index] as number));
      // The zero-length segment `h0` draws an isolated bucket as a dot.
      return `${isDrawn(index - 1) ? 'L' : 'M'}${index + 0.5} ${y}h0`;
    });
  const bars = volumes.map(
    (volume, index) =>
      `M${index + 0.1} ${HEIGHT}h.8v${((LINES_HEIGHT - HEIGHT) * volume) / maxVolume}h-.8z`,
  );
  const middle = buckets.length / 2;
  return (
    <svg
      role="img"
      viewBox={`0 0 ${buckets.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      width="100%"
      height={HEIGHT}
    >
      <title>{useMessages().sparkline}</title>
      <rect x={middle} width={middle} height={HEIGHT} fill="var(--fill)" />
      <path d={bars.join('')} fill={STANCE_COLORS.neutral} opacity={0.45} />
      {(['favor', 'against'] as const).map((stance) => (
        <path
          key={stance}
          d={buildLinePath(stance).join('')}
          fill="none"
          stroke={STANCE_COLORS[stance]}
          strokeWidth={2}
          strokeLinecap="round"
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      ))}
    </svg>
  );
}
