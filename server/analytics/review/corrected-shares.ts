import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MIN_LABELS_TO_CORRECT } from '../../../common/limits.ts';
import { mapStances, type PerStance, STANCES } from '../../../common/stances.ts';
import type { SoftmaxModel } from '../../../workers/algorithms/classifiers/softmax.ts';
import { PROBABILITY_FLOOR } from '../../../workers/algorithms/correction/calibration.ts';
import {
  fitSample,
  type LabelResidual,
  type SampleFit,
} from '../../../workers/algorithms/correction/fit-sample.ts';
import {
  createShareEstimator,
  type Estimate,
  type Group,
  mergeGroups,
} from '../../../workers/algorithms/correction/share-estimator.ts';
import {
  computeMean,
  findMaxIndex,
  subtractVectors,
  sumValues,
  type Vector,
} from '../../../workers/algorithms/math/matrix.ts';
import { computeWilsonInterval } from '../../../workers/algorithms/math/wilson.ts';
import {
  listSampleLabels,
  type SampleLabel,
  selectForTarget,
} from '../../corpus/labels/scored-labels.ts';
import { buildTopicCondition } from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { joinConditions, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { computeBucketEdges, getBucketBounds } from '../trends/buckets.ts';
import { selectBucketedPosts } from '../trends/count-stances.ts';
import { buildTrendCondition, resolveTrendRange } from '../trends/get-trend.ts';
import type { TrendQuery } from '../trends/schema.ts';
import { buildCohortExpression } from './sample.ts';
import type { Corrected, CorrectedShares } from './schema.ts';

/**
 * Averages `applyCalibration` in SQL over the scored `rows` of each bucket and cohort. Using odds
 * relative to neutral saves one logarithm per row.
 */
export function getMeanPredictions(
  db: Reader,
  { rows, cohort, calibration }: { rows: Sql; cohort: Sql; calibration: SoftmaxModel },
): Promise<(Group & { bucket: number })[]> {
  const { weights, bias } = calibration;
  function buildOddsExpression(stance: number): Sql {
    const slopes = subtractVectors(weights[stance] as Vector, weights[1] as Vector);
    const [favorSlope = 0, , againstSlope = 0] = slopes.map((slope) => slope - computeMean(slopes));
    const intercept = (bias[stance] as number) - (bias[1] as number);
    return sql`exp(${intercept} + ${favorSlope} * log_favor + ${againstSlope} * log_against)`;
  }
  return db.all(sql`
    WITH logs AS (
      SELECT bucket, ${cohort} AS cohort,
             ln((p_favor + ${PROBABILITY_FLOOR}) / (p_neutral + ${PROBABILITY_FLOOR})) AS log_favor,
             ln((p_against + ${PROBABILITY_FLOOR}) / (p_neutral + ${PROBABILITY_FLOOR})) AS log_against
      FROM ${rows} AS tp WHERE status = 'scored'),
    odds AS (SELECT bucket, cohort, ${buildOddsExpression(0)} AS favor,
                    ${buildOddsExpression(2)} AS against FROM logs),
    scaled AS (SELECT *, 1 / (1 + favor + against) AS neutral FROM odds)
    SELECT bucket, cohort, count(*) AS posts,
           [avg(favor * neutral), avg(neutral), avg(against * neutral)] AS mean
    FROM scaled GROUP BY bucket, cohort`);
}

const fitCache = new LRUCache<string, SampleFit, SampleLabel[]>({
  max: 50,
  memoMethod: (_key, _old, { context }) => fitSample(context),
});

const toPerStance = (values: Vector): PerStance =>
  mapStances((stance) => values[STANCES.indexOf(stance)] as number);

const presentEstimate = ({ shares, low, high, unsampled }: Estimate): CorrectedShares => ({
  shares: toPerStance(shares),
  interval: { low: toPerStance(low), high: toPerStance(high) },
  unsampled,
});

const selectSingleBucket = (condition: Sql) =>
  sql`(SELECT tp.*, 0 AS bucket FROM topic_posts AS tp WHERE ${condition})`;

/** Estimates the shares of the posts that meet `condition`: overall, and per bucket of `edges`. */
async function estimateView(
  db: Reader,
  topic: Topic,
  sample: SampleLabel[],
  condition: Sql,
  edges?: number[],
) {
  const fit = fitCache.memo(hash('sha256', JSON.stringify(sample)), { context: sample });
  const { calibration } = fit;
  const cohort = await buildCohortExpression(db, topic);
  const rows = edges ? selectBucketedPosts(condition, edges) : selectSingleBucket(condition);
  const inRange =
    edges && sql`tp.posted_at >= ${edges[0] ?? 0} AND tp.posted_at < ${edges.at(-1) ?? 0}`;
  const outside = sql`tp.topic_id = ${topic.id} AND (${joinConditions(condition, inRange)}) IS NOT TRUE`;
  const [groups, outsideGroups, labelled, removed] = await Promise.all([
    getMeanPredictions(db, { cohort, calibration, rows }),
    getMeanPredictions(db, { cohort, calibration, rows: selectSingleBucket(outside) }),
    db.all<{ postId: number; bucket: number }>(sql`
      SELECT post_id AS postId, bucket FROM ${rows} WHERE label_stance IS NOT NULL`),
    db.all<{ cohort: number }>(sql`
      SELECT cohort FROM ${selectForTarget(sql`labels`, topic)}
      JOIN ${selectForTarget(sql`sample_posts`, topic)} USING (post_id)
      ANTI JOIN (FROM topic_posts WHERE topic_id = ${topic.id} AND label_stance IS NOT NULL)
        USING (post_id)
      WHERE kind = 'sample'`),
  ]);
  const groupsByCohort = Map.groupBy([...groups, ...outsideGroups], ({ cohort }) => cohort);
  // A cohort has no scored posts if rescoring started after `sample` was read.
  if (!sample.every(({ cohort }) => groupsByCohort.has(cohort))) return;

  // A change of the topic's rule adds posts that were outside the sampling frame, and removes others.
  const cohorts = Array.from(groupsByCohort, ([cohort, cohortGroups]) => {
    const merged = mergeGroups(cohortGroups);
    const frameSizes = sample.filter((row) => row.cohort === cohort).map((row) => row.drawnFrom);
    const labelCount = frameSizes.length + removed.filter((row) => row.cohort === cohort).length;
    const remainingPosts = sumValues(frameSizes) / (labelCount || 1);
    return { cohort, ...merged, covered: Math.min(1, remainingPosts / merged.posts) };
  });
  const estimateShares = createShareEstimator(fit, cohorts);
  const bucketByPostId = new Map(labelled.map(({ postId, bucket }) => [postId, bucket]));
  const residuals = sample.flatMap(({ postId }, index) => {
    const bucket = bucketByPostId.get(postId);
    return bucket === undefined
      ? []
      : [{ bucket, ...(fit.labelResiduals[index] as LabelResidual) }];
  });
  const residualsByBucket = Map.groupBy(residuals, ({ bucket }) => bucket);
  return {
    overall: groups.length ? presentEstimate(estimateShares(groups, residuals)) : null,
    buckets: [...Map.groupBy(groups, ({ bucket }) => bucket)]
      .sort(([a], [b]) => a - b)
      .map(([bucket, bucketGroups]) => ({
        ...getBucketBounds(edges ?? [], bucket),
        ...presentEstimate(estimateShares(bucketGroups, residualsByBucket.get(bucket) ?? [])),
      })),
  };
}

/** These options select or weight posts by content, so the sample's error rates do not apply. */
function isFiltered(query: TrendQuery): boolean {
  const { stance, status, text, author, minConfidence, maxConfidence, countBy, distinct } = query;
  const isNarrowed = stance || status || text?.trim() || author || minConfidence || distinct;
  return !!isNarrowed || (maxConfidence ?? 1) < 1 || (countBy ?? 'posts') !== 'posts';
}

function summarizeSample(sample: SampleLabel[], query: TrendQuery): Corrected {
  const labels = sample.length;
  if (labels < MIN_LABELS_TO_CORRECT) {
    return { basis: 'unchecked', labels, accuracy: null, overall: null };
  }
  const share = computeMean(
    sample.map(({ label, probabilities }) => +(findMaxIndex(probabilities) === label)),
  );
  const accuracy = { share, ...computeWilsonInterval(share, labels) };
  return { basis: isFiltered(query) ? 'filtered' : 'corrected', labels, accuracy, overall: null };
}

/** Returns the shares under `query`, corrected for model errors if the sample allows it. */
export async function getCorrectedShares(db: Reader, topic: Topic, query: TrendQuery) {
  const sample = await listSampleLabels(db, topic);
  const summary = summarizeSample(sample, query);
  if (summary.basis !== 'corrected') return summary;
  const estimates = await estimateView(db, topic, sample, buildTopicCondition(topic, query));
  return { ...summary, overall: estimates?.overall ?? null };
}

/** Like `getCorrectedShares`, for the range of `getTrend` and for each of its buckets. */
export async function getCorrectedTrend(db: Reader, topic: Topic, query: TrendQuery) {
  const sample = await listSampleLabels(db, topic);
  const summary = summarizeSample(sample, query);
  const range = summary.basis === 'corrected' && (await resolveTrendRange(db, topic, query));
  if (!range) return { ...summary, buckets: [] };
  const edges = computeBucketEdges(range.from, range.to, range.interval, topic.timeZone);
  const condition = buildTrendCondition(topic, query, range.interval);
  return { ...summary, buckets: [], ...(await estimateView(db, topic, sample, condition, edges)) };
}
