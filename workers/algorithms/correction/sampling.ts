/** Both functions order their draws so that any prefix of a sample is as even as the whole. */

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Returns `count` distinct, equally likely indices below `size`, evenly spread in any prefix. */
export function sampleLowDiscrepancyIndices(
  count: number,
  size: number,
  random: () => number,
): number[] {
  const start = random();
  const indices = new Set<number>();
  for (let step = 0; indices.size < Math.min(count, size); step++) {
    // The jitter prevents aliasing with any periodic pattern in the posts.
    indices.add(Math.floor(((start + step * GOLDEN_RATIO + random() / count) % 1) * size));
  }
  return [...indices];
}

/** Assigns each of `count` draws to the cohort with the lowest sampling rate so far. */
export function allocateDraws<Cohort extends { posts: number; drawn: number }>(
  count: number,
  cohorts: Cohort[],
): Cohort[] {
  const allocations = cohorts.map((cohort) => ({ cohort, drawn: cohort.drawn }));
  const getSamplingRate = ({ cohort, drawn }: (typeof allocations)[number]) =>
    (drawn + 0.5) / cohort.posts;
  const draws: Cohort[] = [];
  while (draws.length < count) {
    const available = allocations.filter(({ cohort, drawn }) => drawn < cohort.posts);
    if (!available.length) break;
    const leastSampled = available.reduce((a, b) =>
      getSamplingRate(b) < getSamplingRate(a) ? b : a,
    );
    leastSampled.drawn++;
    draws.push(leastSampled.cohort);
  }
  return draws;
}
