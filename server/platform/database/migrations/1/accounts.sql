CREATE SEQUENCE user_ids;
CREATE TABLE users (
  id INTEGER NOT NULL DEFAULT nextval('user_ids'),
  name VARCHAR NOT NULL,
  role VARCHAR NOT NULL,
  password_hash VARCHAR NOT NULL,
  created_at BIGINT NOT NULL
);

-- Sign-in sessions and API tokens. Only the hash of a secret is kept.
CREATE SEQUENCE credential_ids;
CREATE TABLE credentials (
  id INTEGER NOT NULL DEFAULT nextval('credential_ids'),
  user_id INTEGER NOT NULL,
  kind VARCHAR NOT NULL,
  name VARCHAR,
  secret_hash VARCHAR NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT
);

CREATE SEQUENCE audit_ids;
CREATE TABLE audit (
  id BIGINT NOT NULL DEFAULT nextval('audit_ids'),
  happened_at BIGINT NOT NULL,
  actor VARCHAR NOT NULL,
  action VARCHAR NOT NULL,
  detail JSON NOT NULL
);
