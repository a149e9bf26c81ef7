/** An exponentially weighted mean: each added value discounts the earlier ones by `rate`. */
export class RunningMean {
  value: number;
  /** The discounted number of added values. */
  weight = 0;
  readonly #rate: number;

  constructor(rate: number, initialValue = 0) {
    this.#rate = rate;
    this.value = initialValue;
  }

  add(value: number): void {
    this.weight = this.weight * this.#rate + 1;
    this.value += (value - this.value) / this.weight;
  }
}
