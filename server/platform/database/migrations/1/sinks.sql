-- A MongoDB collection that is sent a topic's scored posts or its trend table.
CREATE SEQUENCE sink_ids;
CREATE TABLE sinks (
  id INTEGER NOT NULL DEFAULT nextval('sink_ids'),
  topic_id INTEGER NOT NULL,
  settings JSON NOT NULL, -- holds no secret
  login JSON,
  paused BOOLEAN NOT NULL DEFAULT false,
  revision INTEGER NOT NULL DEFAULT 1, -- rises at each change; an older sender's batch is refused
  finished_at BIGINT -- when a sink that sends once had sent everything
);

-- What each sink's collection holds. A row outlives its post, which is how a deletion is noticed.
CREATE TABLE sent_documents (
  sink_id INTEGER NOT NULL,
  topic_id INTEGER NOT NULL,
  document VARCHAR NOT NULL, -- its _id
  digest UBIGINT -- null while it is not known what arrived
);
