import { AppError, type LocalizedMessage } from '../../../common/errors.ts';

interface RowLocation {
  line: number;
  sheet?: string;
  /** Some collectors put the author's id in the file name. */
  fileName?: string;
}

/** A parsed record, or the reason why its row could not be parsed. */
export type RecordRow = RowLocation &
  ({ record: Record<string, unknown> } | { problem: LocalizedMessage; raw?: string });

export const countLineBreaks = (text: string) => text.match(/\r\n?|\n/g)?.length ?? 0;

export function prefixRowLocation({ line, sheet }: RowLocation, message: LocalizedMessage) {
  return {
    en: `${sheet ? `Sheet ${sheet}, line` : 'Line'} ${line}: ${message.en}`,
    zh: `${sheet ? `工作表 ${sheet} ` : ''}第 ${line} 行：${message.zh}`,
  };
}

/** Creates the error for a row after which the rest of the file cannot be parsed. */
export function createParseError(line: number, message: LocalizedMessage): AppError {
  return new AppError(prefixRowLocation({ line }, message));
}

export function extractRecords(rows: RecordRow[]): Record<string, unknown>[] {
  return rows.filter((row) => 'record' in row).map((row) => row.record);
}
