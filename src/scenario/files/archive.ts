/** An `.xlsx` file is a zip archive of XML parts. This streams each part's tags, within limits. */

import { readFile, stat } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { decode, Parser } from 'saxen';
import { fromBufferPromise, type Entry, type ZipFile } from 'yauzl';
import { Unreadable } from './findings.js';

const MB = 1_000_000;
const MAX_PACKED_MB = 100;
const MAX_PARTS = 10_000;
/** The parser keeps an unfinished tag or text, and the names of all open tags, so both are bounded. */
const MAX_BYTES_WITHOUT_A_TAG = MB;
const MAX_DEPTH = 100;

export type Attributes = Readonly<Partial<Record<string, string>>>;

/** Tags come without their namespace's prefix. Attributes come as written, so free text needs `decode`. */
export interface Visitor {
  open?(tag: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

export class Archive {
  /** As messages name the file. */
  readonly name: string;
  readonly #zip: ZipFile;
  readonly #parts: ReadonlyMap<string, Entry>;

  private constructor(name: string, zip: ZipFile, parts: ReadonlyMap<string, Entry>) {
    this.name = name;
    this.#zip = zip;
    this.#parts = parts;
  }

  /** The packed bytes stay in memory, so there is nothing to close. */
  static async open(path: string, name: string): Promise<Archive> {
    try {
      if ((await stat(path)).size > MAX_PACKED_MB * MB) throw tooLarge(name, `${MAX_PACKED_MB} MB`);
      const zip = await fromBufferPromise(await readFile(path));
      if (zip.entryCount > MAX_PARTS) throw tooLarge(name, `${MAX_PARTS} parts`);
      const parts = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
      return new Archive(name, zip, parts);
    } catch (error) {
      throw asUnreadable(name, error);
    }
  }

  has(part: string): boolean {
    return this.#parts.has(part.toLowerCase());
  }

  /** Goes by the size that the archive declares; the unpacking fails as soon as a part outgrows that. */
  checkSize(part: string, maxMb: number, what: string): void {
    const size = this.#parts.get(part.toLowerCase())?.uncompressedSize ?? 0;
    if (size > maxMb * MB) throw tooLarge(this.name, `${maxMb} MB for ${what}, unpacked`);
  }

  /** Pauses after each piece of the part, so that the caller can take what its visitor has gathered. */
  async *scan(part: string, visitor: Visitor): AsyncGenerator<void> {
    let [depth, bytesWithoutTag, checksum] = [0, 0, 0];
    const parser = new Parser()
      .on('openTag', (tag, attributes) => {
        if (++depth > MAX_DEPTH) throw new Error(`${part} is nested too deeply`);
        bytesWithoutTag = 0;
        visitor.open?.(withoutPrefix(tag), attributes as () => Attributes);
      })
      .on('closeTag', (tag) => {
        depth -= 1;
        visitor.close?.(withoutPrefix(tag));
      })
      .on('text', (text) => visitor.text?.(decode(text)))
      .on('cdata', (text) => visitor.text?.(text));
    try {
      const entry = this.#parts.get(part.toLowerCase());
      if (!entry) throw new Error(`it has no ${part}`);
      const decoder = new TextDecoder();
      for await (const bytes of (await this.#zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        checksum = crc32(bytes, checksum);
        bytesWithoutTag += bytes.length;
        parser.write(decoder.decode(bytes, { stream: true }));
        if (bytesWithoutTag > MAX_BYTES_WITHOUT_A_TAG) throw tooLarge(this.name, '1 MB for a cell');
        yield;
      }
      parser.end();
      if (checksum !== entry.crc32) throw new Error(`${part} is damaged`);
    } catch (error) {
      throw asUnreadable(this.name, error);
    }
  }

  async read(part: string, visitor: Visitor): Promise<void> {
    const pieces = this.scan(part, visitor);
    while (!(await pieces.next()).done);
  }
}

function withoutPrefix(tag: string): string {
  return tag.slice(tag.indexOf(':') + 1);
}

export function tooLarge(place: string, limit: string): Unreadable {
  return new Unreadable(place, `is past a workbook's limit of ${limit}; save the sheet as CSV`);
}

function asUnreadable(name: string, error: unknown): Unreadable {
  if (error instanceof Unreadable) return error;
  const cause = (error as Error).message.split('\n')[0]?.replace(/\.$/, '');
  return new Unreadable(name, `cannot be read as a workbook (${cause}); save it again as .xlsx or CSV`);
}
