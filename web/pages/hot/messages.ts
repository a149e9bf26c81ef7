import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    title: 'Hot posts and authors',
    posts: 'Hot posts',
    authors: 'Hot authors',
    postsHint: 'Engagement = likes + 2 × comments + 3 × reposts.',
    authorsHint: "By the sum of their posts' engagement.",
    top: 'How many',
    tops: { 20: 'Top 20', 50: 'Top 50', 100: 'Top 100' } as Record<string, string>,
    engagement: (score: string) => `Engagement ${score}`,
    postCount: (count: string) => `Posts ${count}`,
    noCounts:
      'These posts came without likes, comments or reposts, so they cannot be ranked by them.',
    noPosts: 'No post matches',
    noAuthors: 'No post with a known author matches',
  },
  zh: {
    title: '热帖与热门用户',
    posts: '热帖',
    authors: '热门用户',
    postsHint: '互动分 = 点赞 + 2 × 评论 + 3 × 转发。',
    authorsHint: '按其帖子的互动分之和排序。',
    top: '显示数量',
    tops: { 20: '前 20', 50: '前 50', 100: '前 100' } as Record<string, string>,
    engagement: (score) => `互动分 ${score}`,
    postCount: (count) => `帖子 ${count}`,
    noCounts: '这些帖子没有点赞、评论或转发数，无法按互动排序。',
    noPosts: '没有符合条件的帖子',
    noAuthors: '没有符合条件且作者已知的帖子',
  },
});
