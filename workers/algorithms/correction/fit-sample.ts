/** Estimates the model's errors from a topic's sample. docs/review.md explains each step. */

import { assignFolds, pickItems, predictOutOfFold } from '../classifiers/folds.ts';
import type { SoftmaxModel } from '../classifiers/softmax.ts';
import {
  addVectors,
  averageVectors,
  createOneHot,
  createRange,
  dotVectors,
  subtractVectors,
  sumValues,
  transposeMatrix,
  type Vector,
} from '../math/matrix.ts';
import { type ClassResponse, computeClassResponses } from './adjusted-counts.ts';
import { applyCalibration, fitCalibration, type LabelledPrediction } from './calibration.ts';

/** Pseudo-labels per stance, taken from the predictions, to stabilize rare stances' responses. */
const PSEUDO_LABEL_COUNT = 5;

export interface LabelResidual {
  cohort: number;
  /** The label minus its shrunk out-of-fold prediction. */
  residual: Vector;
  /** The same residual under the final calibration, which corrects this post exactly. */
  inSampleResidual: Vector;
}

export interface SampleFit {
  /** The mean of the folds' calibrations, so that the residuals are those of its predictions. */
  calibration: SoftmaxModel;
  /** Shrinks `prediction` toward the labels' shares, in proportion to its unreliability. */
  shrinkPrediction(prediction: Vector): Vector;
  labelResiduals: LabelResidual[];
  responses: ClassResponse[];
}

function averageModels(models: SoftmaxModel[]): SoftmaxModel {
  const averageRow = (row: number) =>
    averageVectors(models.map(({ weights }) => weights[row] ?? []));
  const bias = averageVectors(models.map((model) => model.bias));
  return { weights: createRange(3).map(averageRow), bias };
}

/** Returns the slope of the labels on the predictions, clamped to 0..1 (PPI++ power tuning). */
function estimatePowerParameter(predictions: Vector[], truths: Vector[]): number {
  const centre = averageVectors(predictions);
  const deviations = predictions.flatMap((prediction) => subtractVectors(prediction, centre));
  const slope = dotVectors(deviations, truths.flat()) / dotVectors(deviations, deviations);
  return Math.min(1, Math.max(0, slope || 0));
}

export function fitSample(sample: (LabelledPrediction & { cohort: number })[]): SampleFit {
  const truths = sample.map(({ label }) => createOneHot(label, 3));
  const calibrations: SoftmaxModel[] = [];
  const folds = assignFolds(sample.map(({ label }) => label));
  const predictions = predictOutOfFold(folds, (trainingIndices) => {
    const calibration = fitCalibration(pickItems(sample, trainingIndices));
    calibrations.push(calibration);
    return (index) => applyCalibration(calibration, sample[index]?.probabilities as Vector);
  });
  const totals = transposeMatrix(predictions).map(sumValues);
  const memberships = predictions.map((prediction, index) => {
    const pseudoLabels = prediction.map(
      (probability, classIndex) =>
        (PSEUDO_LABEL_COUNT * probability) / (totals[classIndex] as number),
    );
    return addVectors(truths[index] as Vector, pseudoLabels);
  });
  const calibration = averageModels(calibrations);
  const [power, shares] = [estimatePowerParameter(predictions, truths), averageVectors(truths)];
  const shrinkPrediction = (prediction: Vector) =>
    averageVectors([prediction, shares], [power, 1 - power]);
  const computeResidual = (index: number, prediction: Vector) =>
    subtractVectors(truths[index] as Vector, shrinkPrediction(prediction));
  const labelResiduals = sample.map(({ cohort, probabilities }, index) => ({
    cohort,
    residual: computeResidual(index, predictions[index] as Vector),
    inSampleResidual: computeResidual(index, applyCalibration(calibration, probabilities)),
  }));
  const responses = computeClassResponses(predictions, memberships);
  return { calibration, shrinkPrediction, labelResiduals, responses };
}
