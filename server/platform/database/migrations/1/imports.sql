-- One file, or all that a live source has brought.
CREATE SEQUENCE import_ids;
CREATE TABLE imports (
  id INTEGER NOT NULL DEFAULT nextval('import_ids'),
  source_id INTEGER NOT NULL,
  name VARCHAR NOT NULL,
  state VARCHAR NOT NULL, -- running, done, failed or live
  failure JSON,
  format VARCHAR,
  habits JSON NOT NULL DEFAULT '{}', -- what its rows have shown about their dates and ids
  new_rows BIGINT NOT NULL DEFAULT 0,
  duplicate_rows BIGINT NOT NULL DEFAULT 0,
  skipped_rows BIGINT NOT NULL DEFAULT 0,
  rejected_rows BIGINT NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL
);

CREATE TABLE rejected_rows (
  import_id INTEGER NOT NULL,
  source_id INTEGER NOT NULL,
  sheet VARCHAR,
  line BIGINT NOT NULL,
  reason JSON NOT NULL,
  record JSON, -- without what names its author
  raw VARCHAR, -- a row that could not be parsed, and so may name anyone: kept for days only
  author VARCHAR, -- the pseudonym and time, where known, for erasure and retention
  posted_at BIGINT,
  collected_at BIGINT NOT NULL
);

-- The columns that were last chosen for a file with these headings.
CREATE TABLE mappings (headings VARCHAR PRIMARY KEY, mapping JSON NOT NULL);
