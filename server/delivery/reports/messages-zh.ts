import { FILTER_LABELS, PHRASE_MESSAGES } from '../../../common/messages.ts';
import type { ENGLISH } from './messages-en.ts';

export const CHINESE: typeof ENGLISH = {
  title: (topic) => `${topic}：舆情报告`,
  subtitle: (target, dates) => `对“${target}”的立场，${dates}`,
  generated: (time, zone) => `由风向标生成于 ${time}。时区：${zone}。`,
  synthetic: '该话题含有合成的示例帖子，不代表真实舆情。',
  sections: {
    summary: '摘要',
    shares: '立场占比',
    trend: '趋势',
    forecast: '预测',
    dynamics: '观点演化',
    sides: '各方的特征短语',
    rising: '上升短语',
    hot: '热帖',
    method: '方法说明',
  },

  noShares: '该时段还没有已判定立场的帖子。',
  leads: (stance, share, range, posts) =>
    `在 ${posts} 条已判定立场的帖子中，${stance}占比最高，为 ${share}（95% 区间 ${range}）。`,
  tied: (first, second, posts) =>
    `在 ${posts} 条已判定立场的帖子中，${first}与${second}相近，难分高下。`,
  delta: (stance, isIncrease, points) =>
    `${stance}占比${isIncrease ? '上升' : '下降'} ${points} 个百分点`,
  changed: (delta, now, before) => `${now}与${before}相比，${delta}。`,
  unchanged: (now, before) => `${now}与${before}相比，各方占比的变化均在抽样误差之内。`,
  largestChange: (delta, period) => `最明显的变动出现在${period}：${delta}。`,
  risingPhrases: (phrases) => `上升短语：${phrases.map((phrase) => `“${phrase}”`).join('')}。`,
  forecast: (stance, share, range, period) =>
    `预计${period}的${stance}占比为 ${share}（80% 区间 ${range}）。`,
  unchecked: '以上占比为模型未经核验的估计。区间只反映抽样误差，不含模型误差。',
  corrected: (labels) =>
    `摘要首条的占比已用 ${labels} 条随机抽样的标注校正模型误差。趋势、变化和预测未经校正。`,

  stance: '立场',
  posts: '帖子数',
  share: '模型占比',
  correctedShare: '校正后占比',
  interval: '95% 区间',
  sampleSize: (size) => `样本量：${size}。`,
  chart: '折线为占比，色带为 95% 区间，灰色柱为帖子量。',
  chartForecast: '圆圈为预测值及其 80% 区间。',
  period: '时段',
  forecastHint: '各方占比及其 80% 区间。',
  provisional: '部分帖子尚未评分，预测还会变动。',
  backtest: (origins, error, baselineError) =>
    `在本话题 ${origins} 个历史时点上回测，平均误差为 ${error} 个百分点；直接沿用上一期数值的误差为 ${baselineError} 个百分点。`,
  noForecast: {
    timeout: '没有预测：工作进程未及时响应。',
    'no-data': '没有预测：预测起点之前的一段时间内没有已评分的帖子。',
    'too-little-history': '没有预测：历史数据太少。',
  },

  outcome: { consensus: '共识', polarization: '极化', fragmentation: '分裂' },
  simulated: (authors, epsilon, outcome, rounds) =>
    `观点取值为 −1 到 1。若 ${authors} 位作者各自不断靠向与自己相差 ${epsilon} 以内的观点的均值，${rounds} 轮后将稳定于“${outcome}”。这是模拟（Hegselmann–Krause 模型），不是预测。`,
  round: '轮次',
  fewAuthors: '已知作者太少，无法模拟。',

  ...PHRASE_MESSAGES.zh,
  phrase: '短语',
  thisSide: '本方',
  others: '其他',
  before: '上期',
  now: '本期',
  risingHint: (now, before) => `使用各短语的帖子占比，本期为${now}，上期为${before}。`,
  engagement: (score) => `互动分 ${score}`,
  hotHint: '互动分 = 点赞 + 2 × 评论 + 3 × 转发。',
  noEngagement: '这些帖子没有点赞、评论或转发数。',

  method: {
    target: '立场对象',
    rule: '收录范围',
    model: '模型',
    filters: '筛选条件',
    counting: '统计口径',
    stanceOrigin: '立场判定方',
    excluded: '未计入',
    sources: '各数据源的最新帖子',
    privacy: '个人信息',
  },
  keywords: (query) => `匹配“${query}”的帖子及其回复`,
  wholeSource: '一个数据源的全部帖子',
  column: (column, value) => `“${column}”为“${value}”的帖子及其回复`,
  none: '无',
  filters: FILTER_LABELS.zh,
  noReposts: '不含转发',
  countBy: {
    posts: '每条帖子计一次。',
    authors: '每位作者计一次。',
    engagement: '每条帖子的权重为 1 加其互动分。',
  },
  distinct: '相同内容只计一次。',
  scoringOutcome: {
    scored: '模型',
    adapter: '话题适配器',
    analyst: '分析员',
    pending: '尚未评分',
    empty: '无可判断内容',
    unreadable: '语言不支持',
    failed: '评分失败',
  },
  outsideChart: '已计入占比，但不在图中',
  pair: (name, value) => `${name}：${value}`,
  masked: '不显示作者，@提及已隐去。引用的原文仍可能被搜索到。',
  unmasked: '不显示作者，但 @提及保留原样。',
  caveat: '数据仅为已采集的帖子，不是任何人群的代表性样本。',
};
