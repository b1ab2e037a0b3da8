/** `why` for a projected variant: the account is run again, and its postings are explained as a stored bank's are. */

import type { Account } from '../../core/runner/account.js';
import type { Posting } from '../../core/runner/effects.js';
import type { MemoryBank } from '../../memory/bank.js';
import type { MemoryEvent } from '../../memory/events.js';
import type { Banks } from '../../postgres/banks/banks.js';
import type { EventView } from '../../postgres/history/events.js';
import { linkView } from '../../postgres/parameters/product-views.js';
import {
  interestOf,
  LONGEST_LINEAGE,
  type Explanation,
  type Explanations,
  type Narrowing,
} from '../../postgres/why/explanation.js';
import { reasonsOf } from '../../postgres/why/rates.js';
import { runsOf, type Earning } from '../../postgres/why/runs.js';
import type { Explained } from '../../postgres/why/subject.js';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import { formatAmount } from '../../values/money/amount.js';
import type { Projection } from '../projection/record.js';
import { runAccount } from '../projection/results.js';

interface Run {
  readonly bank: MemoryBank;
  readonly account: Account;
  readonly postings: readonly Posting[];
  readonly days: readonly Omit<Earning, 'since'>[];
}

/** Nothing is stored, so a posting's id is its place among the account's, from 1. */
export async function explainProjected(
  banks: Banks,
  projection: Projection,
  variant: string,
  name: string,
  { posting, from = -Infinity, to = Infinity, limit }: Narrowing,
): Promise<Explanations> {
  const run = await runAccount(banks, projection, variant, name);
  const only = typeof posting === 'object' ? (posting.account === name ? posting.place : 0) : posting;
  const ids = run.postings.flatMap(({ valueDate }, index) =>
    valueDate >= from && valueDate <= to && index + 1 === (only ?? index + 1) ? index + 1 : [],
  );
  const subject = subjectOf(run);
  return {
    account: name,
    currency: run.bank.config.currency.code,
    postings: ids.slice(-limit).map((id) => explain(run, subject, id)),
    more: ids.length > limit,
  };
}

function subjectOf({ bank: { config, store }, account }: Run): Explained {
  const own = [...store.events.all.values()].filter((event) => event.account === account.name);
  const reached = own.flatMap(({ kind, parent_id, status, at }) =>
    at !== null && (parent_id === null ? kind === 'opening' : status === 'done') ? at : [],
  );
  return {
    bank: config,
    product: account.product,
    own: account.own,
    rulebook: store.terms.rulebook,
    prunedBefore: null,
    milestones: reached.sort((a, b) => b - a),
  };
}

function explain(
  { bank: { config, store }, postings, days }: Run,
  subject: Explained,
  id: number,
): Explanation {
  const { account, context, interest, rules, ...posting } = postings[id - 1] as Posting;
  const record = {
    id,
    event_id: context.event,
    at: context.now,
    booked_on: context.today,
    rules,
    basis: JSON.parse(posting.basis ?? 'null') as Values | null,
    accrual: interest?.accrual ?? 0n,
    rounding: interest?.rounding ?? null,
    rate: interest?.rate ?? null,
  };
  const before = postings.findLast((each) => each.interest && each.context.today < context.today);
  const since = before?.context.today ?? days[0]?.day ?? context.today;
  const earnings = days.flatMap((each) =>
    each.day >= since && each.day < context.today ? { ...each, since } : [],
  );
  const runs = interest ? runsOf(subject, record, earnings) : [];
  const eventOf = (event: number | null): MemoryEvent | undefined => {
    const found = store.events.all.get(event ?? 0);
    // A root that the snapshot left behind is stood in for by one of this kind, of which only the id is true.
    return found?.kind === 'fork' ? undefined : found;
  };
  const lineage = [eventOf(context.event)];
  while (lineage.length < LONGEST_LINEAGE - 1) lineage.push(eventOf(lineage.at(-1)?.parent_id ?? null));
  return {
    id,
    at: formatInstant(context.now),
    booked_on: formatDay(context.today),
    value_date: formatDay(posting.valueDate),
    account: account.name,
    amount: formatAmount(posting.amount, config.currency),
    balance: formatAmount(posting.balance, config.currency),
    step: posting.step,
    counterparty: posting.counterparty?.name ?? null,
    ledger_account: posting.ledgerAccount,
    cause_id: context.cause,
    cause_kind: eventOf(context.cause)?.kind ?? '',
    reference: store.payments.get(context.cause)?.reference ?? null,
    rules,
    basis: record.basis,
    interest: interest && interestOf(subject, record, runs),
    rates: reasonsOf(subject, record, runs).map(({ rate, days, links }) => ({
      rate,
      days,
      chain: links.map((link) => ({
        ...linkView(link),
        raised_by: eventOf(link.cause)?.raisedBy ?? null,
      })),
    })),
    payment: null,
    causes: [...new Set([...lineage, eventOf(context.cause)])].flatMap((each) =>
      each ? eventView(each) : [],
    ),
  };
}

function eventView(event: MemoryEvent): EventView {
  const { id, kind, at, parent_id, root_id, status, raisedBy, account, step, data, workflow } = event;
  const place = { id, kind, at: at === null ? null : formatInstant(at), parent_id, root_id, status };
  return {
    ...place,
    raised_by: raisedBy,
    account,
    step,
    data: JSON.parse(data ?? 'null'),
    workflow,
    answer: event.answer,
  };
}
