/** The facts of a bank in memory, as the rows that a stored bank's digest is made from. The columns must stay in step. */

import type { BankConfig } from '../core/bank.js';
import { awaitedRole } from '../core/gates/terms.js';
import { digestFrom, type DigestPart, type FactSum } from '../core/ledger/digest.js';
import type { Account } from '../core/runner/account.js';
import { stateText } from '../core/runner/state.js';
import { formatDay, type Day, type Instant } from '../values/calendar/day.js';
import { shownDay } from '../values/shown.js';
import { RowHashes, timestampText, type Field } from './row-text.js';
import { MemoryStore } from './store.js';
import { ID_IN_SOURCE } from '../core/orders/order.js';
import { KINDS_WITH_IDS } from '../core/record.js';

interface ClockedBank {
  readonly config: BankConfig;
  readonly now: Instant;
  readonly today: Day;
}

export function addPositions(hashes: RowHashes, day: Day, accounts: readonly Account[]): RowHashes {
  const date = formatDay(day);
  for (const { name, product, balance, arrears, accrued, earned, state } of accounts)
    hashes.add([name, date, product, balance, arrears, accrued, earned, stateText(state)]);
  return hashes;
}

export function digestOfMemory(bank: ClockedBank, store: MemoryStore, positions: FactSum): string {
  const sums = { positions } as Record<DigestPart, FactSum>;
  for (const [part, rows] of Object.entries(factsOfMemory(bank, store))) {
    const hashes = new RowHashes();
    for (const row of rows) hashes.add(row);
    sums[part as DigestPart] = hashes;
  }
  return digestFrom(sums);
}

const ORDER_ID = new RegExp(ID_IN_SOURCE);

function withoutId(source: string | null): string | null {
  return source && source.replace(ORDER_ID, '$1');
}

