/** Sheets as an `.xlsx` workbook: figures are numbers, days are dates, and text is never read as either. */

import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { DAY_MS } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import type { Cell, ColumnKind, Sheet } from './exports.js';
import { grouped } from '../../values/wording.js';

export const XLSX_MEDIA_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** What a spreadsheet can open, less the header. */
const MAX_ROWS = 1_048_575;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const LINK = `${SCHEMAS}/officeDocument/2006/relationships`;
const PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** A style's number is its place here. From `decimals` on, there is one for each count of decimals. */
const FORMATS = ['General', '@', '@', 'yyyy-mm-dd', 'yyyy-mm-dd hh:mm:ss "UTC"', '#,##0'].concat(
  [1, 2, 3, 4, 5, 6].map((decimals) => `#,##0.${'0'.repeat(decimals)}`),
);
const STYLE = { general: 0, text: 1, header: 2, day: 3, instant: 4, decimals: 5 };

/** A spreadsheet numbers 1 January 1970 so, and miscounts the days before 1 March 1900. */
const [SERIAL_OF_1970, FIRST_TRUE_SERIAL] = [25_569, 61];

const WIDTHS: Partial<Record<ColumnKind, number>> = { text: 20, instant: 24, amount: 18, accrual: 18 };

/**
 * The whole file, packed, so that a refusal never leaves half of one. Throws `InvalidInput` past a sheet's rows.
 * Each key is a sheet's name, of at most 31 characters.
 */
export async function asWorkbook(sheets: Readonly<Record<string, Sheet>>): Promise<Buffer> {
  const entries = Object.entries(sheets);
  for (const [name, sheet] of entries) if (await sheet.isLongerThan?.(MAX_ROWS)) throw tooLong(name);
  const zip = new (await import('yazl')).ZipFile();
  const packed = zip.outputStream as Readable;
  for (const [name, xml] of Object.entries(partsFor(Object.keys(sheets)))) {
    zip.addBuffer(Buffer.from(PROLOGUE + xml), name);
  }
  for (const [index, [name, sheet]] of entries.entries()) {
    zip.addReadStreamLazy(`xl/${sheetPart(index)}`, (give) => {
      const xml = Readable.from(sheetXml(name, sheet), { objectMode: false });
      give(
        null,
        xml.on('error', (error) => packed.destroy(error)),
      );
    });
  }
  zip.end();
  return buffer(packed);
}

function tooLong(name: string): InvalidInput {
  return new InvalidInput(
    `${name} has more than the ${grouped(MAX_ROWS)} rows that fit in a sheet; ask for CSV`,
  );
}

function sheetPart(index: number): string {
  return `worksheets/sheet${index + 1}.xml`;
}

/** All of a workbook but its sheets' cells. */
function partsFor(names: readonly string[]): Record<string, string> {
  const links = (targets: (readonly [type: string, part: string])[]): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
      .map(
        ([type, part], index) =>
          `<Relationship Id="rId${index + 1}" Type="${LINK}/${type}" Target="${part}"/>`,
      )
      .join('')}</Relationships>`;
  const parts = [
    ...names.map((_, index) => ['worksheet', sheetPart(index)] as const),
    ['styles', 'styles.xml'] as const,
  ];
  const types = [...parts, ['sheet.main', 'workbook.xml']].map(
    ([type, part]) =>
      `<Override PartName="/xl/${part}" ContentType="${XLSX_MEDIA_TYPE.replace(/sheet$/, `${type}+xml`)}"/>`,
  );
  const list = names.map(
    (name, index) => `<sheet name="${escaped(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  // A workbook's own formats are numbered from 164.
  const formats = FORMATS.map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escaped(code)}"/>`,
  );
  const styles = FORMATS.map(
    (_, index) =>
      `<xf numFmtId="${164 + index}" fontId="${index === STYLE.header ? 1 : 0}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`,
  );
  const font = '<sz val="11"/><name val="Calibri"/>';
  return {
    '[Content_Types].xml':
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      `<Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${LINK}"><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links(parts),
    'xl/styles.xml':
      `<styleSheet ${MAIN}><numFmts>${formats.join('')}</numFmts>` +
      `<fonts><font>${font}</font><font><b/>${font}</font></fonts>` +
      '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
      '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
      `<cellXfs>${styles.join('')}</cellXfs>` +
      '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  };
}

async function* sheetXml(name: string, { columns, chunks }: Sheet): AsyncGenerator<string> {
  const [names, kinds] = [Object.keys(columns), Object.values(columns)];
  const letters = names.map((_, index) => lettersOf(index));
  const widths = Object.entries(columns).map(([header, kind], index) => {
    const width = Math.max(WIDTHS[kind] ?? 12, header.length + 2);
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
  });
  let line = 0;
  const rowOf = (cells: readonly (string | null)[]): string => {
    line += 1;
    return `<row r="${line}">${cells.map((xml, index) => xml && `<c r="${letters[index]}${line}" ${xml}</c>`).join('')}</row>`;
  };
  yield (
    `${PROLOGUE}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">` +
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
    `<cols>${widths.join('')}</cols><sheetData>${rowOf(names.map((each) => textXml(each, STYLE.header)))}`
  );
  for await (const rows of chunks) {
    if (line - 1 + rows.length > MAX_ROWS) throw tooLong(name);
    yield rows.map((row) => rowOf(row.map((cell, index) => cellXml(cell, kinds[index] ?? 'text')))).join('');
  }
  yield '</sheetData></worksheet>';
}

/** Column 0 is `A`, and 26 is `AA`. */
function lettersOf(index: number): string {
  return (index < 26 ? '' : lettersOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

function cellXml(cell: Cell, kind: ColumnKind): string | null {
  if (cell === null) return null;
  if (typeof cell === 'number' || kind === 'id' || kind === 'rate') return numberXml(cell, STYLE.general);
  if (kind === 'amount' || kind === 'accrual')
    return numberXml(cell, STYLE.decimals + (cell.split('.')[1]?.length ?? 0));
  if (kind !== 'day' && kind !== 'instant') return textXml(cell, STYLE.text);
  const serial = Date.parse(cell) / DAY_MS + SERIAL_OF_1970;
  return serial >= FIRST_TRUE_SERIAL ? numberXml(serial, STYLE[kind]) : textXml(cell, STYLE.text);
}

function numberXml(value: string | number, style: number): string {
  return `s="${style}"><v>${value}</v>`;
}

function textXml(text: string, style: number): string {
  return `s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is>`;
}

/** What XML cannot carry is written as `_x0001_`, and so is the start of any text that merely looks like that. */
function escaped(text: string): string {
  return text.replaceAll(/[&<>"\p{Control}\uFFFE\uFFFF]|_(?=x[\da-fA-F]{4}_)/gu, (each) => {
    const code = each.charCodeAt(0);
    return '&<>"'.includes(each) ? `&#${code};` : `_x${code.toString(16).toUpperCase().padStart(4, '0')}_`;
  });
}
