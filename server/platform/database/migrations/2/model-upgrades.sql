-- A new model's result, held back until it has rescored the whole topic.
ALTER TABLE topic_posts ADD COLUMN staged_model VARCHAR;
ALTER TABLE topic_posts ADD COLUMN staged_favor FLOAT;
ALTER TABLE topic_posts ADD COLUMN staged_neutral FLOAT;
ALTER TABLE topic_posts ADD COLUMN staged_against FLOAT;
ALTER TABLE topic_posts ADD COLUMN staged_stance TINYINT; -- null if it gave no score
