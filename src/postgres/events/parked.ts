/** The continuations that products have parked, read so that a bank in memory can go on with them. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { ParkedImage } from '../../memory/image.js';
import { table, type Bank } from '../bank/bank.js';
import { millisecondsOf, packed, unpack, unpacker } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

const { fragment } = sql;

export const IS_PARKED = fragment`parent_id is not null and status in ('pending', 'waiting')`;
export const IS_PRODUCTS = fragment`kind || '' = 'continuation' and workflow is null`;

const Packed = z.record(z.enum(['accounts', 'numbers', 'steps', 'data']), z.string().nullable());

/** Those that products have parked for a range of accounts. Every loan has one, so they are read as columns. */
export async function readContinuations(
  session: Session,
  bank: Bank,
  { first, last }: { readonly first: number; readonly last: number },
): Promise<ParkedImage[]> {
  const columns = await session.one(sql.type(Packed)`
    select ${packed(fragment`name`)} as accounts, ${packed(fragment`step`)} as steps,
      ${packed(fragment`concat_ws(' ', root_id, ${millisecondsOf(fragment`at`)}, ordinal, depth)`)} as numbers,
      ${packed(fragment`translate(data::text, E'\\n', ' ')`)} as data
    from ${table(bank, 'accounts')} a, lateral (
      select root_id, at, ordinal, step, data, depth from ${table(bank, 'events')}
      where account = a.name and ${IS_PARKED} and ${IS_PRODUCTS} offset 0) e
    where a.id between ${first} and ${last}`);
  const [steps, numbers, data] = [unpacker(columns.steps), unpacker(columns.numbers), unpacker(columns.data)];
  return unpack(columns.accounts).map((account) => {
    const [root_id = 0, at = 0, ordinal = 0, depth = 0] = numbers().split(' ').map(Number);
    const [step, given] = [steps(), data() || null];
    return {
      root_id,
      kind: 'continuation',
      at,
      ordinal,
      status: 'pending',
      account,
      step,
      data: given,
      workflow: null,
      depth,
      answer: null,
    };
  });
}
