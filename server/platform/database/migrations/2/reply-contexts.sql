-- The posts whose texts a reply is scored with. Each hash is that post's words_hash.
CREATE TABLE reply_contexts (
  post_id BIGINT NOT NULL,
  parent_id BIGINT NOT NULL,
  parent_hash UBIGINT NOT NULL,
  root_id BIGINT NOT NULL, -- the highest stored ancestor, which can be the parent
  root_hash UBIGINT NOT NULL,
  context_hash UBIGINT NOT NULL -- of both hashes
);

INSERT INTO reply_contexts
WITH RECURSIVE links AS MATERIALIZED (
  SELECT DISTINCT ON (reply.id) reply.id, parent.id AS parent_id, parent.words_hash AS parent_hash,
         reply.is_repost AND reply.words_hash = parent.words_hash AS is_copy
  FROM posts AS reply JOIN posts AS parent ON parent.key = reply.parent_key AND parent.id <> reply.id
  ORDER BY reply.id, parent.id
), contexts(post_id, parent_id, parent_hash, root_id, root_hash) AS (
  SELECT DISTINCT parent_id, NULL::BIGINT, NULL::UBIGINT, NULL::BIGINT, NULL::UBIGINT
  FROM links WHERE parent_id NOT IN (SELECT id FROM links)
  UNION ALL
  SELECT id, if(is_copy, above.parent_id, links.parent_id),
         if(is_copy, above.parent_hash, links.parent_hash),
         coalesce(root_id, if(is_copy, NULL, links.parent_id)),
         coalesce(root_hash, if(is_copy, NULL, links.parent_hash))
  FROM contexts AS above JOIN links ON links.parent_id = above.post_id
)
SELECT *, md5_number_lower(concat(root_hash, ' ', parent_hash)) FROM contexts
WHERE parent_id IS NOT NULL ORDER BY post_id;

ALTER TABLE topic_posts ADD COLUMN context_hash UBIGINT;
UPDATE topic_posts SET context_hash = reply_contexts.context_hash
FROM reply_contexts WHERE topic_posts.post_id = reply_contexts.post_id;
