/**
 * An `.xlsx` workbook's sheets as streams of records, with each cell as the text that a CSV file would have.
 * Import it only once a file is known to be a workbook, since it loads three libraries.
 */

import { posix } from 'node:path';
import { decode } from 'saxen';
import { Archive, tooLarge, type Attributes, type Visitor } from './archive.js';
import { builtInFormat, currencyIn, plain, spellingOf, withoutMidnight } from './cell-formats.js';
import type { DateSystem, Spelling } from './cell-formats.js';
import { placeIn, Unreadable } from './findings.js';
import { MAX_COLUMNS, type CsvRecord } from './records.js';

/** A sheet streams. Its shared text and the small parts are kept in memory, so their limits are lower. */
const MAX_MB = { sheet: 1000, text: 100, other: 20 };
const MAX_TEXTS = 5_000_000;
const MAX_ROWS = 1_048_576;
const MAX_CELL_LENGTH = 32_767;

/** Stands in a cell whose formula no spreadsheet has yet worked out, so that it is read as neither empty nor 0. */
export const NO_RESULT = '#formula with no saved result; open the workbook and save it';

/** Its cells are never fewer than an earlier row's. Dates are ISO 8601, and percents end in `%`. */
export type SheetRecord = CsvRecord;

interface Style {
  readonly spell: Spelling;
  readonly unit: string | undefined;
}

export interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  /**
   * Batches of the rows that are not blank. Throws `Unreadable`. Given the header's line, it refuses cells
   * below it that are merged down several rows, since only the first of those rows would have the value.
   */
  records(headerLine?: number): AsyncGenerator<readonly SheetRecord[]>;
}

/** What all of a workbook's sheets share. */
interface Shared {
  readonly texts: readonly string[];
  /** By the index of a cell's style. */
  readonly styles: readonly Style[];
  /** A program that writes formulas without working them out asks for this, and may store 0 for each. */
  readonly awaitsCalculation: boolean;
}

/** The workbook's sheets, in order. Keep them to read one twice. Throws `Unreadable`. */
export async function openWorkbook(file: { readonly path: string; readonly name: string }): Promise<Sheet[]> {
  const archive = await Archive.open(file.path, file.name);
  const main = (await linksOf(archive, '')).find(({ type }) => type === 'officeDocument')?.part;
  if (!main?.endsWith('.xml'))
    throw new Unreadable(file.name, 'is not an .xlsx workbook; save it as one, or as CSV');
  const links = await linksOf(archive, main);
  const partOf = (wanted: string): string | undefined => links.find(({ type }) => type === wanted)?.part;
  const tags = await tagsOf(archive, main, ['sheet', 'workbookPr', 'calcPr']);
  const isSet = (key: string): boolean => tags.some(([, given]) => /^(?:1|true)$/.test(given[key] ?? ''));
  const sheets = tags.flatMap(([tag, { name = '', state = 'visible', ...rest }]) => {
    const id = Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1];
    const link = links.find((each) => each.id === id);
    if (tag !== 'sheet' || link?.type !== 'worksheet') return [];
    archive.checkSize(link.part, MAX_MB.sheet, 'a sheet');
    return [{ name: unescaped(decode(name)), hidden: state !== 'visible', part: link.part }];
  });
  if (sheets.length === 0) throw new Unreadable(file.name, 'has no sheets of cells');
  const shared: Shared = {
    texts: await readTexts(archive, partOf('sharedStrings')),
    styles: await readStyles(archive, partOf('styles'), isSet('date1904') ? 1904 : 1900),
    awaitsCalculation: isSet('fullCalcOnLoad'),
  };
  return sheets.map(({ name, hidden, part }) => ({
    name,
    hidden,
    async *records(headerLine = Infinity) {
      const rows = new RowVisitor(shared, `${file.name}, sheet ${name}`, headerLine);
      for await (const _ of archive.scan(part, rows)) if (rows.ready.length > 0) yield rows.ready.splice(0);
    },
  }));
}

