import type { LocalizedMessage } from './errors.ts';

/** docs/files.md documents each limit. */
export const LIMITS = {
  /** Also applies to the decompressed size of a gzip file or a workbook. */
  fileBytes: 8 * 2 ** 30,
  /** A workbook's shared string table is held in memory. */
  workbookStringBytes: 512 * 2 ** 20,
  /** One line of twarc output is a full API page of posts. */
  rowCharacters: 8_000_000,
  textCharacters: 100_000,
  columns: 2000,
  nesting: 64,
};

export const LIMIT_MESSAGES = {
  fileBytes: {
    en: 'The file is larger than 8 GB. Split it and import the parts.',
    zh: '文件内容超过 8 GB，请拆分后分别导入。',
  },
  workbookStringBytes: {
    en: 'The workbook contains more than 512 MB of text. Save it as CSV.',
    zh: '工作簿中的文本超过 512 MB，请另存为 CSV。',
  },
  rowCharacters: {
    en: 'The row is longer than 8 million characters.',
    zh: '该行超过 800 万个字符。',
  },
  textCharacters: {
    en: 'The text is longer than 100,000 characters.',
    zh: '正文超过 10 万个字符。',
  },
  columns: { en: 'The row has more than 2,000 columns.', zh: '该行超过 2000 列。' },
  nesting: { en: 'The row is nested more than 64 levels deep.', zh: '该行的嵌套超过 64 层。' },
} satisfies Record<keyof typeof LIMITS, LocalizedMessage>;
