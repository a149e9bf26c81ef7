import {
  BIGINT,
  type DuckDBConnection,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValueConverter,
  type JS,
  JSDuckDBValueConverter,
} from '@duckdb/node-api';
import type { Sql, Value } from './sql.ts';

/** Rows are returned with integers as numbers and JSON columns parsed. */
export interface Reader {
  all<Row>(query: Sql): Promise<Row[]>;
  first<Row>(query: Sql): Promise<Row | undefined>;
  /** For a query that always has a row, such as a count. */
  one<Row>(query: Sql): Promise<Row>;
}

export interface Transaction extends Reader {
  /** Returns the number of rows changed. */
  run(statement: Sql): Promise<number>;
  readonly connection: DuckDBConnection;
}

const convertValue: DuckDBValueConverter<JS> = (value, type, converter) =>
  typeof value === 'bigint' ? Number(value) : JSDuckDBValueConverter(value, type, converter);

/** A result's rows, a chunk at a time. */
export async function* readChunks<Row>(result: DuckDBResult): AsyncGenerator<Row[]> {
  const jsonColumns = result
    .columnNames()
    .filter((_, index) => result.columnType(index).alias === 'JSON');
  for await (const rows of result.yieldConvertedRowObjects(convertValue)) {
    for (const row of rows) {
      for (const name of jsonColumns) row[name] = JSON.parse(row[name] as string);
    }
    yield rows as Row[];
  }
}

/** The arguments for the driver. Integers are bound as BIGINT, so that comparisons use zone maps. */
export function bindParameters(query: Sql): [string, (Value | bigint)[], DuckDBType[]] {
  const values: Value[] = [];
  const text = query.compile(values);
  const types: DuckDBType[] = [];
  const bound = values.map((value, index) => {
    if (typeof value !== 'number' || !Number.isSafeInteger(value)) return value;
    types[index] = BIGINT;
    return BigInt(value);
  });
  return [text, bound, types];
}

export async function selectRows<Row>(connection: DuckDBConnection, query: Sql): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const chunk of readChunks<Row>(await connection.run(...bindParameters(query))))
    rows.push(...chunk);
  return rows;
}

export function createReader(all: Reader['all']): Reader {
  return {
    all,
    first: async <Row>(query: Sql) => (await all<Row>(query))[0],
    one: async <Row>(query: Sql) => (await all<Row>(query))[0] as Row,
  };
}

export function createTransaction(connection: DuckDBConnection): Transaction {
  return {
    ...createReader((query) => selectRows(connection, query)),
    run: async (statement) => (await connection.run(...bindParameters(statement))).rowsChanged,
    connection,
  };
}
