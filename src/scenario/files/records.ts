/** A CSV file as a stream of records, each with its line. */

import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { CsvError, Parser } from 'csv-parse';
import iconv from 'iconv-lite';
import { placeIn, Unreadable } from './findings.js';

const MAX_ROW_BYTES = 65_536;
export const MAX_COLUMNS = 500;
/** A little more than a spreadsheet has, since one may save all its empty rows. */
const MAX_BLANK_ROWS = 1_100_000;

export interface TextFile {
  readonly path: string;
  /** As messages name it. */
  readonly name: string;
  /** Without one: UTF-8, or UTF-16 after its byte-order mark. */
  readonly encoding?: string | undefined;
}

export interface CsvRecord {
  readonly line: number;
  readonly cells: readonly string[];
  /** The cells that a workbook stores as numbers, whose decimal mark is always a point. */
  readonly numbers?: readonly number[];
  /** By column, the currency that a workbook's format shows beside a number. */
  readonly units?: readonly (string | undefined)[];
}

const TOO_LONG = `the row is longer than the limit of ${MAX_ROW_BYTES} bytes, or a quote is never closed`;

const CAUSES: Partial<Record<CsvError['code'], string>> = {
  CSV_MAX_RECORD_SIZE: TOO_LONG,
  CSV_QUOTE_NOT_CLOSED: 'a quote is never closed; the file may be cut short',
  CSV_NON_TRIMABLE_CHAR_AFTER_CLOSING_QUOTE:
    'a quote is not closed where its cell ends; a quote within one is doubled',
};

/** Takes records as they are parsed, which spares each a trip through the stream's queue. */
class RecordParser extends Parser {
  line = 1;
  lastFilled = 0;
  #records: CsvRecord[] = [];

  constructor(delimiter: string) {
    super({
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      bom: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      max_record_size: MAX_ROW_BYTES,
    });
    // `feed` gets the same error through its callback.
    this.on('error', () => {});
  }

  override push(cells: string[] | null): boolean {
    if (cells === null) return super.push(null);
    if (cells.some((cell) => cell !== '')) {
      this.#records.push({ line: this.line, cells });
      this.lastFilled = this.line;
    }
    this.line += 1;
    for (const cell of cells) if (cell.includes('\n')) this.line += cell.split('\n').length - 1;
    return true;
  }

  /** Null is the file's end. The records that came before an error are kept. */
  async feed(bytes: Buffer | string | null): Promise<{ records: CsvRecord[]; error: unknown }> {
    const error = await new Promise((done) =>
      bytes === null ? this.end(done as () => void) : this.write(bytes, done),
    );
    return { records: this.#records.splice(0), error };
  }
}

async function* piecesOf({ path, name, encoding }: TextFile): AsyncGenerator<Buffer | string | null> {
  const bytes = createReadStream(path);
  try {
    yield* encoding === undefined
      ? bytes
      : (pipeline(bytes, iconv.decodeStream(encoding), () => {}) as unknown as Readable);
  } catch (error) {
    throw new Unreadable(name, `cannot be read: ${(error as Error).message}`);
  } finally {
    bytes.destroy();
  }
  yield null;
}

/** Batches of the records that are not blank. Throws `Unreadable`. */
export async function* readRecords(file: TextFile, delimiter: string): AsyncGenerator<readonly CsvRecord[]> {
  const parser = new RecordParser(delimiter);
  let bytesInRow = 0;
  for await (const piece of piecesOf(file)) {
    const lineBefore = parser.line;
    const { records, error } = await parser.feed(piece);
    if (records.length > 0) yield records;
    if (parser.line - parser.lastFilled > MAX_BLANK_ROWS) {
      const cause = `is followed by more than the limit of ${MAX_BLANK_ROWS} blank rows`;
      throw new Unreadable(placeIn(file.name, parser.lastFilled || 1), cause);
    }
    if (error instanceof CsvError) {
      const column = typeof error.index === 'number' ? error.index + 1 : undefined;
      throw new Unreadable(placeIn(file.name, parser.line, column), CAUSES[error.code] ?? error.message);
    }
    if (error) throw error;
    // The parser's own limit counts neither delimiters nor padding.
    bytesInRow = parser.line === lineBefore ? bytesInRow + (piece?.length ?? 0) : 0;
    if (bytesInRow > MAX_ROW_BYTES) throw new Unreadable(placeIn(file.name, parser.line), TOO_LONG);
  }
}
