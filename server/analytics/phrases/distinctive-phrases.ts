import { z } from 'zod';
import type { Sample } from './sample-posts.ts';

const MIN_POSTS = 3;
/** Under the null hypothesis, about 1 phrase in 750 reaches this `strength`. */
const MIN_STRENGTH = 3;
const MAX_PHRASES = 15;
/** A phrase subsumes a part of itself if it accounts for this share of the part's posts. */
const MIN_SUBSUMPTION_RATIO = 0.6;
/** Phrases whose posts overlap this much are parts of one slogan, so only one is kept. */
const MIN_DUPLICATE_JACCARD = 0.7;

export const phrase = z.object({
  phrase: z.string(),
  /** The number of sampled posts that contain the phrase. */
  posts: z.number(),
  share: z.number(),
  /** The phrase's share of the comparison sample. */
  otherShare: z.number(),
  /** The square root of Dunning's log-likelihood ratio, comparable to a z-score. */
  strength: z.number(),
});
export type Phrase = z.output<typeof phrase>;

function computeLogLikelihood(successes: number, size: number): number {
  const computeTerm = (count: number) => (count > 0 ? count * Math.log(count / size) : 0);
  return computeTerm(successes) + computeTerm(size - successes);
}

/** Tests the proportion `a` / `m` against `b` / `n`. Negative if the first is smaller. */
export function computeSignedRootGStatistic(a: number, m: number, b: number, n: number): number {
  const separate = computeLogLikelihood(a, m) + computeLogLikelihood(b, n);
  const ratio = 2 * (separate - computeLogLikelihood(a + b, m + n));
  return Math.sign(a * n - b * m) * Math.sqrt(Math.max(0, ratio));
}

/** An ASCII `part` must match whole words. Any other matches as a substring. */
const containsPhrase = (phrase: string, part: string) =>
  phrase.includes(part) && (!/^[ -~]+$/.test(part) || ` ${phrase} `.includes(` ${part} `));

/** Returns the phrases most overrepresented in `sample` relative to `others`, deduplicated. */
export function findDistinctivePhrases(sample: Sample, others: Sample[]): Phrase[] {
  const otherSize = others.reduce((sum, { sampled }) => sum + sampled, 0);
  const significant: Phrase[] = [];
  for (const [phrase, posts] of sample.frequencies) {
    if (posts < MIN_POSTS) continue;
    const otherPosts = others.reduce((sum, other) => sum + (other.frequencies.get(phrase) ?? 0), 0);
    const strength = computeSignedRootGStatistic(posts, sample.sampled, otherPosts, otherSize);
    if (strength < MIN_STRENGTH) continue;
    const [share, otherShare] = [posts / sample.sampled, otherPosts / otherSize];
    significant.push({ phrase, posts, share, otherShare, strength });
  }
  const candidates = significant.sort((a, b) => b.strength - a.strength).slice(0, 10 * MAX_PHRASES);
  const selected: Phrase[] = [];
  for (const candidate of candidates) {
    if (selected.length === MAX_PHRASES) break;
    const subsumesCandidate = ({ phrase, posts }: Phrase) =>
      phrase !== candidate.phrase &&
      posts >= MIN_SUBSUMPTION_RATIO * candidate.posts &&
      containsPhrase(phrase, candidate.phrase);
    if (candidates.some(subsumesCandidate)) continue;
    const matchingPosts = sample.posts.filter(({ phrases }) => phrases.has(candidate.phrase));
    const isDuplicate = ({ phrase, posts }: Phrase) => {
      const overlap = matchingPosts.filter(({ phrases }) => phrases.has(phrase)).length;
      const union = candidate.posts + posts - overlap;
      return containsPhrase(candidate.phrase, phrase) || overlap >= MIN_DUPLICATE_JACCARD * union;
    };
    if (!selected.some(isDuplicate)) selected.push(candidate);
  }
  return selected;
}
