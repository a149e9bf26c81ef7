import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    periods: { '1d': '24 hours', '7d': '7 days', '30d': '30 days' },
    hint: "Each period ends with the topic's newest post, and is compared with the period before.",
    alerts: (count: number) => (count === 1 ? '1 open alert' : `${count} open alerts`),
    paused: 'Paused',
    scored: (count: string) => `Scored posts: ${count}`,
    before: (count: string) => `${count} before`,
    pending: (count: string) => `${count} waiting`,
    all: (count: string) => `${count} in all`,
    changeAnalysis: 'Why it moved',
    sparkline: 'Favor and against shares, and volume, over both periods',
    noPosts: 'No post matches this topic yet.',
    none: 'Every topic is archived',
    noneHint: 'An admin can restore one, or create another, under Topics.',
  },
  zh: {
    periods: { '1d': '24 小时', '7d': '7 天', '30d': '30 天' },
    hint: '每个时段截至该话题的最新帖子，并与上一时段对比。',
    alerts: (count) => `${count} 条未处理预警`,
    paused: '已暂停',
    scored: (count) => `已评分 ${count} 条`,
    before: (count) => `上期 ${count} 条`,
    pending: (count) => `待评分 ${count} 条`,
    all: (count) => `共 ${count} 条`,
    changeAnalysis: '变化原因',
    sparkline: '两个时段内的支持、反对占比与帖子量',
    noPosts: '还没有帖子匹配该话题。',
    none: '所有话题均已归档',
    noneHint: '管理员可在“话题”中恢复或新建话题。',
  },
});
