import type { LabelledAuthor } from '../../algorithms/audience/cross-validate.ts';
import {
  type AudienceModel,
  type AuthorInput,
  createAuthorEstimator,
} from '../../algorithms/audience/model.ts';
import { trainAudience } from '../../algorithms/audience/train.ts';
import {
  type Adapter,
  applyAdapter,
  type ScoredText,
  trainAdapter,
} from '../../algorithms/correction/adapter.ts';

export type TrainingTasks = ReturnType<typeof createTrainingTasks>;

/** A model is large, so a `use` task sends it once for all the batches that follow. */
export function createTrainingTasks(onProgress: (share: number) => void) {
  let adapter: Adapter;
  let estimate: ReturnType<typeof createAuthorEstimator>;
  return {
    trainAdapter,
    useAdapter(input: Adapter) {
      adapter = input;
    },
    applyAdapter: (posts: ScoredText[]) => applyAdapter(adapter, posts),
    trainAudience: (authors: LabelledAuthor[]) => trainAudience(authors, onProgress),
    useAudience(model: AudienceModel) {
      estimate = createAuthorEstimator(model);
    },
    estimateAuthors: (authors: AuthorInput[]) => authors.map((author) => estimate(author)),
  };
}
