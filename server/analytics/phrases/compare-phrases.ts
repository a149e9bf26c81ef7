import { z } from 'zod';
import { STANCES } from '../../../common/stances.ts';
import { buildTopicCondition, type Filter, filter } from '../../corpus/posts/filter.ts';
import { post, readPosts } from '../../corpus/posts/list-posts.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { instant } from '../../platform/http/schemas.ts';
import { resolvePeriodPosts } from '../trends/period.ts';
import { findDistinctivePhrases, type Phrase, phrase } from './distinctive-phrases.ts';
import { type SampledPost, samplePosts, sampling } from './sample-posts.ts';

const POSTS_PER_SIDE = 400;
const REPRESENTATIVE_COUNT = 3;
const SIDES = {
  favor: sql`tp.stance = 1`,
  neutral: sql`tp.stance = 0`,
  against: sql`tp.stance = -1`,
};

export const sidesQuery = filter.omit({ stance: true });

export const side = sampling.extend({
  stance: z.enum(STANCES),
  phrases: z.array(phrase),
  representatives: z.array(post),
});

/** Greedily selects confident posts that contain `phrases` not covered by earlier selections. */
function selectRepresentatives(posts: SampledPost[], phrases: Phrase[]): number[] {
  const selected: SampledPost[] = [];
  const scorePost = (post: SampledPost) => {
    const uncovered = phrases.filter(
      ({ phrase }) =>
        post.phrases.has(phrase) && !selected.some((other) => other.phrases.has(phrase)),
    );
    const coverage = uncovered.reduce((sum, { strength }) => sum + strength, 1);
    // A very short post is uninformative, and a long one contains many phrases by chance.
    const { size } = post.phrases;
    return (post.confidence ** 2 * coverage * Math.min(size, 12)) / Math.sqrt(size + 20);
  };
  while (selected.length < Math.min(REPRESENTATIVE_COUNT, posts.length)) {
    const scored = posts
      .filter((post) => !selected.includes(post))
      .map((post) => ({ post, score: scorePost(post) }));
    selected.push(scored.reduce((best, next) => (next.score > best.score ? next : best)).post);
  }
  return selected.map(({ id }) => id);
}

/** Returns each stance's distinctive phrases and representative posts. */
export async function getSides(db: Reader, topic: Topic, query: Filter) {
  const samples = await samplePosts(db, buildTopicCondition(topic, query), SIDES, POSTS_PER_SIDE);
  const sides = STANCES.map((stance) => {
    const { total, sampled, posts } = samples[stance];
    const others = STANCES.filter((other) => other !== stance).map((other) => samples[other]);
    const phrases = findDistinctivePhrases(samples[stance], others);
    return { stance, total, sampled, phrases, ids: selectRepresentatives(posts, phrases) };
  });
  const keys = sides.flatMap(({ ids }) => ids.map((id) => ({ id, topicId: topic.id })));
  const posts = await readPosts(db, keys);
  return sides.map(({ ids, ...side }) => ({
    ...side,
    representatives: posts.filter(({ id }) => ids.includes(id)),
  }));
}

const POSTS_PER_PERIOD = 600;

const sampledPeriod = sampling.extend({ t: instant, end: instant });

/** Null when the range is unbounded and contains no post. */
export const rising = z
  .object({ before: sampledPeriod, now: sampledPeriod, phrases: z.array(phrase) })
  .nullable();

/** Returns the phrases that are more frequent in a period than in the preceding period. */
export async function getRisingPhrases(db: Reader, topic: Topic, filter: Filter) {
  const period = await resolvePeriodPosts(db, topic, filter);
  if (!period) return null;
  const groups = {
    before: sql`tp.posted_at < ${period.from}`,
    now: sql`tp.posted_at >= ${period.from}`,
  };
  const { before, now } = await samplePosts(db, period.posts, groups, POSTS_PER_PERIOD);
  return {
    before: { t: period.before, end: period.from, total: before.total, sampled: before.sampled },
    now: { t: period.from, end: period.to, total: now.total, sampled: now.sampled },
    phrases: findDistinctivePhrases(now, [before]),
  };
}
