/** Fills an empty data directory with synthetic scored posts, directly in SQL. */

import { STANCE_SCORE, STANCES } from '../../common/stances.ts';
import { DAY_MS } from '../../common/time.ts';
import { markCopies } from '../../server/corpus/operations/membership.ts';
import { ENGAGEMENT, hashAuthor } from '../../server/corpus/posts/expressions.ts';
import { normalizeSearchText } from '../../server/corpus/text/search-text.ts';
import { loadSampleTopics, type SampleTopic } from '../../server/ingestion/sample/generate.ts';
import { getStorePath, prepareDataDirectory } from '../../server/platform/data-directory.ts';
import { type Sql, sql, toSqlJson, toSqlTable } from '../../server/platform/database/sql.ts';
import { openStore, type Store } from '../../server/platform/database/store.ts';
import { locateModel } from '../../workers/jobs/stance/locate.ts';

export const SEEDED_DAYS = 90;
export const SEEDED_SOURCES = [1, 2, 3, 4];
/** The first topic holds every post, which is the worst case. The others hold a subset. */
const SEEDED_TOPICS = [
  { id: 1, timeZone: 'Asia/Shanghai', oneIn: 1 },
  { id: 2, timeZone: 'America/New_York', oneIn: 10 },
  { id: 3, timeZone: 'UTC', oneIn: 50 },
];

const POSTS_PER_TRANSACTION = 245_760;
const SENTENCES_PER_STANCE = 70;

/** A deterministic number in 0..1, from the post's id and `purpose`. */
const hashToUnit = (purpose: string) => sql`(hash(hash(id) >> 1, ${purpose}) % 1000000 / 1000000)`;
const hashToInteger = (limit: number, purpose: string) =>
  sql`floor(${hashToUnit(purpose)} * ${limit})::INT`;

/** Opinion drifts, and jumps once. */
function buildStanceExpression(posts: number): Sql {
  const age = sql`(id / ${posts})`;
  const against = sql`0.3 + 0.08 * sin(20 * ${age}) + 0.15 * (${age} > 0.8)::INT`;
  return sql`CASE WHEN ${hashToUnit('stance')} < ${against} THEN -1
                  WHEN ${hashToUnit('stance')} < ${against} + 0.22 THEN 0 ELSE 1 END`;
}

function buildSentenceTable(samples: SampleTopic[]): Sql {
  const rows = samples.flatMap((sample, language) =>
    STANCES.flatMap((stance) =>
      sample[stance].map((text, ordinal) => {
        const folded = normalizeSearchText(text);
        return { language, stance: STANCE_SCORE[stance], ordinal, text, folded };
      }),
    ),
  );
  const numbers = { language: 'INT', stance: 'INT', ordinal: 'INT' };
  return toSqlTable(rows, { ...numbers, text: 'VARCHAR', folded: 'VARCHAR' });
}

/** A text is two sentences and a tag, so only reposts are copies. Authors are skewed in volume. */
function buildPostsInsert(range: Sql, posts: number, end: number, sentences: Sql): Sql {
  const span = SEEDED_DAYS * DAY_MS;
  return sql`
    INSERT INTO posts BY NAME
    WITH sentences AS MATERIALIZED ${sentences},
    sampled AS (
      SELECT id, ${hashToInteger(2, 'language')} AS language, ${buildStanceExpression(posts)} AS stance,
        ${hashToInteger(SENTENCES_PER_STANCE, 'one')} AS one, ${hashToInteger(SENTENCES_PER_STANCE, 'two')} AS two,
        ${hashToUnit('repost')} < 0.1 AS is_repost,
        CASE WHEN is_repost THEN '' ELSE ' #' || hex(hash(id) % 65536)::VARCHAR END AS tag,
        floor(${hashToUnit('author')} ** 3 * ${Math.ceil(posts / 5)})::INT AS author_number,
        floor(1 / (${hashToUnit('reach')} + 0.00001))::BIGINT AS reach,
        ${end} - floor((1 - id / ${posts}) * ${span} + ${hashToUnit('delay')} * 3600000)::BIGINT AS posted_at
      FROM ${range} AS ids(id))
    SELECT id, hash(id) AS key, 'synthetic' AS platform, 'post' AS kind,
      (4900000000000000000 + id)::VARCHAR AS external_id,
      CASE WHEN id % 7 = 0 THEN hash(greatest(1, id - 1 - ${hashToInteger(500, 'parent')})) END AS parent_key,
      1 + author_number % ${SEEDED_SOURCES.length} AS source_id,
      a.text || ' ' || b.text || tag AS text, a.folded || ' ' || b.folded || lower(tag) AS folded,
      hash(a.text || ' ' || b.text || tag) AS words_hash, is_repost,
      left(md5(author_number::VARCHAR), 12) AS author, ${hashAuthor(sql`author`)} AS author_hash,
      posted_at, false AS date_only,
      ${end} - floor((1 - id / ${posts}) * ${span})::BIGINT AS collected_at,
      reach - 1 AS likes, reach // 7 AS reposts, reach // 4 AS comments,
      'Region ' || author_number % 30 AS region, author_number % 23 = 0 AS verified,
      hash(author_number) % 5000 AS followers
    FROM sampled
    JOIN sentences AS a ON a.language = sampled.language AND a.stance = sampled.stance AND a.ordinal = one
    JOIN sentences AS b ON b.language = sampled.language AND b.stance = sampled.stance AND b.ordinal = two
    ORDER BY id`;
}

