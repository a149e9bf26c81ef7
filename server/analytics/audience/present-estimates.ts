/** The only presenter of gender and age estimates: rounded shares of large groups. */
import type { Attribute } from '../../../common/audience.ts';
import { mapStances, STANCES, type Stance } from '../../../common/stances.ts';
import {
  estimateClassPrevalence,
  type LevelSummary,
} from '../../../workers/algorithms/audience/class-prevalence.ts';
import type { ErrorModel } from '../../../workers/algorithms/audience/model.ts';
import { averageVectors, sumValues } from '../../../workers/algorithms/math/matrix.ts';
import { Z_95 } from '../../../workers/algorithms/math/wilson.ts';
import type { Facet, Share } from './schema.ts';

const MIN_GROUP_SIZE = 50;
/** Shares are rounded to 5 percentage points. */
const ROUNDING_STEPS = 20;

/** The estimated number of a side's authors in one class, and its variance. */
interface ClassCount {
  authors: number;
  variance: number;
}

function roundShare({ share, variance }: { share: number; variance: number }): Share {
  const margin = Z_95 * Math.sqrt(variance);
  return {
    share: Math.round(share * ROUNDING_STEPS) / ROUNDING_STEPS,
    low: Math.max(0, Math.floor((share - margin) * ROUNDING_STEPS) / ROUNDING_STEPS),
    high: Math.min(1, Math.ceil((share + margin) * ROUNDING_STEPS) / ROUNDING_STEPS),
  };
}

/** Applies Bayes' rule, with the variance from the delta method. */
function computeStanceShares(counts: Record<Stance, ClassCount>) {
  const allCounts = Object.values(counts);
  const authors = sumValues(allCounts.map((count) => count.authors));
  if (authors < MIN_GROUP_SIZE) return null;
  return mapStances((side) => {
    const share = counts[side].authors / authors;
    const varianceTerms = allCounts.map(
      (count) => (+(count === counts[side]) - share) ** 2 * count.variance,
    );
    return roundShare({ share, variance: sumValues(varianceTerms) / authors ** 2 });
  });
}

/** Returns undefined if no side has `MIN_GROUP_SIZE` authors. */
export function presentEstimates(
  name: Attribute,
  errors: ErrorModel,
  rows: (LevelSummary & { side: Stance })[],
): Facet | undefined {
  const getSideRows = (side: Stance) => rows.filter((row) => row.side === side);
  const sides = mapStances((side) => sumValues(getSideRows(side).map(({ authors }) => authors)));
  const prevalences = mapStances((side) =>
    sides[side] >= MIN_GROUP_SIZE ? estimateClassPrevalence(errors, getSideRows(side)) : null,
  );
  const reportable = STANCES.flatMap((side) => prevalences[side] ?? []);
  if (!reportable.length) return undefined;
  // A smaller side's estimates are never used. It gets the pooled shares, with maximal variance.
  const pooledShares = averageVectors(
    reportable.map(({ shares }) => shares),
    reportable.map(({ authors }) => authors),
  );
  const maxVariance = pooledShares.map((share) => share * (1 - share));
  const assumed = { shares: pooledShares, variance: maxVariance };
  const groups = errors.classes.map((group, classIndex) => {
    const estimates = mapStances((side) => {
      const { shares, variance } = prevalences[side] ?? assumed;
      return { share: shares[classIndex] as number, variance: variance[classIndex] as number };
    });
    const ofSide = mapStances((side) => prevalences[side] && roundShare(estimates[side]));
    const counts = mapStances((side) => ({
      authors: sides[side] * estimates[side].share,
      variance: sides[side] ** 2 * estimates[side].variance,
    }));
    const stance = reportable.length > 1 ? computeStanceShares(counts) : null;
    return { name: group, authors: null, ofSide, stance };
  });
  return { name, sides, groups };
}
