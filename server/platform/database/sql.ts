export type Value = string | number | boolean | null;

/** An SQL fragment whose values are bound as parameters. */
export class Sql {
  readonly texts: readonly string[];
  readonly values: readonly (Value | Sql)[];

  constructor(texts: readonly string[], values: readonly (Value | Sql)[]) {
    this.texts = texts;
    this.values = values;
  }

  /** The statement with a numbered placeholder for each value, which it adds to `parameters`. */
  compile(parameters: Value[]): string {
    return this.values.reduce<string>((text, value, index) => {
      // Not `?`: DuckDB numbers those in the order that it binds clauses, not as they are written.
      const fragment =
        value instanceof Sql ? value.compile(parameters) : `$${parameters.push(value)}`;
      return text + fragment + this.texts[index + 1];
    }, this.texts[0] ?? '');
  }
}

export function sql(texts: TemplateStringsArray, ...values: (Value | Sql)[]): Sql {
  return new Sql(texts, values);
}

/** SQL written in the code, such as a column's name. Never users' text. */
export function toRawSql(text: string): Sql {
  return new Sql([text], []);
}

export function joinSql(parts: readonly (Value | Sql)[], separator = ', '): Sql {
  return new Sql(
    ['', ...parts.map((_, index) => (index < parts.length - 1 ? separator : ''))],
    parts,
  );
}

/** Joins `conditions` with AND, skipping false and undefined. */
export function joinConditions(...conditions: (Sql | false | undefined)[]): Sql {
  const presentConditions = conditions.filter((condition) => condition instanceof Sql);
  return presentConditions.length ? sql`(${joinSql(presentConditions, ') AND (')})` : sql`true`;
}

export function isIn(column: Sql, values: readonly (Sql | Value)[]): Sql {
  return values.length ? sql`${column} IN (${joinSql(values)})` : sql`false`;
}

export function toSqlJson(value: unknown): Sql {
  return sql`${JSON.stringify(value)}::JSON`;
}

/** Rows from memory as a table, with the SQL type of each column to read. */
export function toSqlTable<Row>(rows: readonly Row[], types: { [Key in keyof Row]?: string }): Sql {
  const shape = toRawSql(`'${JSON.stringify([types])}'`);
  return sql`(SELECT unnest(from_json(${JSON.stringify(rows)}, ${shape}), max_depth := 2))`;
}
