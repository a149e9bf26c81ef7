import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    timeline: 'Shares over time',
    timelineHint: 'Click the chart to explain another bucket, or set the dates above.',
    largestChanges: 'Largest moves:',
    noChanges: 'No step between two buckets is larger than sampling explains.',
    comparedWith: (period: string) => `Compared with ${period}`,
    sampleSize: (now: string, before: string) => `Sample size: ${now} now, ${before} before.`,
    pending: (posts: string) => `Still to be scored: ${posts}.`,
    sides: 'What sets each side apart',
    sidesHint: "The share of a side's posts that use each phrase, and that of the other two sides.",
    posts: (count: string) => `Posts: ${count}`,
    representatives: 'Representative posts',
  },
  zh: {
    timeline: '占比走势',
    timelineHint: '点击图表可查看其他时间段，也可在上方设置日期。',
    largestChanges: '最大变动：',
    noChanges: '相邻时间段之间的变动均在抽样误差之内。',
    comparedWith: (period) => `对比 ${period}`,
    sampleSize: (now, before) => `本期样本量 ${now}，上期 ${before}。`,
    pending: (posts) => `还有 ${posts} 条帖子等待评分。`,
    sides: '各方的特征短语',
    sidesHint: '本方使用该短语的帖子占比，对比另外两方。',
    posts: (count) => `${count} 条帖子`,
    representatives: '代表性帖子',
  },
});
