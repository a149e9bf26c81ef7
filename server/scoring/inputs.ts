import { selectContext } from '../../workers/jobs/stance/contract.ts';
import type { ScoreKey } from '../corpus/operations/scores.ts';
import { createIdSet } from '../corpus/posts/id-set.ts';
import { type Sql, sql } from '../platform/database/sql.ts';
import type { Reader } from '../platform/database/transaction.ts';

export interface ScoringInput extends ScoreKey {
  postId: number;
  text: string;
  context?: string[];
}

/** `ids` and `textHashes` are those of the root and the parent. */
type ReplyContext = { hash: string; ids: number[]; textHashes: string[] };

/** Loads the distinct inputs of `rows`, newest first. `rows` selects `post_id` and `posted_at`. */
export async function loadScoringInputs(db: Reader, rows: Sql): Promise<ScoringInput[]> {
  const keys = await db.all<{ postId: number; reply: ReplyContext | null }>(sql`
    SELECT post_id AS postId, CASE WHEN context_hash IS NOT NULL THEN {
      hash: context_hash::VARCHAR, ids: [root_id, parent_id],
      textHashes: [root_hash, parent_hash]::VARCHAR[]} END AS reply
    FROM (${rows}) LEFT JOIN reply_contexts USING (post_id) ORDER BY posted_at DESC`);
  const ids = keys.flatMap(({ postId, reply }) => (reply ? [postId, ...reply.ids] : postId));
  const posts = await db.all<{ id: number; hash: string; text: string }>(sql`
    SELECT id, words_hash::VARCHAR AS hash, coalesce(words, text) AS text
    FROM posts WHERE ${createIdSet(ids)(sql`id`)}`);
  const postById = new Map(posts.map((post) => [post.id, post]));
  const inputByKey = new Map<string, ScoringInput>();
  for (const { postId, reply } of keys) {
    const post = postById.get(postId);
    const ancestors = reply?.ids.map((id) => postById.get(id));
    // A post that was edited or deleted between the two reads is left for the next fetch.
    if (!post?.text || reply?.textHashes.some((hash, index) => hash !== ancestors?.[index]?.hash))
      continue;
    const context = ancestors && selectContext(ancestors.map((ancestor) => ancestor?.text ?? ''));
    const input = {
      postId,
      textHash: post.hash,
      contextHash: reply?.hash,
      text: post.text,
      context,
    };
    inputByKey.getOrInsert(formatScoreKey(input), input);
  }
  return [...inputByKey.values()];
}

export const formatScoreKey = ({ textHash, contextHash }: ScoreKey) =>
  contextHash ? `${textHash} ${contextHash}` : textHash;
