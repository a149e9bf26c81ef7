import { PHRASE_MESSAGES } from '../../../common/messages.ts';
import { defineMessages } from '../messages.ts';

export const useAnalysisMessages = defineMessages({
  en: {
    ...PHRASE_MESSAGES.en,
    points: (change: string) => `${change} pts`,
    notSignificant: 'within sampling error',
    interval: (range: string) => `95% interval ${range}`,
    unchecked:
      "Shares are the model's unchecked estimate, with analysts' corrections of single posts. Intervals allow for sampling, not for the model's errors. The trend page shows shares corrected by a labelled sample.",
    legend: 'Beneath each share is its 95% interval; ≈ marks a change within sampling error.',
    noPosts: 'No scored post in this period',
    rising: 'Rising phrases',
    risingHint: 'The share of posts that use each, before and now.',
    noRising: 'No phrase rose by more than chance.',
    versus: (own: string, other: string) => `${own} vs ${other}`,
    unsampled: (share: string) =>
      `${share} of these posts came after the sample was drawn, so their intervals are wider.`,
  },
  zh: {
    ...PHRASE_MESSAGES.zh,
    points: (change) => `${change} 个百分点`,
    notSignificant: '在抽样误差之内',
    interval: (range) => `95% 区间 ${range}`,
    unchecked:
      '占比为模型未经核验的估计，已计入分析员对单条帖子的更正。区间只反映抽样误差，不含模型误差。经抽样标注校正的占比见趋势页。',
    legend: '占比下方为 95% 区间；≈ 表示变化在抽样误差之内。',
    noPosts: '该时段没有已评分的帖子',
    rising: '上升短语',
    risingHint: '使用该短语的帖子占比，从上期到本期。',
    noRising: '没有短语的上升超出随机波动。',
    versus: (own, other) => `${own} 比 ${other}`,
    unsampled: (share) => `其中 ${share} 的帖子在抽样之后才加入，因此区间更宽。`,
  },
});
