/** Makes workbooks as other programs do, with none of Daybook's own writer. */

import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const LINK = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const escaped = (text) => text.replaceAll(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);

/** A number with a format: a code such as `0.00%`, or the number of a built-in one. */
export const formatted = (value, format) => ({ value, format });

/** A day or a time, stored as a spreadsheet stores it. */
export const dated = (iso, format = 14) => ({ iso, format });

/** A cell's XML as it is, after `<c r="A1"`. */
export const raw = (xml) => ({ xml });

export function zipOf(parts, options) {
  const zip = new ZipFile();
  for (const [name, part] of Object.entries(parts)) {
    if (typeof part === 'string') zip.addBuffer(Buffer.from(part), name, options);
    else zip.addReadStream(part, name, options);
  }
  zip.end();
  return buffer(zip.outputStream);
}

/**
 * Each sheet is a list of rows, or `{ rows, merged, hidden }`. Text is shared, as Excel has it, unless `inline`.
 * `properties` is more XML for the workbook itself.
 */
export function partsOf(sheets, { inline = false, date1904 = false, properties = '' } = {}) {
  const [texts, formats] = [new Map(), new Map([[0, 0]])];
  const indexIn = (map, key) => map.get(key) ?? map.set(key, map.size).get(key);
  const cellOf = (cell) => {
    if (typeof cell === 'number') return `><v>${cell}</v>`;
    if (typeof cell === 'string' && inline) return ` t="inlineStr"><is><t>${escaped(cell)}</t></is>`;
    if (typeof cell === 'string') return ` t="s"><v>${indexIn(texts, cell)}</v>`;
    if (cell.xml) return cell.xml;
    const time = cell.iso && Date.parse(cell.iso.length > 10 ? `${cell.iso}Z` : cell.iso);
    const value = cell.value ?? (time - Date.parse(date1904 ? '1904-01-01' : '1899-12-30')) / 86_400_000;
    return ` s="${indexIn(formats, cell.format)}"><v>${value}</v>`;
  };
  const rowOf = (cells, line) =>
    cells.map((cell, index) => {
      const column =
        (index < 26 ? '' : String.fromCharCode(64 + index / 26)) + String.fromCharCode(65 + (index % 26));
      return cell === null ? '' : `<c r="${column}${line}"${cellOf(cell)}</c>`;
    });
  const entries = Object.entries(sheets);
  const parts = Object.fromEntries(
    entries.map(([, sheet], index) => {
      const { rows = sheet, merged = [] } = sheet;
      const data = rows.map((cells, row) => `<row r="${row + 1}">${rowOf(cells, row + 1).join('')}</row>`);
      const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join('');
      const xml = `<sheetData>${data.join('')}</sheetData>${merges && `<mergeCells>${merges}</mergeCells>`}`;
      return [`xl/worksheets/sheet${index + 1}.xml`, `<worksheet xmlns="${MAIN}">${xml}</worksheet>`];
    }),
  );
  const links = (...targets) =>
    `<Relationships>${targets.map(([type, target], index) => `<Relationship Id="rId${index}" Type="${LINK}/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  const idOf = (format, index) => (typeof format === 'number' ? format : 164 + index);
  const codes = [...formats.keys()].map((format, index) =>
    typeof format === 'number' ? '' : `<numFmt numFmtId="${164 + index}" formatCode="${escaped(format)}"/>`,
  );
  const styles = [...formats.keys()].map((format, index) => `<xf numFmtId="${idOf(format, index)}"/>`);
  const list = entries.map(
    ([name, { hidden }], index) =>
      `<sheet name="${escaped(name)}"${hidden ? ' state="hidden"' : ''} r:id="rId${index}"/>`,
  );
  return {
    ...parts,
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${LINK}"><workbookPr date1904="${date1904}"/><sheets>${list.join('')}</sheets>${properties}</workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      ...entries.map((_, index) => ['worksheet', `worksheets/sheet${index + 1}.xml`]),
      ['styles', '/xl/styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ),
    'xl/styles.xml': `<styleSheet xmlns="${MAIN}"><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst xmlns="${MAIN}">${[...texts.keys()].map((text) => `<si><t>${escaped(text)}</t></si>`).join('')}</sst>`,
  };
}

export function workbookOf(sheets, options) {
  return zipOf(partsOf(sheets, options));
}
