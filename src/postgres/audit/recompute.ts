/** Interest worked out again, by running the day rule once more on each stored position. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Account } from '../../core/runner/account.js';
import { Runner } from '../../core/runner/runner.js';
import { sweepRunner } from '../../core/sweep.js';
import { endOf } from '../../rules/parameters/history.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { readAccounts, type AccountRange } from '../accounts/read.js';
import { lastAccountId } from '../accounts/write.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, asTimestamp, column, packed, unpack } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { SweptRow } from '../events/swept.js';
import { readPresent } from '../parameters/rulebook.js';
import { sweepOf, type Sweep } from '../sweep/sweep.js';
import { EXAMPLES, type CheckResult } from './check.js';

const RANGE = 5000;

interface Findings {
  problems: number;
  readonly examples: string[];
  readonly lacking: Set<string>;
}

export async function replayDays(
  snapshot: Session,
  bank: Bank,
  prunedBefore: Day | null,
): Promise<CheckResult> {
  await snapshot.query(sql.unsafe`set local enable_seqscan = off`);
  const { rulebook } = await readPresent(snapshot, bank);
  const accounts = await lastAccountId(snapshot, bank);
  const days = await snapshot.any(sql.type(SweptRow)`
    select id, root_id, kind, at, ordinal, held as stalled from ${table(bank, 'events')}
    where kind = 'day' and at > ${asTimestamp(bank.calendar.startOf(bank.start))} order by id`);
  const setAside = await readSetAside(snapshot, bank);
  const findings: Findings = { problems: 0, examples: [], lacking: new Set() };
  for (const event of days) {
    const sweep = sweepOf(bank, event, rulebook);
    if (prunedBefore !== null && sweep.context.today <= prunedBefore) continue;
    for (let first = 1; first <= accounts; first += RANGE)
      await replayRange(snapshot, sweep, { first, last: first + RANGE - 1 }, setAside, findings);
  }
  const { problems, examples, lacking } = findings;
  return {
    name: 'day_rule',
    claim: "the day rule, run on each stored position, gives the next day's interest and postings",
    ok: problems === 0,
    problems,
    examples,
    ...(lacking.size > 0 && {
      note: `Not replayed, since this build lacks the rules: ${[...lacking].join(', ')}`,
    }),
  };
}

/** For each account that was set aside, the last day that its rules began. */
async function readSetAside(snapshot: Session, bank: Bank): Promise<Map<string, Day>> {
  const rows = await snapshot.any(sql.type(z.object({ account: z.string(), day: column.day }))`
    select account, (data ->> 'rules_ran_until')::date as day from ${table(bank, 'events')} where kind = 'set_aside' and account is not null`);
  return new Map(rows.map(({ account, day }) => [account, day]));
}

async function replayRange(
  snapshot: Session,
  sweep: Sweep,
  range: AccountRange,
  setAside: ReadonlyMap<string, Day>,
  findings: Findings,
): Promise<void> {
  const { bank, rulebook, context } = sweep;
  const stored = await readStored(snapshot, sweep, range);
  const runner = sweepRunner(rulebook);
  for (const account of await readAccounts(snapshot, bank, range, {
    day: context.today - 1,
    where: sweep.concerns,
  })) {
    const fact = stored.get(account.id);
    if (fact === undefined || context.today > (setAside.get(account.name) ?? Infinity)) continue;
    // The row has the account's version and status of today, and the day ran with those of its own time.
    account.rules =
      rulebook.parameters.rulesOf(account.product, endOf(context.at - 1), account.own) ?? account.rules;
    account.status = 'open';
    if (!bank.catalogue.product(account.rules)) findings.lacking.add(account.rules);
    else if (replayed(runner, sweep, account) !== fact && ++findings.problems <= EXAMPLES)
      findings.examples.push(
        `${account.name} would not get the same interest for ${formatDay(context.today - 1)}`,
      );
  }
}

/** The day's interest and postings, spelt as `readStored` spells them. */
function replayed(runner: Runner, sweep: Sweep, account: Account): string | undefined {
  const { effects } = runner.draft;
  const mark = effects.mark();
  if (runner.draft.attempt(() => sweep.visit(runner, account))) return undefined;
  const postings = effects.postings.map(
    ({ step, amount, interest }) => ` ${step} ${amount} ${interest?.accrual ?? ''}`,
  );
  effects.rewind(mark);
  return `${account.earned}${postings.join('')}`;
}

/** By account id, for those whose day has been started. */
async function readStored(
  snapshot: Session,
  { bank, context }: Sweep,
  { first, last }: AccountRange,
): Promise<Map<number, string>> {
  const inRange = sql.fragment`account_id between ${first} and ${last}`;
  const lines = await snapshot.oneFirst(sql.type(z.object({ lines: z.string().nullable() }))`
    select ${packed(sql.fragment`account_id || ':' || fact`)} as lines from (
      select account_id, string_agg(part, ' ' order by id) as fact from (
        select account_id, 0::int8 as id, earned::text as part from ${table(bank, 'positions')}
        where day = ${asDate(context.today)} and ${inRange}
        union all
        select account_id, id, format('%s %s %s', step, amount, accrual) from ${table(bank, 'postings')}
        where cause_id = ${context.cause} and event_id = cause_id and ${inRange}
      ) parts group by account_id
    ) facts`);
  return new Map(unpack(lines).map((line) => [parseInt(line, 10), line.slice(line.indexOf(':') + 1)]));
}
