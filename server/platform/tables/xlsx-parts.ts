/** The fixed parts of a workbook (ECMA-376). */
const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;

/** Indices into `cellXfs` below. */
export const STYLE = { heading: 1, time: 2 };

const STYLES = `${XML}<styleSheet ${MAIN}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="3"><xf/><xf fontId="1" applyFont="1"/><xf numFmtId="164" applyNumberFormat="1"/>
</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

export const SHEET_START = `${XML}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<sheetFormatPr defaultRowHeight="15" defaultColWidth="20"/><sheetData>`;
export const SHEET_END = '</sheetData></worksheet>';

const renderRelationship = (id: string, type: string, target: string) =>
  `<Relationship Id="${id}" Type="${RELATION}/${type}" Target="${target}"/>`;
const renderRelationships = (list: string) =>
  `${XML}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list}</Relationships>`;
const renderContentType = (part: string, type: string) =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

/** Returns the XML of every part except the sheets, by path. */
export function renderWorkbookParts(sheetCount: number): Record<string, string> {
  const mapSheets = (xml: (number: number) => string) =>
    Array.from({ length: sheetCount }, (_, index) => xml(index + 1)).join('');
  return {
    '[Content_Types].xml': `${XML}<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
${renderContentType('workbook', 'sheet.main')}${renderContentType('styles', 'styles')}
${mapSheets((n) => renderContentType(`worksheets/sheet${n}`, 'worksheet'))}</Types>`,
    '_rels/.rels': renderRelationships(
      renderRelationship('workbook', 'officeDocument', 'xl/workbook.xml'),
    ),
    'xl/workbook.xml': `${XML}<workbook ${MAIN} xmlns:r="${RELATION}">
<bookViews><workbookView/></bookViews>
<sheets>${mapSheets((n) => `<sheet name="Sheet${n}" sheetId="${n}" r:id="rId${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': renderRelationships(
      renderRelationship('styles', 'styles', 'styles.xml') +
        mapSheets((n) => renderRelationship(`rId${n}`, 'worksheet', `worksheets/sheet${n}.xml`)),
    ),
    'xl/styles.xml': STYLES,
  };
}
