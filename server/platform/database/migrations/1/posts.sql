-- Times are milliseconds since 1970, here and in every table. Large tables have no index:
-- scans are fast, and an index would have to fit in memory. The strings that pages scan are
-- not compressed, which makes a search twice as fast.

CREATE SEQUENCE source_ids;
CREATE TABLE sources (
  id INTEGER NOT NULL DEFAULT nextval('source_ids'),
  name VARCHAR NOT NULL,
  kind VARCHAR NOT NULL, -- file, sample, mongodb, redis, folder or http
  time_zone VARCHAR, -- for times that name none
  mapping JSON, -- which column holds what, where that is not recognised
  keep_names BOOLEAN NOT NULL DEFAULT false, -- keep public display names and post links
  created_at BIGINT NOT NULL
);

CREATE SEQUENCE post_ids;
CREATE TABLE posts (
  id BIGINT NOT NULL DEFAULT nextval('post_ids'), -- ours, rising
  key UHUGEINT NOT NULL, -- the hash of platform, kind and external_id: the post's identity
  fingerprint UHUGEINT, -- its identity instead, where the id holds only within one source
  platform VARCHAR NOT NULL,
  kind VARCHAR NOT NULL,
  external_id VARCHAR NOT NULL,
  parent_key UHUGEINT, -- the post that this one replies to or reposts
  source_id INTEGER NOT NULL, -- the first source that brought it
  text VARCHAR NOT NULL USING COMPRESSION uncompressed, -- as written
  -- fold() of the text and what it reposts, which topics and searches match
  folded VARCHAR NOT NULL USING COMPRESSION uncompressed,
  words VARCHAR, -- what is judged, where that differs from text; '' when there is nothing
  words_hash UBIGINT NOT NULL, -- equal for copies of one text
  is_repost BOOLEAN NOT NULL,
  author VARCHAR USING COMPRESSION uncompressed, -- a pseudonym; null when unknown
  author_hash UBIGINT, -- the same as a number, which is twice as fast to match and group by
  author_name VARCHAR, -- only where the source keeps names
  url VARCHAR, -- likewise
  posted_at BIGINT NOT NULL,
  date_only BOOLEAN NOT NULL,
  collected_at BIGINT NOT NULL,
  counted_at BIGINT, -- when it was last collected with other counts or text
  likes BIGINT,
  reposts BIGINT,
  comments BIGINT,
  region VARCHAR,
  verified BOOLEAN,
  followers BIGINT,
  declared_gender VARCHAR, -- female or male; only ever used to train
  columns JSON -- the record's other short, impersonal values, by heading
);

-- Which import of which source brought each post. A post can have several.
CREATE TABLE origins (
  post_id BIGINT NOT NULL,
  import_id INTEGER NOT NULL,
  source_id INTEGER NOT NULL,
  is_shared BOOLEAN NOT NULL DEFAULT false -- an earlier import had brought it
);

-- Their posts stay out when a source is read again.
CREATE TABLE erased_authors (author VARCHAR NOT NULL);
