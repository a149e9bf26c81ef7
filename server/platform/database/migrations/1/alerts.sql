CREATE SEQUENCE alert_rule_ids;
CREATE TABLE alert_rules (
  id INTEGER NOT NULL DEFAULT nextval('alert_rule_ids'),
  topic_id INTEGER NOT NULL,
  condition JSON NOT NULL,
  enabled BOOLEAN NOT NULL DEFAULT true,
  status VARCHAR, -- what the last check saw; null before the first
  every VARCHAR, -- the window that it used
  checked_until BIGINT -- the end of the last window that was judged
);

-- One row for each episode, however long its condition holds.
CREATE SEQUENCE alert_ids;
CREATE TABLE alerts (
  id INTEGER NOT NULL DEFAULT nextval('alert_ids'),
  topic_id INTEGER NOT NULL,
  rule_id INTEGER NOT NULL,
  source_id INTEGER, -- the source that fell silent
  finding JSON NOT NULL,
  started_at BIGINT NOT NULL,
  seen_at BIGINT NOT NULL, -- when the condition last held
  ended_at BIGINT
);

CREATE SEQUENCE channel_ids;
CREATE TABLE channels (
  id INTEGER NOT NULL DEFAULT nextval('channel_ids'),
  settings JSON NOT NULL,
  destination JSON NOT NULL, -- holds secrets
  next_brief_at BIGINT
);

-- The outbox. A message is written with its alert, so a restart neither loses nor repeats it.
CREATE SEQUENCE delivery_ids;
CREATE TABLE deliveries (
  id INTEGER NOT NULL DEFAULT nextval('delivery_ids'),
  channel_id INTEGER NOT NULL,
  letter JSON NOT NULL,
  state VARCHAR NOT NULL DEFAULT 'pending', -- pending, sent or failed
  attempts INTEGER NOT NULL DEFAULT 0,
  failure JSON,
  created_at BIGINT NOT NULL,
  due_at BIGINT NOT NULL
);
