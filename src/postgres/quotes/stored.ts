/** Reads what a preview needs of a stored bank, from one moment of it and with none of its locks. */

import { blockedRefusal } from '../../core/batch/accounts.js';
import type { Account } from '../../core/runner/account.js';
import type { AccountImage } from '../../memory/image.js';
import {
  Previewed,
  previewOf,
  refusingFaults,
  type Book,
  type Decided,
} from '../../memory/quotes/preview.js';
import { repaymentsOf, settlementOf, shownSchedule, type Schedule } from '../../memory/quotes/schedule.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import { formatAmount } from '../../values/money/amount.js';
import { readAccounts } from '../accounts/read.js';
import type { Bank } from '../bank/bank.js';
import type { Session } from '../driver/pool.js';
import { ONE_MOMENT } from '../driver/snapshot.js';
import { readContinuations } from '../events/parked.js';
import { readPresent } from '../parameters/rulebook.js';
import { isOwnStep } from '../../core/runner/effects.js';

export async function readDecided(session: Session, bank: Bank): Promise<Decided> {
  const { now, today, rulebook, own_lags: ownLags } = await readPresent(session, bank);
  const { settings, publications } = rulebook;
  return { config: bank, now, today, settings, publications, ownLags };
}

export interface Previewable {
  readonly decided: Decided;
  readonly account: AccountImage;
  /** These two are read only for a loan. */
  readonly parked: Book['parked'];
  readonly payer: AccountImage | undefined;
}

/** An overdraft is owed too, but nothing ever collects it. */
export function isLoan({ catalogue }: Bank, { rules, balance }: Pick<Account, 'rules' | 'balance'>): boolean {
  const link = catalogue.product(rules)?.link;
  return link === 'collects' || (balance < 0n && link !== 'none');
}

/** Undefined if there is no such account. Refuses one that is blocked. */
export function readPreviewable(
  bank: Bank,
  name: string,
  withPayer = false,
): Promise<Previewable | undefined> {
  return bank.database.pool.transaction(async (session) => {
    await session.query(ONE_MOMENT);
    const decided = await readDecided(session, bank);
    const account = await readImage(session, bank, name, decided.today);
    if (!account || !isLoan(bank, account))
      return account && { decided, account, parked: [], payer: undefined };
    const { id, linkedAccount } = account;
    const all = await readContinuations(session, bank, { first: id, last: id });
    const parked = all.filter(({ step }) => !isOwnStep(step));
    const hasPayer = withPayer && linkedAccount !== null;
    const payer = hasPayer ? await readImage(session, bank, linkedAccount, decided.today) : undefined;
    return { decided, account, parked, payer };
  }, 0);
}

/** As of the last day that it has a position for, since the pass may not have reached it. */
async function readImage(
  session: Session,
  bank: Bank,
  name: string,
  today: Day,
): Promise<AccountImage | undefined> {
  for (let day = today; day >= bank.start; day -= 1) {
    const [account] = await readAccounts(session, bank, { names: [name] }, { day, withAppliedTo: true });
    if (!account) return undefined;
    if (account.blocked) throw blockedRefusal(name);
    if (account.version !== null || account.status === 'closed') return { ...account, day, lastActive: day };
  }
  throw new Error(`${name} has no position. See daybook verify`);
}

/** The account alone, with nothing in the way of its instalments. Throws a Fault. */
export function paidOnTime({ decided, account, parked }: Previewable): Previewed {
  const status = account.status === 'closed' ? 'closed' : 'open';
  const alone = { ...account, status, linkedAccount: null, frozen: false, held: 0n } as const;
  return new Previewed(previewOf(decided, { accounts: [alone], parked }), account.name);
}

async function readLoan(bank: Bank, name: string, withPayer?: boolean): Promise<Previewable | undefined> {
  const stored = await readPreviewable(bank, name, withPayer);
  if (stored && !isLoan(bank, stored.account)) throw new Refusal('not_a_loan', `${name} is not a loan`);
  return stored;
}

/** From now. With `change`, as that command would leave it. Undefined if there is no such account. */
export async function scheduleOf(
  bank: Bank,
  name: string,
  change?: { readonly kind: string; readonly input: Json },
): Promise<Schedule | undefined> {
  const stored = await readLoan(bank, name);
  if (!stored) return undefined;
  return refusingFaults(() => {
    const loan = paidOnTime(stored);
    if (change) loan.bank.execute(change.kind, change.input, 'preview');
    return shownSchedule(repaymentsOf(loan), bank.currency);
  });
}

/** It assumes no payment: until that day, the loan collects only what its linked account can pay as it stands. */
export async function readSettlement(
  bank: Bank,
  name: string,
  on?: Day,
): Promise<{ amount: string; on: string } | undefined> {
  const stored = await readLoan(bank, name, true);
  if (!stored) return undefined;
  const { decided, account, parked, payer } = stored;
  const accounts = payer ? [account, { ...payer, linkedAccount: null }] : [account];
  const day = on ?? decided.today;
  const amount = refusingFaults(() =>
    settlementOf(new Previewed(previewOf(decided, { accounts, parked }, false), name), day),
  );
  return { amount: formatAmount(amount, bank.currency), on: formatDay(day) };
}
