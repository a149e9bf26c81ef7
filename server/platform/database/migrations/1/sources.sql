-- How a source that is not a file is read, and how far.
CREATE TABLE live_sources (
  source_id INTEGER NOT NULL,
  connection JSON NOT NULL, -- holds no secret
  login JSON, -- never leaves the server, but for the address in connection
  paused BOOLEAN NOT NULL DEFAULT false,
  revision INTEGER NOT NULL DEFAULT 1, -- rises at each change; an older reader's batch is refused
  cursor JSON, -- written in the same transaction as the posts that it follows
  last_post_at BIGINT
);

-- Hashes of the documents, list entries and files that a source has read, so that reading them
-- again stores nothing.
CREATE TABLE seen_entries (source_id INTEGER NOT NULL, key UBIGINT NOT NULL, digest UBIGINT NOT NULL);
