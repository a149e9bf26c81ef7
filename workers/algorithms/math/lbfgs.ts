/** Returns the value at `point`, and writes the gradient there into `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

interface Step {
  displacement: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

const HISTORY_SIZE = 8;
const MAX_ITERATIONS = 2000;
const MIN_STEP_LENGTH = 1e-14;

function dotArrays(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** Writes `a + factor * b` into `output`, which may be `a` or `b`. */
function addScaled(output: Float64Array, a: Float64Array, factor: number, b: Float64Array): void {
  for (let i = 0; i < output.length; i++) output[i] = (a[i] as number) + factor * (b[i] as number);
}

/** The two-loop recursion: multiplies `direction` in place by the inverse Hessian. */
function applyInverseHessian(direction: Float64Array, newestFirst: Step[]): void {
  const alphas = newestFirst.map((step) => {
    const alpha = dotArrays(step.displacement, direction) / step.curvature;
    addScaled(direction, direction, -alpha, step.gradientChange);
    return { step, alpha };
  });
  const [newest] = newestFirst;
  const scale = newest
    ? newest.curvature / dotArrays(newest.gradientChange, newest.gradientChange)
    : 1 / Math.sqrt(dotArrays(direction, direction));
  addScaled(direction, direction, scale - 1, direction);
  for (const { step, alpha } of alphas.reverse()) {
    const correction = dotArrays(step.gradientChange, direction) / step.curvature;
    addScaled(direction, direction, alpha - correction, step.displacement);
  }
}

/**
 * Minimizes a smooth convex function by L-BFGS, starting at the origin. Stops when the gradient's
 * norm is at most `tolerance`, or when rounding errors prevent further descent.
 */
export function minimizeLbfgs(objective: Objective, size: number, tolerance: number): Float64Array {
  const createVector = (): Float64Array => new Float64Array(size);
  let [point, gradient] = [createVector(), createVector()];
  let [next, nextGradient] = [createVector(), createVector()];
  let value = objective(point, gradient);
  const direction = createVector();
  const steps: Step[] = [];

  for (let i = 0; i < MAX_ITERATIONS && dotArrays(gradient, gradient) > tolerance ** 2; i++) {
    direction.set(gradient);
    applyInverseHessian(direction, steps);
    const slope = dotArrays(direction, gradient);
    for (let length = 1; ; length /= 2) {
      if (length < MIN_STEP_LENGTH) return point;
      addScaled(next, point, -length, direction);
      const nextValue = objective(next, nextGradient);
      if (nextValue < value - 1e-4 * length * slope) {
        value = nextValue;
        break;
      }
    }

    const reused = steps.length === HISTORY_SIZE ? steps.pop() : undefined;
    const displacement = reused?.displacement ?? createVector();
    const gradientChange = reused?.gradientChange ?? createVector();
    addScaled(displacement, next, -1, point);
    addScaled(gradientChange, nextGradient, -1, gradient);
    const curvature = dotArrays(displacement, gradientChange);
    if (curvature > 0) steps.unshift({ displacement, gradientChange, curvature });
    [point, gradient, next, nextGradient] = [next, nextGradient, point, gradient];
  }
  return point;
}
