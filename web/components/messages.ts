import type { Language } from '../../common/errors.ts';
import { usePreference } from './preferences.ts';

const COMMON_EN = {
  product: 'Stancevane',
  stances: { favor: 'Favor', neutral: 'Neutral', against: 'Against' },
  statuses: {
    pending: 'Waiting to be scored',
    scored: 'Scored',
    empty: 'Nothing to judge',
    unreadable: 'Language not read',
    failed: 'Scoring failed',
  },
  roles: { analyst: 'Analyst', operator: 'Operator', admin: 'Admin' },
  granularities: {
    '10m': '10 minutes',
    '30m': '30 minutes',
    '1h': '1 hour',
    '2h': '2 hours',
    '6h': '6 hours',
    '12h': '12 hours',
    '1d': '1 day',
    '1w': '1 week',
    '1mo': '1 month',
  } as Record<string, string>,
  countUnits: { posts: 'Posts', authors: 'Authors', engagement: 'Engagement' },
  save: 'Save',
  saved: 'Saved',
  cancel: 'Cancel',
  edit: 'Edit',
  delete: 'Delete',
  name: 'Name',
  created: 'Created',
  actions: 'Actions',
  required: 'This is required.',
  loading: 'Loading',
  tryAgain: 'Try again',
  loadFailed: 'This could not be loaded',
  offline: 'The server does not answer. Check that it is running.',
  saveChart: (kind: string) => `Save the chart as ${kind}`,
  newestPostBySource: 'Newest post by source:',
  noPostYet: 'none yet',
  moreSources: (count: number) => `${count} more`,
  switchTheme: { light: 'Switch to the dark theme', dark: 'Switch to the light theme' },
  mixed: 'Mixed',
  unscored: 'Not scored',
  topic: 'Topic',
  topicNotFound: 'This topic no longer exists',
  stance: 'Stance',
  source: 'Source',
  posts: 'Posts',
  stateLabel: 'State',
  timeZone: 'Time zone',
  username: 'User name',
  password: 'Password',
  preview: 'Preview',
  undo: 'Undo',
  order: 'Order',
  period: 'Period',
  deleted: 'Deleted',
  synthetic: 'Synthetic',
  importFile: 'Import a file',
  chooseFile: 'Choose a file',
  changeFilters: 'Choose other dates or clear a filter.',
};

const COMMON_ZH: typeof COMMON_EN = {
  product: '风向标',
  stances: { favor: '支持', neutral: '中立', against: '反对' },
  statuses: {
    pending: '等待评分',
    scored: '已评分',
    empty: '无可判断内容',
    unreadable: '语言不支持',
    failed: '评分失败',
  },
  roles: { analyst: '分析员', operator: '操作员', admin: '管理员' },
  granularities: {
    '10m': '10 分钟',
    '30m': '30 分钟',
    '1h': '1 小时',
    '2h': '2 小时',
    '6h': '6 小时',
    '12h': '12 小时',
    '1d': '1 天',
    '1w': '1 周',
    '1mo': '1 个月',
  },
  countUnits: { posts: '帖子数', authors: '作者数', engagement: '互动量' },
  save: '保存',
  saved: '已保存',
  cancel: '取消',
  edit: '编辑',
  delete: '删除',
  name: '名称',
  created: '创建时间',
  actions: '操作',
  required: '此项必填。',
  loading: '加载中',
  tryAgain: '重试',
  loadFailed: '加载失败',
  offline: '服务器没有响应，请确认它正在运行。',
  saveChart: (kind) => `将图表保存为 ${kind}`,
  newestPostBySource: '各数据源的最新帖子：',
  noPostYet: '暂无',
  moreSources: (count) => `另有 ${count} 个`,
  switchTheme: { light: '切换到深色主题', dark: '切换到浅色主题' },
  mixed: '不一',
  unscored: '未评分',
  topic: '话题',
  topicNotFound: '该话题已不存在',
  stance: '立场',
  source: '数据源',
  posts: '帖子数',
  stateLabel: '状态',
  timeZone: '时区',
  username: '用户名',
  password: '密码',
  preview: '预览',
  undo: '撤销',
  order: '排序',
  period: '时段',
  deleted: '已删除',
  synthetic: '合成数据',
  importFile: '导入文件',
  chooseFile: '选择文件',
  changeFilters: '请更换日期或清除筛选条件。',
};

export const LOCALES = { en: 'en-GB', zh: 'zh-CN' };
export const LANGUAGE_NAMES = { en: 'English', zh: '中文' };

export const useLanguage = (): Language => usePreference('language');

/**
 * Creates a hook that returns the messages of the current language. `zh` must have the shape of
 * `en`. A key that they do not define falls back to the common messages.
 */
export function defineMessages<Own extends object>({ en, zh }: { en: Own; zh: NoInfer<Own> }) {
  const messages = { en: { ...COMMON_EN, ...en }, zh: { ...COMMON_ZH, ...zh } };
  return (): Omit<typeof COMMON_EN, keyof Own> & Own => messages[useLanguage()];
}

export const useCommonMessages = defineMessages({ en: {}, zh: {} });
