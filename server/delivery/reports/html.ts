import { escapeUTF8 } from 'entities';

/** Trusted markup, which `html` does not escape. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type HtmlContent = Html | string | number | false | null | undefined | HtmlContent[];

function toMarkup(part: HtmlContent): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(toMarkup).join('');
  return part || part === 0 ? escapeUTF8(String(part)) : '';
}

/** A template tag that escapes every value that is not `Html`. */
export function html(texts: TemplateStringsArray, ...parts: HtmlContent[]): Html {
  return new Html(String.raw({ raw: texts }, ...parts.map(toMarkup)));
}

/** The first cell of each row is its header. */
export function renderTable(headings: HtmlContent[], rows: HtmlContent[][]): Html {
  const renderRow = ([name, ...cells]: HtmlContent[]) =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<table><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${rows.map(renderRow)}</tbody></table>`;
}

export const STYLE = new Html(`
@page { size: A4; margin: 16mm; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body {
  max-width: 780px; margin: 32px auto; padding: 0 16px; color: #1b222c; background: #fff;
  font: 14px/1.55 system-ui, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: break-word;
}
h1 { margin: 0; font-size: 26px; line-height: 1.25; }
h2 { margin: 26px 0 8px; padding-bottom: 4px; border-bottom: 2px solid #1b222c; font-size: 16px; }
h3 { margin: 14px 0 2px; font-size: 14px; }
h2, h3 { break-after: avoid; }
p { margin: 6px 0; }
ul, ol { margin: 0; padding-left: 24px; }
li { margin: 4px 0; }
.whole, li, tr, blockquote { break-inside: avoid; }
.note { color: #5a6472; font-size: 12px; }
.notice { padding: 6px 10px; background: #fdf3dc; }
.dot { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 50%; }
.legend span { margin-right: 16px; }
.bar { display: flex; gap: 2px; height: 14px; margin: 10px 0; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(250px, 1fr)); gap: 8px 24px; align-items: start; }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
th, td { padding: 3px 0 3px 8px; border-bottom: 1px solid #e1e5ea; font-weight: 400; text-align: right; }
th:first-child { padding-left: 0; text-align: left; }
thead th { color: #5a6472; font-size: 12px; }
blockquote { margin: 6px 0; padding-left: 10px; border-left: 3px solid #e1e5ea; font-size: 13px; overflow-wrap: anywhere; }
blockquote p { margin: 0; }
svg { display: block; width: 100%; }
svg text { fill: #5a6472; font-size: 11px; }
dl { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 3fr); gap: 4px 16px; margin: 0; font-size: 13px; }
dt { color: #5a6472; }
dd { margin: 0; }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 13px; } }
`);
