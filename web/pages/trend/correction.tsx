import { Link, useSearchParams } from 'react-router';
import { MIN_HISTORY } from '../../../common/forecast.ts';
import { mapStances, type PerStance } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { UnsampledNote } from '../../components/analysis/share-summary.tsx';
import { useApi } from '../../components/api.ts';
import { LinkButton } from '../../components/controls.tsx';
import { useBuildLink, useUpdateSearchParams } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { defineMessages } from '../../components/messages.ts';
import type { CorrectedEstimate, Trend, TrendView } from './points.ts';

const useCorrectionMessages = defineMessages({
  en: {
    corrected: (labels: string, accuracy: string) =>
      `Shares are corrected for the model’s errors, from ${labels} random labels (the model is right on ${accuracy}).`,
    forecast: 'The forecast is moved by the latest correction.',
    uncorrected: 'Shares are the model’s, not corrected for its errors.',
    filtered: 'The correction holds only for plain counts of posts.',
    showModel: 'Show uncorrected',
    showCorrected: 'Show corrected',
    sampleMore: 'Label more',
  },
  zh: {
    corrected: (labels, accuracy) =>
      `占比已根据 ${labels} 条随机标注校正模型误差（模型准确率 ${accuracy}）。`,
    forecast: '预测值已按最近的校正量平移。',
    uncorrected: '占比为模型结果，未校正其误差。',
    filtered: '校正仅适用于直接按帖子数统计。',
    showModel: '查看未校正的占比',
    showCorrected: '查看校正后的占比',
    sampleMore: '继续标注',
  },
});

type Corrected = ResponseBody<'GET /api/topics/:id/corrected'>;

function CorrectionNote({ corrected, isShown }: { corrected: Corrected; isShown: boolean }) {
  const messages = useCorrectionMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const updateSearchParams = useUpdateSearchParams();
  const { basis, labels, accuracy } = corrected;
  if (basis === 'filtered') return <p>{`${messages.uncorrected} ${messages.filtered}`}</p>;
  return (
    <p>
      {isShown
        ? messages.corrected(format.number(labels), format.percent(accuracy?.share ?? 0))
        : messages.uncorrected}{' '}
      {isShown && `${messages.forecast} `}
      {isShown && <UnsampledNote share={corrected.overall?.unsampled} />}
      <LinkButton onClick={() => updateSearchParams({ corrected: isShown ? 'false' : null })}>
        {isShown ? messages.showModel : messages.showCorrected}
      </LinkButton>
      {' · '}
      <Link to={buildLink('/review')}>{messages.sampleMore}</Link>
    </p>
  );
}

/** Returns the weighted mean correction of the last buckets, which the forecast continues. */
function computeForecastShift({ buckets }: Trend, corrected: Corrected): PerStance {
  const correctedShares = new Map(corrected.buckets.map(({ t, shares }) => [t, shares]));
  const latest = buckets.filter(({ offset, shares }) => offset < 0 && shares).slice(-MIN_HISTORY);
  const postCount = latest.reduce((sum, { sampleSize }) => sum + sampleSize, 0);
  return mapStances((stance) =>
    latest.reduce((shift, { t, shares, sampleSize }) => {
      const before = shares?.[stance] ?? 0;
      const after = correctedShares.get(t)?.[stance] ?? before;
      return shift + ((after - before) * sampleSize) / postCount;
    }, 0),
  );
}

export function useCorrectedEstimate({ topic, query, trend }: TrendView): CorrectedEstimate {
  const [search] = useSearchParams();
  const correctedQuery = useApi('GET /api/topics/:id/corrected', {
    params: { id: topic.id },
    query,
  });
  // Placeholder data belongs to the previous filters, whose buckets differ.
  const corrected = correctedQuery.isPlaceholderData ? undefined : correctedQuery.data;
  if (!corrected || corrected.basis === 'unchecked') return { buckets: [] };
  const isShown = corrected.buckets.length > 0 && search.get('corrected') !== 'false';
  return {
    note: <CorrectionNote corrected={corrected} isShown={isShown} />,
    buckets: isShown ? corrected.buckets : [],
    forecastShift: isShown ? computeForecastShift(trend, corrected) : undefined,
  };
}