/** All but the positions, which are summed as each day ends. */
export function factsOfMemory(
  { config, now, today }: ClockedBank,
  store: MemoryStore,
): Record<Exclude<DigestPart, 'positions'>, Iterable<readonly Field[]>> {
  const { events, terms, gates } = store;
  const { closes } = store.ledger;
  const all = [...events.all.values()];
  const nameOf = (id: number | null): string | null => {
    if (id === null) return null;
    const { kind, at, source, account, step } = events.get(id);
    return [kind, timestampText(at), withoutId(source), account, step]
      .filter((part) => part !== null)
      .join(' ');
  };

  return {
    bank: rowsOf([config], ({ currency, calendar, start, clock }) => [
      currency.code,
      calendar.timeZone,
      formatDay(start),
      formatDay(today),
      clock === 'simulated' ? timestampText(now) : null,
    ]),
    roots: rowsOf(
      all.filter(({ parent_id }) => parent_id === null),
      (e) => [
        e.kind,
        timestampText(e.at),
        withoutId(e.source),
        e.account,
        e.status,
        e.raisedBy,
        e.workflow,
        KINDS_WITH_IDS.includes(e.kind) ? null : e.data,
      ],
    ),
    continuations: rowsOf(
      all.filter(({ parent_id }) => parent_id !== null),
      (e) => [
        nameOf(e.root_id),
        nameOf(e.parent_id),
        e.kind,
        timestampText(e.at),
        e.account,
        e.step,
        e.status,
        e.raisedBy,
        e.workflow,
        e.data,
      ],
    ),
    accounts: rowsOf(store.accounts.values(), ({ account: a, cause, firstDay, lastDay, accruedIn }) => [
      nameOf(cause),
      a.name,
      a.product,
      a.rules,
      a.status,
      a.frozen !== false,
      formatDay(a.opened),
      formatDay(firstDay),
      shownDay(lastDay),
      a.linkedAccount,
      null,
      a.own?.opening,
      accruedIn,
    ]),
    postings: rowsOf([...store.postings.kept.values()].flat(), ({ context: o, account, interest, ...p }) => [
      nameOf(o.cause),
      o.event === o.cause ? null : nameOf(o.event),
      account.name,
      p.counterparty?.name,
      timestampText(o.now),
      formatDay(o.today),
      formatDay(p.valueDate),
      p.step,
      p.amount,
      p.balance,
      account.product,
      p.ledgerAccount,
      p.rules,
      interest?.accrual,
      interest?.rounding,
      interest?.rate,
      p.basis,
    ]),
    payments: rowsOf(store.payments.values(), (p) => [
      nameOf(p.cause),
      p.payer?.name,
      p.payee?.name,
      p.amount,
      p.deferred,
      nameOf(p.reverses),
      p.reference,
    ]),
    holders: [...store.accounts.values()].flatMap(({ position, holders }) =>
      holders.map((customer, place) => [position.account.name, customer, place]),
    ),
    holds: rowsOf(store.holds.values(), (h) => [
      nameOf(h.id),
      h.account,
      h.to,
      h.amount,
      h.captured,
      h.status,
      timestampText(h.expiresAt),
      h.reference,
    ]),
    corrections: rowsOf(store.histories.corrections, (c) => [
      nameOf(c.cause),
      c.account.name,
      formatDay(c.bookedOn),
      formatDay(c.valueDate),
      c.posted,
      c.was,
      c.paid,
      c.earned,
      c.accrued,
    ]),
    hold_changes: rowsOf(store.holdChanges, ({ hold, cause }) => [nameOf(hold), nameOf(cause)]),
    payment_details: rowsOf(
      [...store.payments.values()].filter(({ details }) => details),
      (p) => [nameOf(p.cause), JSON.stringify(p.details)],
    ),
    settings: rowsOf(terms.settings, (s) => [
      nameOf(s.cause),
      timestampText(s.at),
      timestampText(s.decidedAt),
      s.decidedBy,
      s.scope,
      s.subject,
      s.key,
      JSON.stringify(s.value),
    ]),
    publications: rowsOf(terms.publications, (p) => [nameOf(p.cause), timestampText(p.at), p.series, p.rate]),
    gates: rowsOf(gates.all, ({ context, resolution: r, ...g }) => [
      nameOf(context.cause),
      g.account,
      g.step,
      g.kind,
      g.status,
      g.title,
      g.maker,
      g.person,
      awaitedRole(g),
      // Only a proposal is escalated or decided, or has its outcome counted.
      timestampText(context.now),
      timestampText(g.deadline?.at),
      null,
      null,
      timestampText(r?.at),
      r?.intent,
      r?.by,
      JSON.stringify(r?.answer),
      r?.note,
      null,
    ]),
    messages: rowsOf(gates.messages, (m) => [
      nameOf(m.cause),
      m.account,
      m.step,
      timestampText(m.at),
      m.endpoint,
      m.type,
      JSON.stringify(m.data),
    ]),
    refusals: rowsOf(store.refusals, (r) => [
      timestampText(r.at),
      r.kind,
      r.from,
      r.to,
      r.amount,
      r.refusal.code,
    ]),
    closes: rowsOf(closes, (c) => [
      formatDay(c.day),
      c.netCash,
      c.cashRate,
      c.treasuryInterest,
      c.accruedIn,
      c.reconciled,
    ]),
    close_products: rowsOf(
      closes.flatMap(({ day, products }) => products.map((each) => ({ day, ...each }))),
      (p) => [
        formatDay(p.day),
        p.product,
        p.accounts,
        p.balance,
        p.control,
        p.arrears,
        p.accrued,
        p.paid,
        p.earned,
      ],
    ),
    close_ledger: rowsOf(
      closes.flatMap(({ day, postings }) => postings.map((each) => ({ day, ...each }))),
      (p) => [formatDay(p.day), p.product, p.ledgerAccount, p.postings, p.amount, p.fromAccruals],
    ),
  };
}

function* rowsOf<Fact>(
  facts: Iterable<Fact>,
  rowOf: (fact: Fact) => readonly Field[],
): Generator<readonly Field[]> {
  for (const fact of facts) yield rowOf(fact);
}
