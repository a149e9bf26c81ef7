import type { ReactNode } from 'react';

/** The first cell of each row is its header. */
export function MetricsTable({ headings, rows }: { headings: string[]; rows: ReactNode[][] }) {
  return (
    <table className="metrics-table">
      <thead>
        <tr className="muted small">
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            <th scope="row">{row[0]}</th>
            {headings.slice(1).map((heading, column) => (
              <td key={heading}>{row[column + 1]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
