import { STANCES } from '../../common/stances.ts';
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';

const KEYWORD_BY_STANCE = { favor: 'smooth ride', neutral: 'new timetable', against: 'late again' };

/**
 * Synthetic posts with their `truth`, and the predictions of a model biased towards neutral.
 * `getShares(day)` returns the true shares. Most texts contain a keyword that the model ignores.
 */
export function generateBiasedPredictions({ days, perDay, getShares, seed = 1, firstDay = 0 }) {
  const random = createSeededRandom(seed);
  return Array.from({ length: days * perDay }, (_, index) => {
    const day = firstDay + Math.floor(index / perDay);
    const [favor, neutral] = getShares(day);
    const draw = random();
    const truth = STANCES[draw < favor ? 0 : draw < favor + neutral ? 1 : 2];
    const weights = STANCES.map((stance) =>
      Math.exp(2 * +(stance === truth) + +(stance === 'neutral') + 4 * random()),
    );
    const weightSum = weights[0] + weights[1] + weights[2];
    return {
      id: `post-${seed}-${index}`,
      text: `Tram ${seed}-${index}: ${random() < 0.8 ? KEYWORD_BY_STANCE[truth] : 'well then'}`,
      author: `rider-${index}`,
      postedAt: new Date(Date.UTC(2024, 2, 1 + day, 0, 0, index % perDay)).toISOString(),
      truth,
      stance: STANCES[weights.indexOf(Math.max(...weights))],
      probabilities: Object.fromEntries(
        STANCES.map((stance, classIndex) => [stance, weights[classIndex] / weightSum]),
      ),
    };
  });
}

export const computeStanceShare = (posts, key, stance) =>
  posts.filter((post) => post[key] === stance).length / posts.length;

export const toJsonLinesBlob = (rows) => new Blob(rows.map((row) => `${JSON.stringify(row)}\n`));

/** Draws a sample of `size` posts, exports it, and imports it with each post's `truth` as label. */
export async function labelSample(api, topic, posts, size) {
  const params = { id: topic.id };
  await api('POST /api/topics/:id/sample', { params, body: { size } });
  const file = await api('GET /api/topics/:id/sample/export', {
    params,
    query: { format: 'jsonl' },
  });
  const truthById = new Map(posts.map(({ id, truth }) => [id, truth]));
  const rows = (await file.text())
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const upload = toJsonLinesBlob(rows.map((row) => ({ ...row, stance: truthById.get(row.id) })));
  await api('POST /api/topics/:id/labels/import', { params, upload });
  return rows;
}
