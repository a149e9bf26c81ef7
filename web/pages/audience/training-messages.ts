import { defineMessages } from '../../components/messages.ts';

export const useTrainingMessages = defineMessages({
  en: {
    description:
      'It estimates the gender and age of large groups of authors, never of one. Train it on people who write like your audience.',
    fromFile: 'Train from a file',
    fileHint:
      'A table or JSON Lines with the columns author, text (or texts), gender and age, or a Sogou 2016 file. Of more than 10,000 authors, a random 10,000 are used.',
    fromSource: 'Train from a source',
    sourceHint: 'Uses the gender that authors declared in their profiles. It gives no age.',
    noSource: 'No source’s records declare a gender.',
    sourceOption: (name: string, authors: string) => `${name} (authors: ${authors})`,
    train: 'Train',
    steps: { embedding: 'Step 1 of 2: reading the authors', training: 'Step 2 of 2: training' },
    failed: 'The training failed',
    inUse: 'Model in use',
    notInUse: 'Latest training, not used',
    trained: (origin: string, authors: string, when: string, encoder: string) =>
      `${origin} · ${authors} authors · ${when} · encoder ${encoder}`,
    classifier: 'Classifier',
    accuracy: 'Accuracy',
    weight: 'Weight',
    rows: {
      majority: 'Majority class',
      lr: 'Logistic regression',
      svm: 'SVM',
      encoder: 'Encoder',
      ensemble: 'Ensemble',
    },
    unusable: 'Not used: it does not clearly beat the majority class.',
    crossValidated: 'Accuracy is measured by five-fold cross-validation.',
    confirmDelete: {
      title: 'Delete the audience model?',
      content: 'Its estimates of gender and age go with it. Posts and stances stay.',
    },
  },
  zh: {
    description: '只估计大群体的性别与年龄构成，从不针对个人。请使用与目标人群文风相近的数据训练。',
    fromFile: '用文件训练',
    fileHint:
      '包含“作者”“内容”“性别”“年龄”列的表格或 JSON Lines，或搜狗 2016 格式的文件。作者超过 1 万位时随机使用其中 1 万位。',
    fromSource: '用数据源训练',
    sourceHint: '使用作者在资料中自行填写的性别，不含年龄。',
    noSource: '现有数据源的记录中都没有性别。',
    sourceOption: (name, authors) => `${name}（${authors} 位作者）`,
    train: '开始训练',
    steps: { embedding: '第 1 步（共 2 步）：读取作者文本', training: '第 2 步（共 2 步）：训练' },
    failed: '训练失败',
    inUse: '使用中的模型',
    notInUse: '最近一次训练（未启用）',
    trained: (origin, authors, when, encoder) =>
      `${origin} · ${authors} 位作者 · ${when} · 编码器 ${encoder}`,
    classifier: '分类器',
    accuracy: '准确率',
    weight: '权重',
    rows: {
      majority: '多数类',
      lr: '逻辑回归',
      svm: '支持向量机',
      encoder: '编码器',
      ensemble: '集成模型',
    },
    unusable: '未启用：没有明显优于多数类。',
    crossValidated: '准确率由五折交叉验证得出。',
    confirmDelete: {
      title: '删除画像模型？',
      content: '性别与年龄的估计结果将一并删除，帖子和立场不受影响。',
    },
  },
});
