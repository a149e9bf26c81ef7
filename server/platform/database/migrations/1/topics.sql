CREATE SEQUENCE topic_ids;
CREATE TABLE topics (
  id INTEGER NOT NULL DEFAULT nextval('topic_ids'),
  name VARCHAR NOT NULL,
  target VARCHAR NOT NULL,
  time_zone VARCHAR NOT NULL,
  rule JSON NOT NULL,
  state VARCHAR NOT NULL DEFAULT 'active', -- active, paused or archived
  model VARCHAR NOT NULL, -- the one model that scores this topic
  revision INTEGER NOT NULL DEFAULT 1, -- rises at each rescoring; older results are dropped
  created_at BIGINT NOT NULL
);

-- A topic's posts and their scores. It repeats what charts filter by, so they need no join.
CREATE TABLE topic_posts (
  topic_id INTEGER NOT NULL,
  post_id BIGINT NOT NULL,
  posted_at BIGINT NOT NULL,
  date_only BOOLEAN NOT NULL,
  collected_at BIGINT NOT NULL,
  source_id INTEGER NOT NULL,
  author VARCHAR USING COMPRESSION uncompressed,
  author_hash UBIGINT,
  is_repost BOOLEAN NOT NULL,
  words_hash UBIGINT NOT NULL,
  has_copies BOOLEAN NOT NULL DEFAULT false, -- another post of the topic has, or had, these words
  engagement BIGINT NOT NULL,
  status ENUM ('pending', 'scored', 'empty', 'unreadable', 'failed') NOT NULL,
  failure VARCHAR,
  model VARCHAR,
  p_favor FLOAT,
  p_neutral FLOAT,
  p_against FLOAT,
  -- Stances are 1, 0 and -1. An analyst's label wins over the topic's adapter, and that over the model.
  model_stance TINYINT,
  adapted_stance TINYINT,
  label_stance TINYINT,
  stance TINYINT GENERATED ALWAYS AS (coalesce(label_stance, adapted_stance, model_stance))
);
