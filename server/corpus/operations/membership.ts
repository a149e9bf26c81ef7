/** Keeps `topic_posts` consistent with the posts and the topics' rules. */

import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { ENGAGEMENT } from '../posts/expressions.ts';
import { listTopics } from '../topics/get-topics.ts';
import { buildRuleCondition } from '../topics/rule.ts';
import type { Rule, Topic } from '../topics/schema.ts';
import { selectWithReplies, updateReplyContexts } from './reply-contexts.ts';
import { CLEAR_SCORE } from './scores.ts';

const INITIAL_STATUS = sql`CASE WHEN posts.words = '' THEN 'empty' ELSE 'pending' END`;

/** The ids of the posts that match `rule`, and of their replies. */
export function selectMemberIds(rule: Rule): Sql {
  return sql`SELECT id FROM (${selectWithReplies(buildRuleCondition(rule))})`;
}

/** Flags the rows whose text equals that of a row that meets `condition`. Only these are grouped. */
export async function markCopies(tx: Transaction, condition: Sql): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET has_copies = true
    FROM (SELECT topic_id, words_hash FROM topic_posts
          SEMI JOIN (FROM topic_posts WHERE ${condition}) USING (topic_id, words_hash)
          GROUP BY ALL HAVING count(*) > 1) AS copied
    WHERE NOT has_copies AND topic_posts.topic_id = copied.topic_id
      AND topic_posts.words_hash = copied.words_hash`);
}

const stageMatchingPostIds = (tx: Transaction, ids: Sql) =>
  tx.run(sql`CREATE OR REPLACE TEMP TABLE matching_ids AS ${ids}`);

async function insertStagedMembers(tx: Transaction, topic: Topic): Promise<void> {
  await tx.run(sql`
    INSERT INTO topic_posts (topic_id, post_id, posted_at, date_only, collected_at, source_id,
                             author, author_hash, is_repost, words_hash, context_hash, engagement, status)
    SELECT ${topic.id}, id, posted_at, date_only, collected_at, source_id,
           author, author_hash, is_repost, words_hash, context_hash, ${ENGAGEMENT}, ${INITIAL_STATUS}
    FROM posts LEFT JOIN (FROM reply_contexts WHERE post_id IN (FROM matching_ids)) ON post_id = id
    WHERE id IN (FROM matching_ids EXCEPT SELECT post_id FROM topic_posts WHERE topic_id = ${topic.id}
                        AND post_id >= (SELECT min(id) FROM matching_ids))`);
  await markCopies(tx, sql`topic_id = ${topic.id} AND post_id IN (FROM matching_ids)`);
}

/** Adds the posts that meet `condition` (on `posts`), and their replies, to matching topics. */
export async function assignPostsToTopics(tx: Transaction, condition: Sql): Promise<void> {
  // Threads are traced through all posts once. Each topic then reads only the small `links`.
  await updateReplyContexts(tx, condition);
  for (const topic of await listTopics(tx, sql`state <> 'archived'`)) {
    const members = sql`
      WITH RECURSIVE members AS (
        (SELECT id FROM posts WHERE (${condition}) AND ${buildRuleCondition(topic.rule)}
         UNION
         SELECT id FROM links
         WHERE parent_id IN (SELECT post_id FROM topic_posts WHERE topic_id = ${topic.id}))
        UNION
        SELECT links.id FROM members JOIN links ON parent_id = members.id
      ) FROM members`;
    await stageMatchingPostIds(tx, members);
    if (await tx.first(sql`FROM matching_ids LIMIT 1`)) await insertStagedMembers(tx, topic);
  }
}

/** Makes the topic's membership match its rule. Posts that remain keep their scores. */
export async function rebuildTopicMembership(tx: Transaction, topic: Topic): Promise<void> {
  await stageMatchingPostIds(tx, selectMemberIds(topic.rule));
  await tx.run(sql`
    DELETE FROM topic_posts WHERE topic_id = ${topic.id} AND post_id NOT IN (FROM matching_ids)`);
  await insertStagedMembers(tx, topic);
}

const selectPosts = (condition: Sql) => sql`(FROM posts WHERE ${condition}) AS posts`;

/** Clears the scores of the posts that meet `condition` and whose scoring text has changed. */
export async function invalidateChangedScores(tx: Transaction, condition: Sql): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET words_hash = posts.words_hash, status = ${INITIAL_STATUS}, ${CLEAR_SCORE}
    FROM ${selectPosts(condition)}
    WHERE post_id = posts.id AND topic_posts.words_hash <> posts.words_hash`);
  await markCopies(tx, sql`post_id IN (SELECT id FROM ${selectPosts(condition)})`);
}

/** Copies the engagement and source of the posts that meet `condition` to `topic_posts`. */
export async function syncPostDetails(tx: Transaction, condition: Sql): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET engagement = ${ENGAGEMENT}, source_id = posts.source_id
    FROM ${selectPosts(condition)} WHERE post_id = posts.id
      AND (engagement <> ${ENGAGEMENT} OR topic_posts.source_id <> posts.source_id)`);
}
