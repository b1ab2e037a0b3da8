/** Events with enough of what each stands for to say it in a line. */

import { sql } from 'slonik';
import { z } from 'zod';
import { arrayOf, column } from '../driver/columns.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { table, type Bank } from '../bank/bank.js';
import type { EventView } from './events.js';

const text = z.string().nullable();

const Gist = z.object({
  id: column.number,
  payment: z.object({ from: text, to: text, amount: z.string() }).nullable(),
  publication: z.object({ series: z.string(), rate: z.string() }).nullable(),
  /** One of its settings, and how many it has. */
  setting: z.object({ subject: z.string(), key: z.string(), value: z.unknown(), count: z.int() }).nullable(),
  /** The gate that it waits at, or did. */
  gate: z.object({ id: z.int(), title: z.string() }).nullable(),
});

export type Headline = EventView & z.infer<typeof Gist>;

export async function withHeadlines(bank: Bank, events: readonly EventView[]): Promise<Headline[]> {
  const [accounts, settings] = [table(bank, 'accounts'), table(bank, 'settings')];
  const ids = arrayOf(
    'int8',
    events.map(({ id }) => id),
  );
  const gists = await bank.database.pool.any(sql.type(Gist)`
    select e.id,
      (select json_build_object('from', (select name from ${accounts} where id = payer_id),
          'to', (select name from ${accounts} where id = payee_id), 'amount', amount::text)
        from ${table(bank, 'payments')} where cause_id = e.id) as payment,
      (select json_build_object('series', series, 'rate', rate::text) from ${table(bank, 'publications')}
        where e.kind = 'publication' and cause_id = e.id limit 1) as publication,
      (select json_build_object('subject', subject, 'key', key, 'value', value, 'count', count(*) over ())
        from ${settings} where cause_id = e.id limit 1) as setting,
      (select json_build_object('id', id, 'title', title) from ${table(bank, 'gates')}
        where cause_id = e.root_id and account = coalesce(e.account, '') and step = coalesce(e.step, 'approval')) as gate
    from unnest(${ids}) wanted, lateral (select * from ${table(bank, 'events')} where id = wanted offset 0) e`);
  const byId = new Map(gists.map((gist) => [gist.id, gist]));
  return events.map((event) => {
    const { payment = null, publication = null, setting = null, gate = null } = byId.get(event.id) ?? {};
    return {
      ...event,
      payment: payment && { ...payment, amount: formatAmount(BigInt(payment.amount), bank.currency) },
      publication: publication && { ...publication, rate: formatRate(BigInt(publication.rate)) },
      setting,
      gate,
    };
  });
}
