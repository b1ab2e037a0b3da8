/** Finds a file's header, and the column that holds each field. */

import { distance } from 'fastest-levenshtein';
import { asYaml, placeIn, Unreadable, type Findings } from './findings.js';
import {
  checkWidth,
  looksLikeRow,
  onlyFit,
  readHeads,
  withNumberedHeader,
  type Grid,
  type Head,
} from './grids.js';
import { MAX_COLUMNS, type CsvRecord } from './records.js';
import { DIRECTION, type FileSource, type Has, type Layout } from './rows.js';
import {
  CREDIT_WORDS,
  DEBIT_WORDS,
  hintedFields,
  isAmong,
  keyOf,
  REMARK_HEADER,
  usualField,
  wordsOf,
} from './vocabulary.js';

/** Losing one of these changes no figure, so a column that merely mentions one is left alone. */
const DESCRIPTIVE = new Set(['name', 'customer', 'reference', 'currency']);

/** A unit may follow a name, as in `Balance (GBP)`. One with digits would scale the column, and is no unit. */
const UNIT = /[([]\s*(?:in )?([A-Z]{3})S?\s*[)\]]$/;

export interface Header {
  readonly grid: Grid;
  /** Rows are the records after this line. */
  readonly line: number;
  /** What stands above it. */
  readonly titles?: readonly CsvRecord[];
  readonly names: readonly string[];
  readonly columns: ReadonlyMap<string, number>;
  /** The columns that give no field, and that the scenario does not mention. */
  readonly unread: readonly number[];
}

/** A column's claim to a field. The scenario's word ranks first, then the field's own name, then its usual ones. */
interface Claim {
  readonly field: string;
  readonly rank: number;
}

const [MAPPED, OWN_NAME, USUAL_NAME] = [0, 1, 2];

export type ClaimOf = (name: string) => Claim | undefined;

interface Candidate extends Head {
  readonly header: CsvRecord;
  readonly fields: number;
  readonly complete: boolean;
}

/** The header is the first row that names the most fields. Undefined once its errors are reported. */
export async function findHeader(
  source: FileSource,
  layout: Layout,
  findings: Findings,
): Promise<Header | undefined> {
  const claimOf = claims(source, layout);
  const byNumber = Object.values(source.columns).some((name) => /^column \d+$/i.test(name));
  const heads = (await readHeads(source)).map((head) => (byNumber ? withNumberedHeader(head) : head));
  const byMerit = (a: Candidate, b: Candidate): number => +b.complete - +a.complete || b.fields - a.fields;
  const candidates = heads
    .flatMap((head) => {
      const rows = head.records.map((header) => {
        const found = new Set(
          header.cells.slice(0, MAX_COLUMNS).flatMap((name) => claimOf(name)?.field ?? []),
        );
        const lacking = layout.lacks((field) => found.has(field) || Object.hasOwn(source.defaults, field));
        return { ...head, header, fields: found.size, complete: lacking.length === 0 };
      });
      return rows.sort(byMerit).slice(0, 1);
    })
    .sort(byMerit);
  const fits = candidates.filter(({ complete }) => complete);
  const best = onlyFit(source, fits) ?? candidates[0];
  const fault = heads[0]?.fault;
  if (fault && !best?.fields && !best?.complete) throw fault;
  if (!best) throw new Unreadable(placeIn(source.name, 1), 'the file is empty; it needs a header');
  checkWidth(best.grid, best.header);
  const first =
    best.fields === 0 &&
    !best.complete &&
    heads.find(({ records }) => records[0] && looksLikeRow(records[0]));
  if (first) {
    const needed = layout.lacks((field) => Object.hasOwn(source.defaults, field));
    throw new Unreadable(
      placeIn(first.grid.name, first.records[0]?.line ?? 1),
      `the file has no header; name its columns by number, with columns: { ${needed.map((field) => `${field}: column N`).join(', ')} }`,
    );
  }
  return new Binding(source, layout, best).bind(claimOf, findings);
}

