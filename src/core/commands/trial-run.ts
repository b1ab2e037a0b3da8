/** What a command would do if it ran now, found by a trial run that changes nothing. */

import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { formatAccrual } from '../../values/money/accrual.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import { shownStatus, type Account } from '../runner/account.js';
import { Fault } from '../runner/fault.js';
import { particularsOf } from '../runner/particulars.js';
import type { Difference, Command, Sender } from './command.js';

export type TrialRun = Readonly<{
  /** The bank's present. */
  at: string;
  /** What the command itself says that it changes, which is what a proposal keeps. */
  described: readonly Difference[];
  /** Those, and whatever else its trial changed of an account. */
  changes: readonly Difference[];
  postings: readonly Readonly<{ account: string; step: string; amount: string }>[];
  /** A checker would have to agree first. */
  waits: boolean;
  /** A payment would be accepted now, and made when its notice ends. */
  deferred: boolean;
  /** The funds that it lacks for now, in words. Its changes are then those that it would make if it had them. */
  shortfall: string | null;
}>;

/** Throws whatever the command would be refused for, unless that is a lack of funds. */
export function runTrial(batch: Batch, command: Command, sender: Sender): TrialRun {
  const objection = sender.isService && command.beyondService?.(batch, sender);
  if (objection) throw new Refusal('forbidden', objection);
  const waits = !sender.approved && command.needsApproval(batch, sender);
  const [at, trial] = [formatInstant(batch.now), batch.trial()];
  let reply: Reply;
  try {
    reply = command.run(trial, { ...sender, approved: sender.approved || waits });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'insufficient_funds') throw error;
    const changes = command.describe?.(batch, null).changes ?? [];
    return {
      at,
      described: changes,
      changes,
      postings: [],
      waits,
      deferred: false,
      shortfall: error.message,
    };
  }
  const postings = trial.runner.draft.effects.postings.map(({ account, step, amount }) => ({
    account: account.name,
    step,
    amount: formatAmount(amount, batch.bank.currency),
  }));
  const names = new Set([...command.accounts, ...postings.map(({ account }) => account)]);
  const moved = [...names].flatMap((name) => figuresMoved(batch, trial, name));
  const described = command.describe?.(batch, reply).changes ?? [];
  // A description gives the balances that were asked for. The trial knows of fees, interest and notice too.
  const others = described.filter(
    ({ scope, subject, key }) =>
      scope !== 'account' ||
      (key !== 'balance' && !moved.some((each) => each.subject === subject && each.key === key)),
  );
  return {
    at,
    described,
    changes: [...others, ...moved],
    postings,
    waits,
    deferred: reply.deferred === true,
    shortfall: null,
  };
}

function figuresMoved(batch: Batch, trial: Batch, subject: string): Difference[] {
  const [was, is] = [batch.accounts.peek(subject), trial.accounts.peek(subject)];
  if (!is) return [];
  const allOf = (within: Batch, account: Account): Values => ({
    ...figuresOf(within, account),
    held: formatAmount(account.held, batch.bank.currency),
    freeze: account.frozen === true ? 'ordinary' : account.frozen || null,
    // A closing posts what has accrued, so its postings show that.
    accrued: is.status === 'closed' ? null : formatAccrual(account.accrued, batch.bank.currency),
  });
  const [before, after] = [was ? allOf(batch, was) : {}, allOf(trial, is)];
  // That a new account is open and owes nothing goes without saying, as does a closed one's having no rate.
  const isNews = (key: string, value: Json): boolean =>
    was
      ? value !== null || after.status !== 'closed'
      : key !== 'status' && (key === 'rate' || Number(value) !== 0);
  return Object.entries(after)
    .filter(([key, value]) => value !== (before[key] ?? null) && isNews(key, value))
    .map(([key, value]) => ({ scope: 'account', subject, key, before: before[key] ?? null, after: value }));
}

/** What a command may change of an account, as its reply and a checker see it. */
export function figuresOf({ bank: { currency }, rulebook, now, today }: Batch, account: Account): Values {
  const particulars = particularsOf(rulebook, account, now, today);
  const { rate, instalment, matures, writtenOff } = particulars instanceof Fault ? {} : particulars;
  return {
    status: shownStatus(account),
    balance: formatAmount(account.balance, currency),
    arrears: formatAmount(account.arrears, currency),
    rate: rate === undefined ? null : formatRate(rate),
    instalment: instalment === undefined ? null : formatAmount(instalment, currency),
    matures: matures === undefined ? null : formatDay(matures),
    written_off: writtenOff === undefined ? null : formatAmount(writtenOff, currency),
  };
}
