import { mapStances, type PerStance, sumStanceCounts } from '../../../common/stances.ts';
import { computeWilsonInterval } from '../../../workers/algorithms/math/wilson.ts';
import { buildTopicCondition, type Filter } from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { joinSql, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { type AudienceQuery, FACTS, type Facet, type Share } from './schema.ts';

const MAX_NAMED_GROUPS = 12;
/** A smaller region or platform group is merged into `other`, as it could identify a person. */
const MIN_NAMED_GROUP_SIZE = 5;

/** Band names by lower bound. */
const BANDS = {
  followers: { 0: '0-99', 100: '100-999', 1000: '1k-10k', 10000: '10k-100k', 100000: '100k+' },
  activity: { 1: '1', 2: '2-4', 5: '5-19', 20: '20+' },
};

type Group = PerStance & { fact: (typeof FACTS)[number] | 'all'; name: string };

/** The authors of this many posts give shares to within about 1 percentage point. */
const MAX_SAMPLED_POSTS = 50_000;

/**
 * Selects the authors of the posts that match `filter`, or a random 1 in `oneIn` of them in a large
 * topic. An author's `side` is the stance of more than half of their posts, or else neutral.
 */
export async function selectAuthorsBySide(db: Reader, topic: Topic, filter: Filter) {
  const condition = buildTopicCondition(topic, filter);
  const scoredPosts = sql`topic_posts AS tp WHERE ${condition} AND stance IS NOT NULL`;
  const { posts, postsWithoutAuthor } = await db.one<{
    posts: number;
    postsWithoutAuthor: number;
  }>(sql`
    SELECT count(author) AS posts, count(*) - count(author) AS postsWithoutAuthor
    FROM ${scoredPosts}`);
  const oneIn = Math.ceil((posts || 1) / MAX_SAMPLED_POSTS);
  const isSampled = sql`author IS NOT NULL AND hash(author) % ${oneIn}::UBIGINT = 0`;
  const authors = sql`(
    SELECT author, count(*) AS posts, max(post_id) AS last_post,
           CASE WHEN 2 * count_if(stance = 1) > count(*) THEN 'favor'
                WHEN 2 * count_if(stance = -1) > count(*) THEN 'against' ELSE 'neutral' END AS side
    FROM ${scoredPosts} AND ${isSampled} GROUP BY author)`;
  return { authors, isSampled, oneIn, postsWithoutAuthor };
}

function buildBandExpression(value: Sql, bands: Record<number, string>): Sql {
  const cases = Object.entries(bands).map(
    ([from, name]) => sql`WHEN ${value} >= ${+from} THEN ${name}`,
  );
  return sql`CASE ${joinSql(cases.reverse(), ' ')} END`;
}

function sumGroups(groups: PerStance[]): PerStance {
  return mapStances((side) => groups.reduce((sum, group) => sum + group[side], 0));
}

function orderGroups(fact: Group['fact'], groups: Group[]): Group[] {
  if (fact === 'followers' || fact === 'activity') {
    return Object.values(BANDS[fact]).flatMap((band) => groups.filter(({ name }) => name === band));
  }
  const sorted = groups.toSorted(
    (a, b) => sumStanceCounts(b) - sumStanceCounts(a) || a.name.localeCompare(b.name),
  );
  if (fact === 'verified') return sorted;
  const named = sorted.filter(
    (group, index) => index < MAX_NAMED_GROUPS && sumStanceCounts(group) >= MIN_NAMED_GROUP_SIZE,
  );
  const rest = sorted.slice(named.length);
  return rest.length ? [...named, { fact, name: 'other', ...sumGroups(rest) }] : named;
}

const computeShare = (count: number, total: number): Share => ({
  share: count / total,
  ...computeWilsonInterval(count / total, total),
});

function buildFacet(name: Facet['name'], groups: Group[]): Facet {
  const sides = sumGroups(groups);
  return {
    name,
    sides,
    groups: groups.map((group) => ({
      name: group.name,
      authors: sumStanceCounts(group),
      ofSide: mapStances((side) => (sides[side] ? computeShare(group[side], sides[side]) : null)),
      stance: mapStances((side) => computeShare(group[side], sumStanceCounts(group))),
    })),
  };
}

/** Returns each side's composition, from the metadata of each author's last post. */
export async function getAudience(db: Reader, topic: Topic, query: AudienceQuery) {
  const { authors, oneIn, postsWithoutAuthor } = await selectAuthorsBySide(db, topic, query);
  const groups = await db.all<Group>(sql`
    WITH combinations AS MATERIALIZED (
      SELECT side, count(*) AS authors, 'all' AS "all", region, platform,
             verified::VARCHAR AS verified,
             ${buildBandExpression(sql`posts.followers`, BANDS.followers)} AS followers,
             ${buildBandExpression(sql`author_sides.posts`, BANDS.activity)} AS activity
      FROM ${authors} AS author_sides JOIN posts ON posts.id = last_post GROUP BY ALL)
    SELECT fact, name, sum(if(side = 'favor', authors, 0)) AS favor,
           sum(if(side = 'neutral', authors, 0)) AS neutral,
           sum(if(side = 'against', authors, 0)) AS against
    FROM combinations
    UNPIVOT (name FOR fact IN ("all", region, platform, verified, followers, activity))
    GROUP BY fact, name`);
  const getGroups = (fact: Group['fact']) => groups.filter((group) => group.fact === fact);
  const facets = FACTS.map((fact) => buildFacet(fact, orderGroups(fact, getGroups(fact))));
  return {
    sides: sumGroups(getGroups('all')),
    oneIn,
    postsWithoutAuthor,
    // A facet with a single group offers no comparison.
    facets: facets.filter((facet) => facet.groups.length > 1),
  };
}
