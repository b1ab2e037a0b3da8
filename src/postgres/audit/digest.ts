/** The facts of a stored bank, summed for its digest. The memory store spells the same rows. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { DIGEST_PARTS, digestFrom, type DigestPart, type FactSum } from '../../core/ledger/digest.js';
import { ID_IN_SOURCE } from '../../core/orders/order.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { inSnapshot } from '../driver/snapshot.js';
import { IS_BY_MIGRATION } from '../parameters/collection.js';
import { keptPositions } from '../accounts/kept-positions.js';
import { KINDS_WITH_IDS } from '../../core/record.js';

export function readDigest(bank: Bank): Promise<string> {
  return inSnapshot(bank.database.pool, (snapshot) => digestOf(snapshot, bank));
}

export async function digestOf(snapshot: Session, bank: Bank): Promise<string> {
  const digest = new Digest(bank);
  await digest.sumIn(snapshot);
  return digest.value;
}

/** Connections that see one moment may share the work, each taking the next part that is left. */
export class Digest {
  readonly #bank: Bank;
  readonly #left = DIGEST_PARTS.values();
  readonly #sums = {} as Record<DigestPart, FactSum>;

  constructor(bank: Bank) {
    this.#bank = bank;
  }

  /** Once every `sumIn` has ended. */
  get value(): string {
    return digestFrom(this.#sums);
  }

  async sumIn(snapshot: Session): Promise<void> {
    const bank = this.#bank;
    // A partition that is being pruned stays for whoever holds this.
    await snapshot.query(sql.unsafe`lock table only ${table(bank, 'positions')} in access share mode`);
    const facts = factsOf(bank);
    for (const part of this.#left) {
      this.#sums[part] = await snapshot.one(sql.type(
        z.object({ facts: column.bigint, hashes: column.bigint }),
      )`
        select sum(facts) as facts, sum(hashes) as hashes from (
          ${summed(facts[part])}
          union all select positions, hashes from ${table(bank, 'prunings')} where ${part === 'positions'}
        ) parts`);
    }
  }
}

/** One row: how many `facts` there are, and the sum of their `hashes`. */
export function summed(facts: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`
    select count(*) as facts,
      coalesce(sum(('x' || encode(substr(sha256(textsend(fact::text)), 1, 8), 'hex'))::bit(64)::int8), 0) as hashes
    from (${facts}) fact`;
}

export function positionFacts(bank: Bank, positions: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`
    select name, day, p.product, balance, arrears, accrued, earned, state
    from (${positions}) p left join ${table(bank, 'accounts')} a on a.id = account_id`;
}

export function factsOf(bank: Bank): Record<DigestPart, FragmentSqlToken> {
  const of = (name: string): ReturnType<typeof table> => table(bank, name);
  // A gate's id is a surrogate, so an approved command's source is only that it came through one.
  const source = sql.fragment`case when source like '%gate:%' then regexp_replace(source, '^(([0-9]+:)?gate):[0-9]+$', '\\1')
    when starts_with(source, 'standing_order:') then regexp_replace(source, ${ID_IN_SOURCE}, '\\1') else source end`;
  // What an event stands for. A continuation's account and step are unique under its root.
  const named = sql.fragment`(
    select id, concat_ws(' ', kind, at, ${source}, account, step) as name from ${of('events')})`;
  // For columns that few rows fill, where a join would read every event.
  const nameOf = (id: FragmentSqlToken): FragmentSqlToken =>
    sql.fragment`case when ${id} is not null then (select name from ${named} event where event.id = ${id}) end`;
  const itsCause = nameOf(sql.fragment`cause_id`);
  return {
    bank: sql.fragment`
      select currency, time_zone, start, today, case when clock = 'simulated' then now end
      from ${of('bank')}, ${of('clock')}`,
    roots: sql.fragment`
      select kind, at, ${source}, account, status, raised_by, workflow,
        case when kind <> all (${arrayOf('text', KINDS_WITH_IDS)}) then data end
      from ${of('events')} where parent_id is null`,
    continuations: sql.fragment`
      select root.name, parent.name, kind, at, account, step, status, raised_by, workflow, data
      from ${of('events')} e left join ${named} root on root.id = root_id left join ${named} parent on parent.id = parent_id
      where parent_id is not null`,
    accounts: sql.fragment`
      select cause.name, a.name, product, rules, status, frozen, opened, first_day, last_day, linked_account, null::text,
        own, accrued_in
      from ${of('accounts')} a left join ${named} cause on cause.id = cause_id`,
    positions: positionFacts(bank, keptPositions(bank)),
    postings: sql.fragment`
      select cause.name, ${nameOf(sql.fragment`nullif(event_id, p.cause_id)`)}, a.name, other.name,
        at, booked_on, value_date, step, amount, balance, p.product,
        ledger_account, p.rules, accrual, rounding, rate, basis
      from ${of('postings')} p left join ${named} cause on cause.id = p.cause_id
        left join ${of('accounts')} a on a.id = account_id left join ${of('accounts')} other on other.id = counterparty_id`,
    payments: sql.fragment`
      select cause.name, payer.name, payee.name, amount, deferred, ${nameOf(sql.fragment`reverses`)}, reference
      from ${of('payments')} p left join ${named} cause on cause.id = p.cause_id
        left join ${of('accounts')} payer on payer.id = payer_id left join ${of('accounts')} payee on payee.id = payee_id`,
    holds: sql.fragment`
      select ${itsCause}, account, payee, amount, captured, status, expires_at, reference from ${of('holds')}`,
    holders: sql.fragment`
      select name, customer, place from ${of('holdings')} join ${of('accounts')} a on a.id = account_id where until is null`,
    corrections: sql.fragment`
      select ${itsCause}, (select name from ${of('accounts')} where id = account_id), booked_on, value_date, posted,
        was, interest_paid, interest_earned, accrued
      from ${of('corrections')}`,
    hold_changes: sql.fragment`
      select ${nameOf(sql.fragment`hold_id`)}, ${itsCause} from ${of('hold_changes')}`,
    payment_details: sql.fragment`select ${itsCause}, details from ${of('payments')} where details is not null`,
    settings: sql.fragment`
      select ${itsCause}, effective_at, decided_at, decided_by, scope, subject, key, value from ${of('settings')}
      where not ${IS_BY_MIGRATION}`,
    publications: sql.fragment`select ${itsCause}, at, series, rate from ${of('publications')}`,
    // A round, and what became of a message, follow from the wall and the outside. A payload may hold ids.
    gates: sql.fragment`
      select cause.name, account, step, kind, status, title, maker, waits_on_person, waits_on_role, opened_at, deadline_at,
        escalated_at, decided_at, r.at, intent, resolved_by, answer, note, case when kind = 'proposal' then outcome end
      from ${of('gates')} g join ${named} cause on cause.id = cause_id left join ${of('resolutions')} r on gate_id = g.id`,
    messages: sql.fragment`
      select cause.name, account, step, at, endpoint, type, data
      from ${of('outbox')} left join ${named} cause on cause.id = cause_id`,
    refusals: sql.fragment`select at, kind, payer, payee, amount, reason from ${of('refusals')}`,
    closes: sql.fragment`select day, net_cash, cash_rate, treasury_interest, accrued_in, reconciled from ${of('closes')}`,
    close_products: sql.fragment`select * from ${of('close_products')}`,
    close_ledger: sql.fragment`select * from ${of('close_ledger')}`,
  };
}