function buildScoresInsert(topicId: number, condition: Sql, posts: number, model: string): Sql {
  const buildProbability = (score: number) =>
    sql`CASE WHEN model_stance = ${score} THEN confidence ELSE (1 - confidence) / 2 END`;
  return sql`
    INSERT INTO topic_posts BY NAME
    SELECT ${topicId} AS topic_id, id AS post_id, posted_at, date_only, collected_at, source_id,
      author, author_hash, is_repost, words_hash, ${ENGAGEMENT} AS engagement, 'scored' AS status,
      ${model} AS model, model_stance, ${buildProbability(1)} AS p_favor,
      ${buildProbability(0)} AS p_neutral, ${buildProbability(-1)} AS p_against
    FROM (SELECT *, ${buildStanceExpression(posts)} AS model_stance, 0.4 + 0.6 * ${hashToUnit('sure')} AS confidence
          FROM posts WHERE ${condition}) AS posts`;
}

async function addSourcesAndTopics(store: Store, samples: SampleTopic[], model: string) {
  for (const id of SEEDED_SOURCES) {
    await store.run(sql`
      INSERT INTO sources (name, kind, time_zone, created_at)
      VALUES (${`Synthetic ${id}`}, 'file', 'UTC', ${Date.now()})`);
    await store.run(sql`
      INSERT INTO imports (source_id, name, state, created_at)
      VALUES (${id}, 'synthetic', 'done', ${Date.now()})`);
  }
  for (const { id, timeZone } of SEEDED_TOPICS) {
    const { target } = samples[id % samples.length] as SampleTopic;
    await store.run(sql`
      INSERT INTO topics (name, target, time_zone, rule, model, created_at)
      VALUES (${`Topic ${id}`}, ${target}, ${timeZone}, ${toSqlJson({ kind: 'keywords', query: target })},
              ${model}, ${Date.now()})`);
  }
}

/** Writes `posts` posts over the last `SEEDED_DAYS`, and closes the store. */
export async function seedDataDirectory(dataDirectory: string, posts: number): Promise<void> {
  const [samples, model, end] = [await loadSampleTopics(), await locateModel(), Date.now()];
  await prepareDataDirectory(dataDirectory);
  const store = await openStore(getStorePath(dataDirectory));
  await addSourcesAndTopics(store, samples, model.id);
  for (let first = 1; first <= posts; first += POSTS_PER_TRANSACTION) {
    const range = sql`range(${first}, ${Math.min(first + POSTS_PER_TRANSACTION, posts + 1)})`;
    await store.write(async (tx) => {
      await tx.run(buildPostsInsert(range, posts, end, buildSentenceTable(samples)));
      await tx.run(sql`
        INSERT INTO origins (post_id, import_id, source_id)
        SELECT id, source_id, source_id FROM posts WHERE id >= ${first}`);
      for (const { id, oneIn } of SEEDED_TOPICS) {
        await tx.run(
          buildScoresInsert(id, sql`id >= ${first} AND id % ${oneIn} = 0`, posts, model.id),
        );
      }
      await markCopies(tx, sql`post_id >= ${first}`);
    });
  }
  await store.run(sql`SELECT max(nextval('post_ids')) FROM range(${posts})`);
  await store.close();
}