async function tagsOf(archive: Archive, part: string, wanted: string[]): Promise<[string, Attributes][]> {
  const tags: [string, Attributes][] = [];
  archive.checkSize(part, MAX_MB.other, part);
  await archive.read(part, {
    open: (tag, attributes) => wanted.includes(tag) && tags.push([tag, attributes()]),
  });
  return tags;
}

interface Link {
  readonly id: string | undefined;
  readonly type: string;
  readonly part: string;
}

/** The parts that a part refers to; those of the archive itself, given none. */
async function linksOf(archive: Archive, from: string): Promise<Link[]> {
  const folder = posix.dirname(from);
  const list = posix.join(folder, '_rels', `${posix.basename(from)}.rels`);
  const tags = archive.has(list) ? await tagsOf(archive, list, ['Relationship']) : [];
  return tags.map(([, { Id: id, Type = '', Target = '' }]) => ({
    id,
    type: posix.basename(Type),
    part: posix.resolve('/', folder, decode(Target)).slice(1),
  }));
}

async function readStyles(archive: Archive, part: string | undefined, system: DateSystem): Promise<Style[]> {
  if (part === undefined) return [];
  const [byFormat, styles] = [new Map<string | undefined, Style>(), [] as Style[]];
  let inCellStyles = false;
  archive.checkSize(part, MAX_MB.other, 'its styles');
  await archive.read(part, {
    open(tag, attributes) {
      if (tag === 'cellXfs') inCellStyles = true;
      if (tag !== 'numFmt' && !(tag === 'xf' && inCellStyles)) return;
      const { numFmtId: id, formatCode = builtInFormat(Number(id)) } = attributes();
      const code = decode(formatCode);
      const style = byFormat.get(id) ?? { spell: spellingOf(code, system), unit: currencyIn(code) };
      byFormat.set(id, style);
      if (tag === 'xf') styles.push(style);
    },
    close(tag) {
      if (tag === 'cellXfs') inCellStyles = false;
    },
  });
  return styles;
}

/** Gathers a cell's value, or the runs of its text without the phonetic guides that may follow them. */
class CellText implements Visitor {
  #text = '';
  #inValue = false;
  #inGuide = false;

  open(tag: string): void {
    if (tag === 'rPh') this.#inGuide = true;
    this.#inValue = (tag === 'v' || tag === 't') && !this.#inGuide;
  }

