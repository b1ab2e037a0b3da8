/** Events with enough of what each stands for to say it in a line. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { ORDER_RETRY, ORDER_RUN } from '../../core/runner/effects.js';
import { arrayOf, column } from '../driver/columns.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { table, type Bank } from '../bank/bank.js';
import { Gate } from '../gates/gate.js';
import type { EventView } from './events.js';

const text = z.string().nullable();

const Gist = z.object({
  id: column.number,
  payment: z.object({ from: text, to: text, amount: z.string() }).nullable(),
  publication: z.object({ series: z.string(), rate: z.string() }).nullable(),
  /** One of its settings, and how many it has. */
  setting: z.object({ subject: z.string(), key: z.string(), value: z.unknown(), count: z.int() }).nullable(),
  /** The gate that it waits at, or did. */
  gate: Gate.pick({ title: true, status: true, intent: true, outcome: true, cancelled_by: true })
    .extend({ id: z.int() })
    .nullable(),
  /** For a step that has run and was to move money: what became of that. */
  money: z.enum(['paid', 'paid late', 'missed', 'fell due', 'not paid']).nullable(),
});

export type Headline = EventView & z.infer<typeof Gist>;

/** The postings to the account of the event `e` that its root has caused. */
function postingsOfRoot(bank: Bank): FragmentSqlToken {
  return sql.fragment`${table(bank, 'postings')}
    where cause_id = e.root_id and account_id = (select id from ${table(bank, 'accounts')} where name = e.account)`;
}

/** Of the event `e`: it tried to collect arrears, and got nothing. Version 0.1.0 left one for every day. */
export function isFruitlessRetry(bank: Bank): FragmentSqlToken {
  return sql.fragment`case when e.step like 'retry.%' and e.status = 'done'
    then not exists (select from ${postingsOfRoot(bank)} and event_id = e.id) else false end`;
}

/** A step is `done` once it has run, whether or not its money moved. Its postings tell which. */
function moneyOf(bank: Bank): FragmentSqlToken {
  const postings = postingsOfRoot(bank);
  return sql.fragment`case when e.status <> 'done' or e.parent_id is null then null
    when e.step like 'instalment.%' then coalesce(
      (select case when event_id = e.id then 'paid' else 'paid late' end from ${postings} and step = e.step),
      (select 'missed' from ${table(bank, 'events')} where root_id = e.root_id and account = e.account and parent_id is not null
        and (step = 'missed.' || split_part(e.step, '.', 2) or step like 'retry.%' and parent_id = e.id) limit 1),
      'fell due')
    when starts_with(e.step, ${ORDER_RUN}) then coalesce(
      (select 'not paid' from ${table(bank, 'events')} where root_id = e.root_id and parent_id = e.id
        and starts_with(step, ${ORDER_RETRY}) limit 1),
      (select 'paid' from ${table(bank, 'events')} where source = 'standing_order:' || e.root_id || '.' || (e.data ->> 'number')),
      'not paid')
    when split_part(e.step, '.', 1) in ('retry', 'withdrawal')
      then coalesce((select 'paid' from ${postings} and event_id = e.id limit 1), 'not paid') end`;
}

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
      (select json_build_object('id', id, 'title', title, 'status', status, 'outcome', outcome, 'cancelled_by', cancelled_by,
          'intent', (select intent from ${table(bank, 'resolutions')} where gate_id = g.id))
        from ${table(bank, 'gates')} g
        where cause_id = e.root_id and account = coalesce(e.account, '') and step = coalesce(e.step, 'approval')) as gate,
      ${moneyOf(bank)} as money
    from unnest(${ids}) wanted, lateral (select * from ${table(bank, 'events')} where id = wanted offset 0) e`);
  const byId = new Map(gists.map((gist) => [gist.id, gist]));
  return events.map((event) => {
    const {
      payment = null,
      publication = null,
      setting = null,
      gate = null,
      money = null,
    } = byId.get(event.id) ?? {};
    return {
      ...event,
      payment: payment && { ...payment, amount: formatAmount(BigInt(payment.amount), bank.currency) },
      publication: publication && { ...publication, rate: formatRate(BigInt(publication.rate)) },
      setting,
      gate,
      money,
    };
  });
}
