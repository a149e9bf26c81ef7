/** Arithmetic on the small vectors and matrices of class probabilities. */
export type Vector = number[];
export type Matrix = Vector[];

export const sumValues = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
export const computeMean = (values: readonly number[]): number => sumValues(values) / values.length;
export const createRange = (length: number): number[] =>
  Array.from({ length }, (_, index) => index);
export const findMaxIndex = (values: Vector): number => values.indexOf(Math.max(...values));
export const createOneHot = (index: number, length: number): Vector =>
  createRange(length).map((other) => +(other === index));
export const dotVectors = (a: Vector, b: Vector): number =>
  sumValues(a.map((x, index) => x * (b[index] as number)));
export const subtractVectors = (a: Vector, b: Vector): Vector =>
  a.map((x, index) => x - (b[index] as number));
export const addVectors = (a: Vector, b: Vector): Vector =>
  a.map((x, index) => x + (b[index] as number));

export function sumWeightedVectors(vectors: readonly Vector[], weights: readonly number[]): Vector {
  const total = (vectors[0] ?? []).map(() => 0);
  vectors.forEach((vector, row) => {
    for (let index = 0; index < total.length; index++) {
      (total[index] as number) += (weights[row] as number) * (vector[index] as number);
    }
  });
  return total;
}

export function averageVectors(vectors: readonly Vector[], weights = vectors.map(() => 1)): Vector {
  const total = sumValues(weights);
  return sumWeightedVectors(vectors, weights).map((value) => value / total);
}

/** Clips negative values to 0 and scales the rest to sum to 1. */
export function normalizeVector(values: Vector): Vector {
  const clipped = values.map((value) => Math.max(0, value));
  const total = sumValues(clipped);
  return clipped.map((value) => value / total);
}

export const computeOuterProduct = (a: Vector, b: Vector): Matrix =>
  a.map((x) => b.map((y) => x * y));
export const getDiagonal = (matrix: Matrix): Vector =>
  matrix.map((row, index) => row[index] as number);
export const multiplyMatrices = (a: Matrix, b: Matrix): Matrix =>
  a.map((row) => sumWeightedVectors(b, row));

export function transposeMatrix(matrix: Matrix): Matrix {
  return (matrix[0] ?? []).map((_, column) => matrix.map((row) => row[column] as number));
}

export function sumWeightedMatrices(matrices: Matrix[], weights: readonly number[]): Matrix {
  const getRows = (index: number) => matrices.map((matrix) => matrix[index] as Vector);
  return (matrices[0] ?? []).map((_, index) => sumWeightedVectors(getRows(index), weights));
}

/** Returns X with `a X = b`. `a` must be positive definite, so no pivoting is needed. */
export function solveLinearSystem(a: Matrix, b: Matrix): Matrix {
  let rows = a.map((row, index) => [...row, ...(b[index] as Vector)]);
  for (const column of createRange(a.length)) {
    const pivot = (rows[column] as Vector).map((value, _, row) => value / (row[column] as number));
    rows = rows.map((row, index) =>
      index === column ? pivot : sumWeightedVectors([row, pivot], [1, -(row[column] as number)]),
    );
  }
  return rows.map((row) => row.slice(a.length));
}
