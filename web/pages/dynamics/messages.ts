import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    description:
      'A simulation, not a prediction: where would these authors end up if each kept moving toward those who think nearly alike?',
    outcome: {
      consensus: 'Consensus',
      polarization: 'Polarization',
      fragmentation: 'Fragmentation',
    },
    meaning: {
      consensus: 'The authors gather in one camp.',
      polarization: 'The authors split into two camps that no longer hear each other.',
      fragmentation: 'The authors scatter into three or more groups.',
    },
    result: 'Simulated outcome',
    convergence: (authors: string, rounds: string) =>
      `Authors: ${authors} · Rounds to settle: ${rounds}`,
    borderline: 'This is a close call between two outcomes.',
    share: (share: string, position: string) => `${share} at ${position}`,
    others: (share: string) => `${share} in smaller groups`,
    pending: (posts: string) => `Posts not scored yet, and left out: ${posts}.`,
    epsilon: 'How far authors listen (ε)',
    epsilonHint:
      'An author listens to every opinion within this distance, on a scale from −1 to 1.',
    epsilonSweep: 'Outcome at each ε',
    rounds: 'Round by round',
    roundsHint:
      'Each line is a band of five or more like-minded authors, never one person. Pale bars show the start.',
    chart: 'Opinions converging round by round, with their histogram',
    round: 'Round',
    atRound: (round: string) => `Round ${round}`,
    authors: 'Authors',
    play: 'Play',
    pause: 'Pause',
    tooFewAuthors: 'Too few authors to simulate',
    tooFewAuthorsHint: (authors: number) =>
      `It takes 20 authors with scored posts, and this period has ${authors}. Widen the dates, or wait for scoring.`,
  },
  zh: {
    description: '这是模拟而非预测：如果每位作者不断向观点相近的人靠拢，最终会走向何处？',
    outcome: { consensus: '达成共识', polarization: '两极分化', fragmentation: '观点分裂' },
    meaning: {
      consensus: '作者们汇聚成一个阵营。',
      polarization: '作者们分成两个互不倾听的阵营。',
      fragmentation: '作者们分散成三个或更多群体。',
    },
    result: '模拟结果',
    convergence: (authors, rounds) => `${authors} 位作者，${rounds} 轮后稳定`,
    borderline: '此结果介于两种情形之间。',
    share: (share, position) => `${share} 位于 ${position}`,
    others: (share) => `${share} 属于更小的群体`,
    pending: (posts) => `还有 ${posts} 条帖子尚未评分，未计入。`,
    epsilon: '信任半径（ε）',
    epsilonHint: '观点取值为 −1 到 1，作者只听取与自己相差不超过此距离的观点。',
    epsilonSweep: '不同 ε 下的结果',
    rounds: '逐轮演化',
    roundsHint: '每条线代表至少五位观点相近的作者，不对应任何个人。浅色条为初始分布。',
    chart: '观点逐轮收敛的过程及其直方图',
    round: '轮次',
    atRound: (round) => `第 ${round} 轮`,
    authors: '作者数',
    play: '播放',
    pause: '暂停',
    tooFewAuthors: '作者太少，无法模拟',
    tooFewAuthorsHint: (authors) =>
      `至少需要 20 位有已评分帖子的作者，此时段只有 ${authors} 位。请放宽日期，或等待评分完成。`,
  },
});