export function claims(source: FileSource, { fields, headers, onlyIfMapped = [] }: Layout): ClaimOf {
  const mapped = new Map(Object.entries(source.columns).map(([field, name]) => [keyOf(name), field]));
  if (source.sign) mapped.set(keyOf(source.sign.column), mapped.get(keyOf(source.sign.column)) ?? DIRECTION);
  const free = [...fields.keys()].filter(
    (field) => !Object.hasOwn(source.columns, field) && !onlyIfMapped.includes(field),
  );
  const ignored = new Set(source.ignore.map(keyOf));
  const claimOf: ClaimOf = (name) => {
    const key = keyOf(name);
    const [given, own] = [mapped.get(key), free.find((field) => keyOf(field) === key)];
    if (given !== undefined && (given !== DIRECTION || own === undefined))
      return { field: given, rank: MAPPED };
    if (ignored.has(key)) return undefined;
    if (own !== undefined) return { field: own, rank: OWN_NAME };
    const field = headers && usualField(headers, name);
    if (field === undefined || !free.includes(field)) return undefined;
    // Any of a statement's dates will do, in order of preference. Two names for another field are a tie.
    return { field, rank: USUAL_NAME + (field === 'at' ? (headers?.usual.at?.indexOf(key) ?? 0) : 0) };
  };
  return (name) => claimOf(name) ?? (ignored.has(keyOf(name)) ? undefined : claimOf(name.replace(UNIT, '')));
}

/** The currency that a header says its column is in, as a code or a symbol. */
export function unitIn(name: string): string | undefined {
  return UNIT.exec(name)?.[1] ?? /\p{Sc}/u.exec(name)?.[0];
}

/** Gives each field of one header its column, and accounts for the columns that are left. */
class Binding {
  readonly #source: FileSource;
  readonly #layout: Layout;
  readonly #head: Candidate;
  readonly #names: readonly string[];
  readonly #columns = new Map<string, number>();
  readonly #errors: [place: string, cause: string][] = [];
  readonly #has: Has = (field) => this.#columns.has(field) || Object.hasOwn(this.#source.defaults, field);

  constructor(source: FileSource, layout: Layout, head: Candidate) {
    this.#source = source;
    this.#layout = layout;
    this.#head = head;
    this.#names = head.header.cells;
  }

  bind(claimOf: ClaimOf, findings: Findings): Header | undefined {
    this.#bindFields(claimOf);
    this.#bindDirection();
    const unread = this.#requireColumns() ? this.#unread() : [];
    for (const index of unread) this.#explain(index, findings);
    for (const [place, cause] of this.#errors) findings.error(place, cause);
    if (this.#errors.length > 0) return undefined;
    const { grid, header, records } = this.#head;
    const titles = records.filter(({ line }) => line < header.line);
    return { grid, line: header.line, titles, names: this.#names, columns: this.#columns, unread };
  }

  #place(index?: number): string {
    const { grid, header } = this.#head;
    if (index === undefined) return placeIn(grid.name, header.line);
    return placeIn(grid.name, header.line, index + 1, this.#names[index]);
  }

  #indexOf(name: string): number {
    return this.#names.findIndex((each) => keyOf(each) === keyOf(name));
  }

  #bindFields(claimOf: ClaimOf): void {
    const all = this.#names.flatMap((name, index) => {
      const claim = name === '' ? undefined : claimOf(name);
      return claim ? [{ ...claim, name, index }] : [];
    });
    for (const { field, rank, name, index } of all) {
      if (all.some((other) => other.field === field && other.rank < rank)) continue;
      if (!this.#columns.has(field)) this.#columns.set(field, index);
      else {
        const fix = rank < USUAL_NAME ? '' : `; say which, such as columns: { ${field}: ${asYaml(name)} }`;
        this.#errors.push([this.#place(index), `is a second column for ${field}${fix}`]);
      }
    }
  }

