import { z } from 'zod';
import { CONFIDENCE } from '../../corpus/posts/filter.ts';
import { createIdSet } from '../../corpus/posts/id-set.ts';
import { joinSql, type Sql, sql, toRawSql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { extractPhrases } from './extract-phrases.ts';

/** The prefix of each post that is read: about 420 English or 140 Chinese characters. */
const MAX_TEXT_BYTES = 420;

/** The number of posts in a group, and the number of distinct texts sampled from them. */
export const sampling = z.object({ total: z.number(), sampled: z.number() });

export interface SampledPost {
  id: number;
  /** 1 for a post that an analyst has labelled. */
  confidence: number;
  phrases: Set<string>;
}

export interface Sample extends z.output<typeof sampling> {
  posts: SampledPost[];
  /** The number of `posts` that contain each phrase. */
  frequencies: Map<string, number>;
}

/** A group draws this multiple of its `size`, because copies of one text are dropped afterwards. */
const OVERSAMPLING_FACTOR = 4;
const HASH_RANGE = 2 ** 30;

/** The draw is deterministic. Copies of one text count once, so a campaign cannot dominate it. */
async function drawSample(db: Reader, condition: Sql, groups: [string, Sql][], size: number) {
  const rows = sql`FROM topic_posts AS tp WHERE (${condition})`;
  const counts = groups.map(
    ([name, inGroup]) => sql`count(*) FILTER (${inGroup}) AS ${toRawSql(name)}`,
  );
  const totals = await db.one<Record<string, number>>(sql`SELECT ${joinSql(counts)} ${rows}`);
  // A group takes the posts whose hash is below a threshold, which is much faster than sorting.
  const postHash = sql`(hash(post_id) >> 34)::INT`;
  const getThreshold = (name: string) =>
    Math.ceil(HASH_RANGE * Math.min(1, (OVERSAMPLING_FACTOR * size) / (totals[name] as number)));
  const cases = groups.map(
    ([name, inGroup]) => sql`WHEN ${inGroup} AND ${postHash} < ${getThreshold(name)} THEN ${name}`,
  );
  const drawn = await db.all<{ name: string; id: number; confidence: number }>(sql`
    SELECT name, min(post_id) AS id, max(confidence) AS confidence FROM (
      SELECT CASE ${joinSql(cases, ' ')} END AS name, post_id, words_hash,
        CASE WHEN label_stance IS NULL THEN coalesce(${CONFIDENCE}, 0) ELSE 1 END AS confidence
      ${rows} AND ${postHash} < ${Math.max(...Object.keys(totals).map(getThreshold))})
    WHERE name IS NOT NULL GROUP BY name, words_hash
    QUALIFY row_number() OVER (PARTITION BY name ORDER BY hash(words_hash)) <= ${size}
    ORDER BY id`);
  return { totals, drawn };
}

async function readPhrases(db: Reader, posts: { id: number }[]): Promise<Map<number, Set<string>>> {
  const rows = await db.all<{ id: number; text: string }>(sql`
    SELECT id, left(coalesce(words, text), ${MAX_TEXT_BYTES}) AS text
    FROM posts WHERE ${createIdSet(posts.map(({ id }) => id))(sql`id`)}`);
  const truncateText = (text: string) => Buffer.from(text).toString('utf8', 0, MAX_TEXT_BYTES);
  return new Map(rows.map(({ id, text }) => [id, extractPhrases(truncateText(text))]));
}

/** Samples up to `size` posts per group. `condition` and `groups` are on `topic_posts AS tp`. */
export async function samplePosts<Group extends string>(
  db: Reader,
  condition: Sql,
  groups: Record<Group, Sql>,
  size: number,
): Promise<Record<Group, Sample>> {
  const { totals, drawn } = await drawSample(db, condition, Object.entries(groups), size);
  const phrasesById = await readPhrases(db, drawn);
  const samples: Record<string, Sample> = {};
  for (const [group, total] of Object.entries(totals)) {
    const posts = drawn
      .filter(({ name }) => name === group)
      .map((post) => ({ ...post, phrases: phrasesById.get(post.id) ?? new Set<string>() }));
    const frequencies = new Map<string, number>();
    for (const { phrases } of posts) {
      for (const phrase of phrases) frequencies.set(phrase, (frequencies.get(phrase) ?? 0) + 1);
    }
    samples[group] = { total, sampled: posts.length, posts, frequencies };
  }
  return samples;
}
