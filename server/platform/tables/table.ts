import type { LocalizedMessage } from '../../../common/errors.ts';

export type Cell = string | number | boolean | null;

export interface Column {
  /** The Chinese heading. The English heading is the column's key. */
  zh: string;
  /** `time`: epoch milliseconds. `post`: text whose mentions are masked. `stance`: localized. */
  kind?: 'time' | 'post' | 'stance';
}

export interface Table<Row = Record<string, Cell>> {
  /** The prefix of the file name. Also written to the audit log. */
  name: LocalizedMessage;
  /** In output order. Other fields of a row are not exported. */
  columns: { [Key in keyof Row]?: Column };
  /** An array or, for a large table, batches of a few thousand rows. */
  rows: Row[] | AsyncIterable<Row[]>;
  /** The zone of exported times. Defaults to UTC. */
  timeZone?: string;
}

/** The input of a format writer: a table with formatted cells. */
export interface Sheet {
  headings: string[];
  /** Which columns hold times, as ISO 8601 in the table's zone. */
  isTime: boolean[];
  timeZone: string;
  chunks: AsyncIterable<Cell[][]>;
}
