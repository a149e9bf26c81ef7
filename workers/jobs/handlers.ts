import type { JobInput, JobKind, JobOutput } from './contract.ts';
import type { StancePrediction } from './stance/contract.ts';
import type { ModelFiles } from './stance/locate.ts';

export type Handlers = { [Kind in JobKind]: (input: JobInput<Kind>) => Promise<JobOutput<Kind>> };

function memoize<Result>(create: () => Result): () => Result {
  let result: Result | undefined;
  return () => (result ??= create());
}

/** Models load lazily, so a process holds only those of the jobs that it has run. */
export function createHandlers(model: ModelFiles): Handlers {
  const getEncoder = memoize(async () => (await import('./stance/encoder.ts')).openEncoder(model));
  const getScorer = memoize(async () =>
    (await import('./stance/scorer.ts')).createScorer(model, await getEncoder()),
  );
  const getEmbedder = memoize(async () =>
    (await import('./embedding/embed.ts')).createEmbedder(model, getEncoder),
  );
  const getForecaster = memoize(async () => {
    const { runForecast, warmUpForecast } = await import('./forecast/run.ts');
    await warmUpForecast();
    return runForecast;
  });
  return {
    async stance({ pairs }) {
      const score = await getScorer();
      const predictions: StancePrediction[] = [];
      for (const { target, text, context } of pairs) {
        predictions.push(await score(target, text, context));
      }
      return { predictions };
    },
    embedding: async (input) => ({ vectors: await (await getEmbedder())(input) }),
    forecast: async (input) => (await getForecaster())(input),
  };
}