  text(text: string): void {
    if (!this.#inValue) return;
    this.#text += text;
    if (this.#text.length > MAX_CELL_LENGTH) throw new Error(`a cell has over ${MAX_CELL_LENGTH} characters`);
  }

  close(tag: string): void {
    if (tag === 'rPh') this.#inGuide = false;
    this.#inValue = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = '';
    return text.trim();
  }
}

/**
 * The format writes a control character as `_x000D_`. The result is a copy, since V8 keeps a whole piece of the
 * sheet for as long as a reader keeps any text that was cut from it.
 */
function unescaped(cut: string): string {
  const text = Buffer.from(cut).toString();
  if (!text.includes('_x')) return text;
  return text
    .replaceAll(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .trim();
}

async function readTexts(archive: Archive, part: string | undefined): Promise<string[]> {
  if (part === undefined || !archive.has(part)) return [];
  const [texts, cell] = [[] as string[], new CellText()];
  archive.checkSize(part, MAX_MB.text, 'its text');
  await archive.read(part, {
    open: (tag) => cell.open(tag),
    text: (text) => cell.text(text),
    close(tag) {
      cell.close(tag);
      if (tag === 'si' && texts.push(unescaped(cell.take())) > MAX_TEXTS) {
        throw tooLarge(archive.name, `${MAX_TEXTS} different texts`);
      }
    },
  });
  return texts;
}

class RowVisitor extends CellText {
  /** Whole rows, for the caller to take. */
  readonly ready: SheetRecord[] = [];
  readonly #shared: Shared;
  readonly #place: string;
  readonly #headerLine: number;
  #line = 0;
  #lastFilled = 0;
  #width = 0;
  #cells: string[] = [];
  #numbers: number[] = [];
  #units: string[] | undefined;
  #column = -1;
  #cell: Attributes = {};
  #isFormula = false;

  constructor(shared: Shared, place: string, headerLine: number) {
    super();
    this.#shared = shared;
    this.#place = place;
    this.#headerLine = headerLine;
  }

  override open(tag: string, attributes: () => Attributes = () => ({})): void {
    super.open(tag);
    if (tag === 'c') {
      this.#cell = attributes();
      this.#column = this.#cell.r === undefined ? this.#column + 1 : columnOf(this.#cell.r);
      this.#isFormula = false;
    } else if (tag === 'f') this.#isFormula = true;
    else if (tag === 'row') this.#beginRow(Number(attributes().r ?? this.#line + 1));
    else if (tag === 'mergeCell') this.#checkMerge(attributes().ref ?? '');
  }

  override close(tag: string): void {
    super.close(tag);
    if (tag === 'c') this.#endCell();
    else if (tag === 'row' && this.#cells.length > 0) {
      this.#width = Math.max(this.#width, this.#cells.length);
      while (this.#cells.length < this.#width) this.#cells.push('');
      const record = { line: this.#line, cells: this.#cells, numbers: this.#numbers };
      this.ready.push(this.#units ? { ...record, units: this.#units } : record);
      this.#lastFilled = this.#line;
    }
  }

  #beginRow(line: number): void {
    if (!(line > this.#line)) throw new Error(`row ${line} comes after row ${this.#line}`);
    if (line > MAX_ROWS) throw tooLarge(this.#place, `${MAX_ROWS} rows`);
    [this.#line, this.#column, this.#cells, this.#numbers, this.#units] = [line, -1, [], [], undefined];
  }

  #endCell(): void {
    const text = this.#spell(this.take());
    if (text === '') return;
    if (this.#column >= MAX_COLUMNS) {
      throw new Unreadable(
        placeIn(this.#place, this.#line),
        `has more than the limit of ${MAX_COLUMNS} columns`,
      );
    }
    if (this.#column < this.#cells.length) throw new Error(`the cells of row ${this.#line} are out of order`);
    while (this.#cells.length < this.#column) this.#cells.push('');
    this.#cells.push(text);
  }

  #spell(stored: string): string {
    const { t: type = 'n', s: style = 0 } = this.#cell;
    const { texts, styles, awaitsCalculation } = this.#shared;
    const unworked =
      stored === '' ? type !== 'str' || awaitsCalculation : stored === '0' && awaitsCalculation;
    if (this.#isFormula && unworked) return NO_RESULT;
    if (stored === '') return '';
    switch (type) {
      case 'n': {
        const { spell = plain, unit } = styles[Number(style)] ?? {};
        this.#numbers.push(this.#column);
        if (unit && this.#column < MAX_COLUMNS) (this.#units ??= [])[this.#column] = unit;
        return spell(stored);
      }
      case 's': {
        const text = texts[Number(stored)];
        if (text === undefined) throw new Error(`row ${this.#line} refers to text that is missing`);
        return text;
      }
      case 'b':
        return stored === '0' || stored === 'false' ? 'false' : 'true';
      case 'd':
        return withoutMidnight(stored);
      default:
        return unescaped(stored);
    }
  }

  #checkMerge(range: string): void {
    const [top = 0, bottom = top] = range.match(/\d+/g)?.map(Number) ?? [];
    if (bottom === top || top <= this.#headerLine || top >= this.#lastFilled) return;
    const cause = `cells ${range} are merged, so only the first row has their value; unmerge them and fill each row`;
    throw new Unreadable(placeIn(this.#place, top, columnOf(range) + 1), cause);
  }
}

/** `C7` is in column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++) {
    column = column * 26 + (reference.charCodeAt(index) & 31);
  }
  return column - 1;
}
