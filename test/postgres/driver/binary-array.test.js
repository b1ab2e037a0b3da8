import { expect } from 'chai';
import fc from 'fast-check';
import { sql } from 'slonik';
import { arrayOf, ColumnArrays, commas } from '#src/postgres/driver/columns.js';
import { useBanks } from '../../support/stepping.js';

const INT8 = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

const around = (...edges) =>
  edges.flatMap((edge) => [edge - 1n, edge, edge + 1n, -edge - 1n, -edge, 1n - edge]);

const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' })).filter((each) => !each.includes('\0'));

/** For each type: what to draw from, and what always to try. */
const MEMBERS = {
  bool: [fc.boolean(), []],
  int2: [fc.integer({ min: -32_768, max: 32_767 }), [-32_768, 32_767]],
  int4: [fc.integer(), [-(2 ** 31), 2 ** 31 - 1]],
  int8: [
    fc.oneof(fc.bigInt(INT8), fc.maxSafeInteger()),
    [...around(0n, 2n ** 31n, 2n ** 32n, 2n ** 53n), INT8.min, INT8.max],
  ],
  numeric: [fc.bigInt(), [...around(0n, 10n ** 4n, 10n ** 8n, 10n ** 40n), '-12345678901234567890']],
  text: [text, ['', 'NULL', '{"a\\b",}', '\u007f', '\u0080', '😀', 'long'.repeat(10_000)]],
  json: [text.map((each) => JSON.stringify({ each })), ['null']],
};

describe('arrays sent in binary', () => {
  const place = useBanks();
  const read = (query) => place.banks.host.database.pool.any(query);
  const spelled = async (type, cells) =>
    (await read(sql.unsafe`select unnest(${arrayOf(type, cells)})::text as cell`)).map(({ cell }) => cell);

  for (const [type, [drawn, edges]] of Object.entries(MEMBERS)) {
    it(`reach Postgres as they were, for ${type}`, async () => {
      const cells = [...edges, ...fc.sample(fc.option(drawn), { seed: 1, numRuns: 500 })];
      expect(await spelled(type, cells)).to.eql(cells.map((cell) => (cell === null ? null : String(cell))));
      expect([await spelled(type, []), await spelled(type, [null])]).to.eql([[], [null]]);
    });
  }

  it('refuse a number that their type would wrap or round', () => {
    const unfit = {
      int2: [32_768, -32_769],
      int4: [2 ** 31, -(2 ** 31) - 1],
      int8: [INT8.max + 1n, INT8.min - 1n],
      numeric: ['1.5'],
    };
    for (const [type, cells] of Object.entries(unfit)) {
      for (const cell of [...cells, 0.5, NaN, Infinity]) expect(() => arrayOf(type, [cell]), type).to.throw();
    }
  });

  it('keep their rows in line when some are passed over', async () => {
    const columns = new ColumnArrays({ a: ['int4', ([a]) => a], b: ['text', ([, b]) => b] });
    columns.put(1, [1, null]);
    columns.put(2, [null, 'two']);
    columns.put(4, [4, null]);
    const rows = await read(sql.unsafe`select * from unnest(${commas(columns.values())}) given (a, b)`);
    expect(rows.map(({ a, b }) => `${a} ${b}`)).to.eql([
      'null null',
      '1 null',
      'null two',
      'null null',
      '4 null',
    ]);
  });

  it('send the usual value of a column once', async () => {
    const columns = new ColumnArrays({ a: ['text', (a) => a] }, ['a']);
    ['usual', 'other', 'usual', 'usual'].forEach((row, index) => columns.put(index, row));
    const [usual, array] = columns.values();
    expect([usual, await read(sql.unsafe`select unnest(${array}) as a`)]).to.eql([
      'usual',
      [{ a: null }, { a: 'other' }],
    ]);
  });
});
