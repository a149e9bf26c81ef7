export const Z_95 = 1.959964;

/** Returns Wilson's 95% score interval, which holds for a small `size` and an extreme `share`. */
export function computeWilsonInterval(share: number, size: number): { low: number; high: number } {
  const shrinkage = Z_95 ** 2 / size;
  const centre = (share + shrinkage / 2) / (1 + shrinkage);
  const margin = Math.sqrt(shrinkage * share * (1 - share) + shrinkage ** 2 / 4) / (1 + shrinkage);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