  /** The column that `sign` names, or else the only one whose first rows have nothing but the usual words. */
  #bindDirection(): void {
    const { sign } = this.#source;
    const signed = this.#layout.direction?.(this.#has);
    if (sign) {
      if (!signed)
        this.#errors.push([this.#source.placeOf('sign'), 'this file has no amount for it to sign']);
      if (this.#indexOf(sign.column) >= 0) this.#columns.set(DIRECTION, this.#indexOf(sign.column));
      return;
    }
    if (!signed) return;
    const rows = this.#head.records.filter(({ line }) => line > this.#head.header.line);
    const found = this.#unread().flatMap((index) => {
      const words = rows.map(({ cells }) => cells[index] ?? '').filter((word) => word !== '');
      const debits = words.map((word) => isAmong(DEBIT_WORDS, word));
      const usual = words.every((word, row) => debits[row] || isAmong(CREDIT_WORDS, word));
      // A column of dashes, or one that is mostly empty, is only a column with nothing to say.
      const telling = words.some((word) => word !== '-') && words.length * 2 >= rows.length;
      return usual && telling ? [{ index, debits: debits.join() }] : [];
    });
    if (found[0] && found.every(({ debits }) => debits === found[0]?.debits))
      this.#columns.set(DIRECTION, found[0].index);
  }

  /** Says whether the file has all that the layout and the scenario ask for. */
  #requireColumns(): boolean {
    const { columns, where, sign } = this.#source;
    const unbound = Object.entries(columns).flatMap(([field, name]) =>
      this.#columns.has(field) ? [] : name,
    );
    const named = [...Object.keys(where), ...(sign ? [sign.column] : [])];
    const causes = [
      ...this.#layout
        .lacks(this.#has)
        .filter((field) => !Object.hasOwn(columns, field))
        .map(
          (field) =>
            `has no column for ${field}; add one, or name it with columns: { ${field}: HEADER }` +
            (field === 'account' || field === 'product' ? `, or give defaults: { ${field}: NAME }` : ''),
        ),
      ...[...unbound, ...named.filter((name) => this.#indexOf(name) < 0)].map(
        (name) => `has no column "${name}"`,
      ),
    ];
    for (const cause of causes) this.#errors.push([this.#place(), `the header ${cause}`]);
    return causes.length === 0;
  }

  #unread(): number[] {
    const mentioned = new Set([...this.#source.ignore, ...Object.keys(this.#source.where)].map(keyOf));
    const bound = new Set(this.#columns.values());
    return this.#names.flatMap((name, index) =>
      bound.has(index) || (name !== '' && mentioned.has(keyOf(name))) ? [] : index,
    );
  }

  /** An unknown column is an error if it may be a field that the file lacks, and otherwise a note. */
  #explain(index: number, findings: Findings): void {
    const name = this.#names[index] ?? '';
    if (name === '') return;
    const meant =
      suspectedField(this.#layout, name, this.#has, (field) => this.#columns.has(field)) ??
      (REMARK_HEADER.test(keyOf(name)) ? undefined : this.#layout.expects?.(this.#has)[0]);
    if (meant === undefined)
      return findings.note(this.#place(index), 'is not a known column, and is ignored');
    const fixes = `give columns: { ${meant}: ${asYaml(name)} } if so, or ignore: [${asYaml(name)}] if not`;
    this.#errors.push([this.#place(index), `is not a known column, and may be meant as ${meant}; ${fixes}`]);
  }
}

/** The field that an unknown column may give, of those that have no column yet. */
export function suspectedField(layout: Layout, name: string, has: Has, hasColumn = has): string | undefined {
  const { fields, headers, onlyIfMapped = [] } = layout;
  const spare = [...onlyIfMapped, ...(layout.spares?.(has) ?? [])];
  const absent = [...fields.keys()].filter((field) => !hasColumn(field) && !spare.includes(field));
  const hinted = (headers ? hintedFields(headers, name) : [])
    .filter((field) => fields.has(field))
    .slice(0, 1);
  return (
    hinted.find((field) => absent.includes(field) && !DESCRIPTIVE.has(field)) ??
    absent.find((field) => resembles(name, field))
  );
}

/** A slip of the keys, an abbreviation, or the field's name among other words. */
function resembles(name: string, field: string): boolean {
  const [written, wanted] = [keyOf(name), keyOf(field)];
  const slips = wanted.length > 5 ? 2 : 1;
  if (written[0] === wanted[0] && distance(written, wanted) <= slips) return true;
  if (written.split('').sort().join() === wanted.split('').sort().join()) return true;
  if (DESCRIPTIVE.has(field)) return false;
  const among = `_${wordsOf(name).join('_')}_`.includes(`_${field}_`);
  return among || (written.length >= 3 && wanted.startsWith(written));
}
