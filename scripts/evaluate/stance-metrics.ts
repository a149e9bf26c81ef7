import { type PerStance, STANCES, type Stance } from '../../common/stances.ts';
import { computeMean } from '../../workers/algorithms/math/matrix.ts';

export interface ScoredExample {
  truth: Stance;
  /** Null where the model gave no stance, which counts as an error. */
  stance: Stance | null;
  probabilities: PerStance | null;
}

export function computeF1(rows: Pick<ScoredExample, 'truth' | 'stance'>[], label: Stance): number {
  const predicted = rows.filter(({ stance }) => stance === label);
  const truePositives = predicted.filter(({ truth }) => truth === label).length;
  return (
    (2 * truePositives) / (predicted.length + rows.filter(({ truth }) => truth === label).length) ||
    0
  );
}

export const computeMacroF1 = (rows: Pick<ScoredExample, 'truth' | 'stance'>[]): number =>
  computeMean(STANCES.map((stance) => computeF1(rows, stance)));

/** The shared tasks' measure: the mean of the favor and against F1, pooled over all rows. */
export const computeFAvg = (rows: ScoredExample[]): number =>
  computeMean([computeF1(rows, 'favor'), computeF1(rows, 'against')]);

/** The mean absolute difference between the predicted and the true share of each stance. */
export const computeShareError = (rows: ScoredExample[]): number =>
  computeMean(
    STANCES.map((label) =>
      Math.abs(
        computeMean(rows.map((row) => Number(row.stance === label) - Number(row.truth === label))),
      ),
    ),
  );

/** Expected calibration error: the gap between confidence and accuracy, over 10 equal bins. */
export function computeCalibrationError(rows: ScoredExample[]): number {
  const gaps = new Array<number>(11).fill(0);
  let scoredCount = 0;
  for (const { truth, stance, probabilities } of rows) {
    if (!stance || !probabilities) continue;
    const confidence = probabilities[stance];
    const bin = Math.ceil(confidence * 10);
    gaps[bin] = (gaps[bin] ?? 0) + confidence - Number(stance === truth);
    scoredCount++;
  }
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / scoredCount;
}
