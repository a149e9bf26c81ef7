/** Text that both the dashboard and the report show. */

/** In the order in which a report lists them. */
export const FILTER_LABELS = {
  en: {
    from: 'Posted from',
    to: 'Posted to',
    collectedFrom: 'Collected from',
    collectedTo: 'Collected to',
    sources: 'Sources',
    text: 'Text',
    minConfidence: 'Confidence from',
    maxConfidence: 'Confidence to',
    start: 'Forecast start',
  },
  zh: {
    from: '发布日期从',
    to: '发布日期至',
    collectedFrom: '采集时间从',
    collectedTo: '采集时间至',
    sources: '数据源',
    text: '内容',
    minConfidence: '置信度从',
    maxConfidence: '置信度至',
    start: '预测起点',
  },
};

export const PHRASE_MESSAGES = {
  en: {
    sampled: (sampled: string, total: string) =>
      sampled === total
        ? 'Every post was read.'
        : `From a fixed sample of ${sampled} distinct texts, of ${total} posts.`,
    noPhrases: 'No phrase stands out by more than chance.',
    noBefore: 'The period before has no posts to compare with.',
  },
  zh: {
    sampled: (sampled: string, total: string) =>
      sampled === total
        ? '已统计全部帖子。'
        : `基于 ${total} 条帖子中固定抽取的 ${sampled} 条不重复文本。`,
    noPhrases: '没有短语的差异超出随机波动。',
    noBefore: '上一时段没有可供对比的帖子。',
  },
};
