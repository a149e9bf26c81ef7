-- The model in use, and a later training that gave none.
CREATE TABLE audience_models (
  trained_at BIGINT NOT NULL,
  origin VARCHAR NOT NULL, -- the name of the file or source
  encoder VARCHAR NOT NULL,
  authors INTEGER NOT NULL,
  scores JSON NOT NULL,
  errors JSON NOT NULL,
  weights JSON -- null when no attribute beat the majority class
);

-- Read only as means over large groups, and left out of backups.
CREATE TABLE author_estimates (
  author VARCHAR NOT NULL,
  post_id BIGINT NOT NULL, -- their oldest post, so that the estimate is deleted with it
  posts INTEGER NOT NULL, -- how many were read
  level TINYINT NOT NULL,
  gender FLOAT[],
  age FLOAT[]
);
