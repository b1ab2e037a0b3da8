/**
 * An array in Postgres's binary format, written a member at a time. So whatever a member came from need not be
 * kept until the array is whole, and Postgres has no text to parse.
 */

export type Cell = string | number | bigint | boolean | null;

/** The ids that Postgres knows its types by. */
const OIDS = { bool: 16, int2: 21, int4: 23, int8: 20, numeric: 1700, text: 25, json: 114 } as const;

export type MemberType = keyof typeof OIDS;

/** Five `int4`s: the dimensions, a flag for nulls that Postgres ignores, the type, the length and the first index. */
const HEADER_BYTES = 20;

/** Each member begins with its size, as an `int4`. */
const SIZE_BYTES = 4;
const NULL_SIZE = -1;

const USUAL_MEMBER_BYTES = 16;
const GROWTH = 3;

const BEYOND_ASCII = /[\u0080-\uffff]/;

const NEGATIVE_SIGN = 0x4000;
const CODE_OF_ZERO = 48;

export class BinaryArray {
  readonly type: MemberType;
  length = 0;
  #bytes: Buffer;
  #view: DataView;
  #end = HEADER_BYTES;

  constructor(type: MemberType, expectedLength = 0) {
    this.type = type;
    this.#bytes = Buffer.allocUnsafe(HEADER_BYTES + USUAL_MEMBER_BYTES * expectedLength);
    this.#view = viewOf(this.#bytes);
  }

  /** Throws for a value that the type cannot hold. A `numeric` must be whole. */
  push(cell: Cell): void {
    if (cell === null) this.#add(NULL_SIZE);
    else if (this.type === 'int8') this.#addInt8(cell);
    else if (this.type === 'numeric') this.#addNumeric(BigInt(cell).toString());
    else if (this.type === 'text' || this.type === 'json') this.#addText(String(cell));
    else this.#addSmall(Number(cell), this.type === 'int4' ? 4 : this.type === 'int2' ? 2 : 1);
  }

  toBuffer(): Buffer {
    [1, 0, OIDS[this.type], this.length, 1].forEach((field, index) => this.#view.setInt32(4 * index, field));
    return this.#bytes.subarray(0, this.#end);
  }

  #addSmall(number: number, size: number): void {
    if (!Number.isInteger(number)) throw new RangeError(`${number} is not a whole number`);
    const at = this.#add(size);
    if (size === 4 && (number | 0) === number) this.#view.setInt32(at, number);
    else this.#bytes.writeIntBE(number, at, size);
  }

  #addInt8(cell: NonNullable<Cell>): void {
    const [number, at] = [Number(cell), this.#add(8)];
    if (!Number.isSafeInteger(number)) return void this.#bytes.writeBigInt64BE(BigInt(cell), at);
    this.#view.setInt32(at, Math.floor(number / 2 ** 32));
    this.#view.setUint32(at + 4, number >>> 0);
  }

  /** The count of its digits in base 10,000, the power of the first, its sign, its decimal places, and the digits. */
  #addNumeric(text: string): void {
    let next = text.charCodeAt(0) < CODE_OF_ZERO ? 1 : 0;
    const count = Math.ceil((text.length - next) / 4);
    const at = this.#add(8 + 2 * count);
    const view = this.#view;
    view.setInt16(at, count);
    view.setInt16(at + 2, count - 1);
    view.setInt16(at + 4, next * NEGATIVE_SIGN);
    view.setInt16(at + 6, 0);
    for (let place = 0; place < count; place += 1) {
      let digit = 0;
      for (const stop = text.length - 4 * (count - 1 - place); next < stop; next += 1)
        digit = 10 * digit + text.charCodeAt(next) - CODE_OF_ZERO;
      view.setInt16(at + 8 + 2 * place, digit);
    }
  }

  /** For a short name, a call to Node's encoder costs more than copying it here. */
  #addText(text: string): void {
    const isAscii = !BEYOND_ASCII.test(text);
    const at = this.#add(isAscii ? text.length : Buffer.byteLength(text));
    if (!isAscii) return void this.#bytes.write(text, at);
    const view = this.#view;
    for (let index = 0; index < text.length; index += 1) view.setUint8(at + index, text.charCodeAt(index));
  }

  /** Begins a member, and returns where its value goes. */
  #add(size: number): number {
    const at = this.#end + SIZE_BYTES;
    this.#end = at + Math.max(size, 0);
    this.length += 1;
    if (this.#end > this.#bytes.length) this.#grow();
    this.#view.setInt32(at - SIZE_BYTES, size);
    return at;
  }

  #grow(): void {
    const larger = Buffer.allocUnsafe(GROWTH * this.#end);
    this.#bytes.copy(larger);
    this.#bytes = larger;
    this.#view = viewOf(larger);
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
