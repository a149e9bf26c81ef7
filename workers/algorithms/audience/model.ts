import type { PerAttribute } from '../../../common/audience.ts';
import type { ClassResponse } from '../correction/adjusted-counts.ts';
import type { Vector } from '../math/matrix.ts';
import { createVectorizer, extractTerms, type Vocabulary } from '../text/tfidf.ts';
import { applyVote, computeMemberScores, type Members, type Vote } from './ensemble.ts';

/** An author's text, and the mean embedding of its passages. */
export interface AuthorInput {
  text: string;
  embedding: Vector;
}

export interface AudienceModel {
  vocabulary: Vocabulary;
  ensembles: PerAttribute<Vote & { members: Members }>;
}

/** The ensemble's errors, which correct the shares of groups. */
export interface ErrorModel {
  classes: string[];
  /** The class shares of the training authors. */
  shares: Vector;
  /** Indexed by text level, then class. */
  levels: ClassResponse[][];
}

export function mapAttributes<From, To>(
  values: PerAttribute<From>,
  transform: (value: From, attribute: keyof PerAttribute<From>) => To | undefined,
): PerAttribute<To> {
  const entries = Object.entries(values) as [keyof PerAttribute<From>, From][];
  const transformed = entries.map(([attribute, value]) => [attribute, transform(value, attribute)]);
  return Object.fromEntries(transformed.filter(([, value]) => value !== undefined));
}

/** Returns a function from an author to the probability of each class of each attribute. */
export function createAuthorEstimator({ vocabulary, ensembles }: AudienceModel) {
  const vectorize = createVectorizer(vocabulary);
  return ({ text, embedding }: AuthorInput): PerAttribute<Vector> => {
    const features = { tfidf: vectorize(extractTerms(text)), embedding };
    return mapAttributes(
      ensembles,
      (vote) => applyVote(vote, computeMemberScores(vote.members, features)).ensemble,
    );
  };
}
