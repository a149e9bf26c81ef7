import { defineMessages } from '../../components/messages.ts';

const formatCount = (amount: number, noun: string) =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
const formatNumber = (amount: number) => amount.toLocaleString('zh');

export const useMessages = defineMessages({
  en: {
    description: 'How long posts are kept, erasing an author, and backups.',
    irreversible: 'This cannot be undone.',

    retention: 'Retention',
    retentionHint: 'Age counts from when a post was posted. Its scores and labels go with it.',
    currentRetention: (days: number | null): string =>
      days ? `Posts are deleted after ${formatCount(days, 'day')}.` : 'Posts are kept for good.',
    keep: 'Keep posts',
    unlimited: 'For good',
    limited: 'For a period',
    days: 'Days',
    daysHint: 'Older posts are deleted every hour, and skipped when they are imported.',
    confirmDelete: (expired: number, posts: number) =>
      `Delete ${formatNumber(expired)} of ${formatCount(posts, 'post')} now?`,
    deleted: (posts: number) => `Saved. Deleted ${formatCount(posts, 'post')}.`,

    erasure: 'Erase an author',
    erasureHint: 'Their posts, and all that derives from them, are deleted and stay out.',
    erasedCount: (authors: number) => `Erased so far: ${formatCount(authors, 'author')}.`,
    identifyBy: 'Name the author by',
    pseudonym: 'Pseudonym',
    pseudonymHint: "12 letters and digits, as on the author's page.",
    original: 'Original id',
    platform: 'Platform',
    platformHint: 'Posts that name no platform are under "other".',
    id: 'Id in the source',
    idHint: 'It is turned into the pseudonym, and not kept.',
    find: 'Find author',
    confirmErase: (author: string) => `Erase ${author}?`,
    erasurePreview: (posts: number, rows: number) =>
      `This deletes ${formatCount(posts, 'post')} and ${formatCount(rows, 'rejected row')}.`,
    nothingToErase:
      'Nothing by this author is stored, so check what you typed. Erasing keeps future posts out.',
    erase: 'Erase',
    erased: (author: string) => `${author} is erased.`,

    backup: 'Backup',
    backupHint:
      'One file with all posts, settings and accounts, the logins of sources and the pseudonym ' +
      'key. It is not encrypted, and erasure and retention do not reach it.',
    download: 'Download a backup',
    restore: 'To restore it, stop the server and run',
  },
  zh: {
    description: '帖子的保留期限、抹除作者，以及备份。',
    irreversible: '此操作无法撤销。',

    retention: '保留期限',
    retentionHint: '从发帖时间算起。帖子的评分和标注会一并删除。',
    currentRetention: (days) =>
      days ? `帖子在 ${formatNumber(days)} 天后删除。` : '帖子永久保留。',
    keep: '保留帖子',
    unlimited: '永久',
    limited: '限定期限',
    days: '天数',
    daysHint: '过期的帖子每小时清理一次，导入时也会跳过。',
    confirmDelete: (expired, posts) =>
      `立即删除 ${formatNumber(posts)} 条帖子中的 ${formatNumber(expired)} 条？`,
    deleted: (posts) => `已保存，删除了 ${formatNumber(posts)} 条帖子。`,

    erasure: '抹除作者',
    erasureHint: '删除该作者的帖子及其衍生数据，今后也不再收录。',
    erasedCount: (authors) => `已抹除 ${formatNumber(authors)} 位作者。`,
    identifyBy: '指定作者的方式',
    pseudonym: '假名',
    pseudonymHint: '12 位字母和数字，见作者页面。',
    original: '原始 ID',
    platform: '平台',
    platformHint: '未注明平台的帖子归在“other”下。',
    id: '数据源中的 ID',
    idHint: '仅用于算出假名，不会保存。',
    find: '查找作者',
    confirmErase: (author) => `抹除 ${author}？`,
    erasurePreview: (posts, rows) =>
      `将删除 ${formatNumber(posts)} 条帖子和 ${formatNumber(rows)} 条被拒绝的记录。`,
    nothingToErase: '没有该作者的任何数据，请核对输入。抹除后，其今后的帖子不会被收录。',
    erase: '抹除',
    erased: (author) => `已抹除 ${author}。`,

    backup: '备份',
    backupHint:
      '一个文件，包含全部帖子、设置、账号、数据源的登录信息和假名密钥。' +
      '文件未加密，抹除和保留期限对它不起作用。',
    download: '下载备份',
    restore: '恢复时，先停止服务器，再运行',
  },
});
