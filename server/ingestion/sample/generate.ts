/** Generates 30 days of synthetic posts: a negative event in week 2, a positive one in week 4. */

import { readFile } from 'node:fs/promises';
import type { Language } from '../../../common/errors.ts';
import { resolvePackagePath } from '../../../common/package-root.ts';
import type { Stance } from '../../../common/stances.ts';
import { DAY_MS } from '../../../common/time.ts';
import { createSeededRandom } from '../../../workers/algorithms/math/random.ts';

/** The first half of each text list is background posts; the second half reacts to the events. */
export interface SampleTopic extends Record<Stance, string[]> {
  language: Language;
  name: string;
  target: string;
}

const DAY_COUNT = 30;
const AUTHOR_COUNT = 700;
const REGIONS = {
  en: ['Centre', 'North', 'East', 'Riverside', 'Suburbs'],
  zh: ['广东', '北京', '上海', '浙江', '四川'],
};

export async function loadSampleTopics(): Promise<SampleTopic[]> {
  const path = resolvePackagePath('server/ingestion/sample/posts.json');
  return JSON.parse(await readFile(path, 'utf8'));
}

export function generateSamplePosts(topic: SampleTopic, now: number): Record<string, unknown>[] {
  const random = createSeededRandom(topic.name.length);
  const drawInteger = (limit: number) => Math.floor(random() * limit);
  const shiftDays = topic.language === 'zh' ? 3 : 0;
  const posts: Record<string, unknown>[] = [];

  for (let day = 0; day < DAY_COUNT; day += 1 / 24) {
    const negativeEvent = day < 11 - shiftDays ? 0 : Math.exp(-(day - 11 + shiftDays) / 4);
    const positiveEvent = 1 / (1 + Math.exp(23 - day));
    const against = 0.27 + 0.38 * negativeEvent - 0.1 * positiveEvent;
    const favor = 0.42 - 0.24 * negativeEvent + 0.18 * positiveEvent;
    const reactionRate = {
      favor: positiveEvent,
      neutral: negativeEvent / 2,
      against: negativeEvent,
    };
    const postCount = Math.round(7 + 12 * negativeEvent + 3 * positiveEvent + 4 * random());
    for (let index = 0; index < postCount; index++) {
      const draw = random();
      const stance = draw < favor ? 'favor' : draw < 1 - against ? 'neutral' : 'against';
      const half = topic[stance].length / 2;
      const isReaction = random() < reactionRate[stance];
      // The author correlates with the stance, and a few authors have many posts.
      const author = Math.floor(draw * 10) + 10 * Math.floor((random() ** 2 * AUTHOR_COUNT) / 10);
      const reach = Math.floor(1 / (random() + 0.002) ** 1.1);
      posts.push({
        id: `sample-${topic.language}-${posts.length}`,
        text: topic[stance][drawInteger(half) + (isReaction ? half : 0)],
        author: `${topic.language}-${author}`,
        postedAt: new Date(now - (DAY_COUNT - day - random() / 24) * DAY_MS).toISOString(),
        likes: reach - 1,
        reposts: drawInteger(reach / 5),
        comments: drawInteger(reach / 3),
        region: REGIONS[topic.language][(author % 7) % 5],
        followers: Math.floor(20 * 1.1 ** (author % 97)),
        verified: author % 23 === 0,
      });
    }
  }
  return posts;
}
