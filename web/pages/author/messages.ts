import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    title: (name: string) => `Author ${name}`,
    audited: 'Views of a profile are written to the audit log. A pseudonym is not anonymity.',
    erase: 'Erase this author…',
    none: 'No author is chosen',
    noneHint: "Click an author's name beside any post.",
    stancesByTopic: 'Stance by topic',
    summary: (posts: string, engagement: string, average: string, span: string) =>
      `Posts: ${posts} · Engagement: ${engagement} (${average} a post) · ${span}`,
    tagHint: 'A tag is the stance of more than half of the scored posts.',
    postsIn: (topic: string) => `Posts in ${topic}`,
    activity: 'Activity over time',
    hours: 'Activity by hour',
    noHours: 'These posts have dates but no times.',
    typical: 'Typical words',
    typicalHint: (sampled: string) =>
      `The share of posts that use each, and that of other people's in the same topics. Distinct texts sampled: ${sampled}.`,
  },
  zh: {
    title: (name) => `作者 ${name}`,
    audited: '查看作者画像会记入审计日志。假名不等于匿名。',
    erase: '删除该作者的数据…',
    none: '尚未选择作者',
    noneHint: '请点击任意帖子旁的作者名。',
    stancesByTopic: '各话题立场',
    summary: (posts, engagement, average, span) =>
      `帖子 ${posts} 条 · 互动分 ${engagement}（平均每条 ${average}）· ${span}`,
    tagHint: '标签为超过半数已评分帖子所持的立场。',
    postsIn: (topic) => `“${topic}”中的帖子`,
    activity: '活跃趋势',
    hours: '活跃时段',
    noHours: '这些帖子只有日期，没有时间。',
    typical: '常用词',
    typicalHint: (sampled) =>
      `使用该词的帖子占比，对比同话题的其他人。基于固定抽取的 ${sampled} 条不重复文本。`,
  },
});
