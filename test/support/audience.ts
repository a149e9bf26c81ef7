/** Synthetic Chinese authors. Each group's texts are invented, and say nothing about real people. */
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';

const TEXTS_BY_GROUP = {
  female: ['今天去爬山了', '新买的望远镜到了', '周末想去看海'],
  male: ['阳台的番茄熟了', '晚上烤了面包', '猫又睡在键盘上'],
  20: ['明天有期末考试', '宿舍停电了'],
  45: ['送孩子上学', '房贷快还完了'],
};
const COMMON_TEXTS = ['天气不错', '地铁有点挤', '午饭吃了面条', '最近在看一本书'];

export function generateAuthors(count, { seed = 1, female = 0.5 } = {}) {
  const random = createSeededRandom(seed);
  const pickRandom = (values) => values[Math.floor(random() * values.length)];
  return Array.from({ length: count }, (_, index) => {
    const gender = index < female * count ? 'female' : 'male';
    const age = pickRandom([20, 45]);
    const pickTextGroup = () => (random() < 0.9 ? gender : pickRandom(['female', 'male']));
    const texts = [
      pickRandom(TEXTS_BY_GROUP[pickTextGroup()]),
      pickRandom(TEXTS_BY_GROUP[age]),
      pickRandom(TEXTS_BY_GROUP[pickTextGroup()]),
      pickRandom(COMMON_TEXTS),
    ];
    return { author: `作者${seed}-${index}`, texts, gender, age };
  });
}

const REGIONS = ['广东', '北京', '四川'];

/** One post with `stance` by each of `count` authors. */
function generateSidePosts(stance, count, { seed, female, day = '2024-03-05' }) {
  return generateAuthors(count, { seed, female }).map(({ author, texts, gender }, index) => ({
    id: `${stance}-${seed}-${index}`,
    text: texts.join('，'),
    author,
    gender,
    postedAt: `${day}T12:00:00Z`,
    region: index === 0 && stance === 'favor' ? '西藏' : REGIONS[index % 3],
    verified: index % 4 === 0,
    followers: index % 2 ? 50 : 20_000,
    stance,
  }));
}

/** In March, favor is 80% female and against 20%. Neutral and April are below the size minimum. */
export const generateAudiencePosts = () => [
  ...generateSidePosts('favor', 100, { seed: 2, female: 0.8 }),
  ...generateSidePosts('against', 80, { seed: 3, female: 0.2 }),
  ...generateSidePosts('neutral', 12, { seed: 4, female: 0.5 }),
  ...generateSidePosts('against', 1, { seed: 5, female: 1, day: '2024-04-02' }),
];
