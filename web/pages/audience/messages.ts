import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    sides: (authors: string) => `Authors: ${authors}`,
    sidesHint:
      'An author is on the side of more than half their posts. Those with no such side count as neutral.',
    sampled: (oneIn: number) => `The figures rest on a random one in ${oneIn} of the authors.`,
    withoutAuthor: (posts: string) => `Posts with no known author are left out: ${posts}.`,
    noAuthors: 'No authors here',
    noAuthorsHint: 'It takes scored posts with authors. Widen the dates, or map an author column.',
    facets: {
      region: 'Region',
      platform: 'Platform',
      verified: 'Verified',
      followers: 'Followers',
      activity: 'Posts by the author',
      gender: 'Gender',
      age: 'Age',
    },
    groups: {
      other: 'Others',
      true: 'Verified',
      false: 'Not verified',
      female: 'Female',
      male: 'Male',
    } as Record<string, string>,
    view: 'What the shares are of',
    views: { ofSide: 'Each side’s make-up', stance: 'Each group’s stance' },
    viewHints: {
      ofSide: 'Each column adds up to 100%. Beside each share is its 95% interval.',
      stance: 'Each row adds up to 100%. Beside each share is its 95% interval.',
    },
    authors: (count: string) => `n = ${count}`,
    estimate: 'Estimate',
    estimates: 'Gender and age',
    estimatesHint:
      'Estimated from what authors write, corrected for the classifier’s errors, and rounded to 5 points. A dash marks a group of fewer than 50 authors.',
    allTime: 'Whole topic',
    otherPeriod:
      'To protect individuals, gender and age exist only for the whole topic or one calendar month, with no other filter. Choose a period here.',
    tooFewAuthors: 'No side has 50 authors with an estimate.',
    pending: (share: string) => `${share} of the authors have no estimate yet.`,
    model: {
      none: 'No audience model has been trained, and none ships with Stancevane. An admin can train one.',
      outdated: 'The encoder has changed, so an admin has to train the audience model again.',
    },
    train: 'Train a model',
  },
  zh: {
    sides: (authors) => `共 ${authors} 位作者`,
    sidesHint: '作者过半数帖子的立场即为其立场；没有过半立场的作者计为中立。',
    sampled: (oneIn) => `以下数据基于按 1/${oneIn} 随机抽取的作者。`,
    withoutAuthor: (posts) => `另有 ${posts} 条帖子作者未知，未计入。`,
    noAuthors: '暂无作者',
    noAuthorsHint: '需要带有作者的已评分帖子。请放宽日期范围，或在导入时指定作者列。',
    facets: {
      region: '地区',
      platform: '平台',
      verified: '认证',
      followers: '粉丝数',
      activity: '发帖数',
      gender: '性别',
      age: '年龄',
    },
    groups: {
      other: '其他',
      true: '已认证',
      false: '未认证',
      female: '女',
      male: '男',
      '1k-10k': '1千-1万',
      '10k-100k': '1万-10万',
      '100k+': '10万+',
    },
    view: '占比口径',
    views: { ofSide: '各立场的人群构成', stance: '各人群的立场' },
    viewHints: {
      ofSide: '每列合计 100%，占比旁为 95% 区间。',
      stance: '每行合计 100%，占比旁为 95% 区间。',
    },
    authors: (count) => `${count} 人`,
    estimate: '估计值',
    estimates: '性别与年龄',
    estimatesHint:
      '根据作者的文字估计，已校正分类器误差，并取整到 5 个百分点。短横线表示该群体不足 50 人。',
    allTime: '整个话题',
    otherPeriod:
      '为保护个人，性别与年龄只按整个话题或单个自然月提供，且不能叠加其他筛选条件。请在此选择时段。',
    tooFewAuthors: '各立场中已有估计的作者都不足 50 人。',
    pending: (share) => `还有 ${share} 的作者尚无估计。`,
    model: {
      none: '尚未训练画像模型，风向标也不附带。管理员可以训练一个。',
      outdated: '编码器已更换，需要管理员重新训练画像模型。',
    },
    train: '训练模型',
  },
});
