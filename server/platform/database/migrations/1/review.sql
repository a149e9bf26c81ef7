-- A label belongs to the target's wording. Of a post's two kinds, the later one is its stance.
CREATE TABLE labels (
  topic_id INTEGER NOT NULL,
  post_id BIGINT NOT NULL,
  target VARCHAR NOT NULL,
  kind VARCHAR NOT NULL, -- sample (drawn at random, labelled blind) or correction (chosen)
  stance TINYINT NOT NULL,
  labelled_at BIGINT NOT NULL,
  labelled_by VARCHAR NOT NULL
);

-- The random sample. A cohort is the posts that arrived between two draws.
CREATE TABLE sample_posts (
  topic_id INTEGER NOT NULL,
  post_id BIGINT NOT NULL,
  target VARCHAR NOT NULL,
  place INTEGER NOT NULL, -- in the order of labelling
  cohort BIGINT NOT NULL, -- the id of the cohort's last post
  drawn_from BIGINT NOT NULL -- how many posts the cohort had at the draw
);

CREATE TABLE adapters (
  topic_id INTEGER NOT NULL,
  basis VARCHAR NOT NULL, -- a hash of the labels and scores that it was trained on
  revision INTEGER NOT NULL, -- the topic's
  verdict JSON NOT NULL,
  weights JSON, -- null when it was not adopted
  applied_through BIGINT NOT NULL, -- later posts may still carry an earlier adapter's stance
  trained_at BIGINT NOT NULL
);
