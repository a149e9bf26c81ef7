import type { z } from 'zod';
import {
  type ListedPost,
  ORDERS,
  type order,
  POST_COLUMNS,
} from '../../corpus/posts/list-posts.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Store } from '../../platform/database/store.ts';
import type { Table } from '../../platform/tables/table.ts';

/** The maximum number of posts that are sorted, and so held in memory, at once. */
const MAX_POSTS_PER_QUERY = 50_000;

const COLUMNS = {
  id: { zh: '帖子ID' },
  topic: { zh: '话题' },
  text: { zh: '内容', kind: 'post' },
  stance: { zh: '立场', kind: 'stance' },
  postedAt: { zh: '发布时间', kind: 'time' },
  dateOnly: { zh: '仅有日期' },
  author: { zh: '作者' },
  authorName: { zh: '作者昵称' },
  likes: { zh: '点赞数' },
  reposts: { zh: '转发数' },
  comments: { zh: '评论数' },
  engagement: { zh: '互动分' },
  isRepost: { zh: '是否转发' },
  pFavor: { zh: '支持概率' },
  pNeutral: { zh: '中立概率' },
  pAgainst: { zh: '反对概率' },
  decidedBy: { zh: '判定方' },
  status: { zh: '评分状态' },
  model: { zh: '模型' },
  source: { zh: '来源' },
  platform: { zh: '平台' },
  collectedAt: { zh: '采集时间', kind: 'time' },
  url: { zh: '链接', kind: 'post' },
} as const;

/** Uses `sortOrder` up to `MAX_POSTS_PER_QUERY` posts. Larger results stream in id order. */
export async function* streamPosts(
  store: Store,
  condition: Sql,
  sortOrder: z.output<typeof order>,
): AsyncGenerator<ListedPost[]> {
  const partitions = await store.all<{ low: number; high: number; posts: number }>(sql`
    SELECT min(post_id) AS low, max(post_id) AS high, count(*) AS posts
    FROM topic_posts AS tp WHERE ${condition}
    GROUP BY post_id // ${MAX_POSTS_PER_QUERY / 2} ORDER BY low`);
  const streamPartition = (inPartition: Sql, orderBy: Sql) =>
    store.stream<ListedPost>(sql`
      SELECT ${POST_COLUMNS} FROM topic_posts AS tp JOIN posts ON posts.id = tp.post_id
      WHERE (${condition}) AND ${inPartition} ORDER BY ${orderBy}`);
  if (partitions.reduce((sum, { posts }) => sum + posts, 0) <= MAX_POSTS_PER_QUERY) {
    return yield* streamPartition(sql`true`, ORDERS[sortOrder]);
  }
  for (const { low, high } of partitions) {
    const inPartition = sql`tp.post_id BETWEEN ${low} AND ${high}`;
    yield* streamPartition(inPartition, sql`tp.post_id, tp.topic_id`);
  }
}

/** Returns the time zone that all `topics` share, or else UTC. */
export function getCommonTimeZone(topics: { timeZone: string }[]): string {
  const [zone = 'UTC', other] = new Set(topics.map((topic) => topic.timeZone));
  return other ? 'UTC' : zone;
}

export async function createPostsTable(
  store: Store,
  topics: Topic[],
  batches: AsyncIterable<ListedPost[]> | ListedPost[][],
): Promise<Omit<Table<Record<keyof typeof COLUMNS, unknown>>, 'name'>> {
  const sources = await store.all<{ id: number; name: string }>(sql`SELECT id, name FROM sources`);
  const sourceNames = new Map(sources.map(({ id, name }) => [id, name]));
  const topicNames = new Map(topics.map(({ id, name }) => [id, name]));
  async function* streamRows() {
    for await (const posts of batches) {
      yield posts.map((post) =>
        Object.assign(post as Omit<ListedPost, 'id'>, {
          id: post.externalId,
          topic: topicNames.get(post.topicId),
          source: sourceNames.get(post.sourceId),
          pFavor: post.probabilities?.favor,
          pNeutral: post.probabilities?.neutral,
          pAgainst: post.probabilities?.against,
        }),
      );
    }
  }
  return { columns: COLUMNS, rows: streamRows(), timeZone: getCommonTimeZone(topics) };
}
