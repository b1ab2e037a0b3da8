/**
 * Cash flows from the rules. Each account is run on in memory at today's rates, cut off from every other, so that
 * whatever it pays or collects crosses the bank's edge and can be read from its postings.
 */

import type { BankConfig } from '../../core/bank.js';
import type { Account } from '../../core/runner/account.js';
import { LEDGER, type Posting } from '../../core/runner/effects.js';
import type { MemoryBank } from '../../memory/bank.js';
import {
  restore,
  type AccountImage,
  type BookImage,
  type ParkedImage,
  type SharedImage,
} from '../../memory/image.js';
import type { Day } from '../../values/calendar/day.js';
import { listOf } from '../../values/collections.js';
import { Refusal } from '../../values/errors.js';
import { accrualOf, type Accrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { byDays, type RunInput } from '../projection/part-run.js';
import { emptyPiece } from '../projection/pieces.js';
import type { Side } from './pack.js';
import { addFlow, addOnDemand, poolIn, type Pool, type Pools } from './pool.js';
import { Pricer, type Priced, type PricedLeg } from './pricing.js';

/** What is asked of the cash flows of a snapshot's accounts. */
export interface FlowsWanted {
  /** The products whose literal rates are for life. */
  readonly never: readonly string[];
  /** The products that have a core. */
  readonly withCore: readonly string[];
  /** Leaves out the contractual flows, which take most of the time. */
  readonly onlyRepricing?: boolean;
}

export interface FlowsInput {
  readonly config: BankConfig;
  readonly shared: SharedImage;
  readonly book: Pick<BookImage, 'accounts' | 'parked'>;
  readonly wanted: FlowsWanted;
}

/** Says which pool an account, or one leg of it, is added to. */
export type PoolFor = (
  account: Account,
  side: Side,
  priced: Pick<Priced, 'rate' | 'reprices' | 'repaid'>,
) => Pool;

/** Accounts that run in one bank. */
const AT_ONCE = 2500;

/** In days. It is short enough for a job to rest between leaps. */
const LONGEST_LEAP = 31;

/** What a part's run stores. Throws a Fault. */
export async function poolsOf(
  { config, frame, book }: RunInput,
  between: (workedMs: number) => Promise<void>,
): Promise<Pools> {
  const all: Pools = new Map();
  const input = { config, shared: frame.shared, book, wanted: frame.cashFlows as FlowsWanted };
  await addCashFlows(input, ({ product }, side) => poolIn(all, product, side), between);
  return all;
}

/** Of a snapshot that is held still. `between` may rest, or throw to stop. Throws a Fault. */
export async function addCashFlows(
  { config, shared, book, wanted }: FlowsInput,
  poolFor: PoolFor,
  between?: (workedMs: number) => Promise<void>,
): Promise<void> {
  const byProduct = new Map<string, AccountImage[]>();
  for (const account of book.accounts) listOf(byProduct, account.product).push(account);
  const parkedOn = new Map<string, ParkedImage[]>();
  for (const each of book.parked) if (each.workflow === null) listOf(parkedOn, each.account).push(each);

  for (const all of byProduct.values()) {
    for (let first = 0; first < all.length; first += AT_ONCE) {
      const accounts = all.slice(first, first + AT_ONCE).map(alone);
      const parked = accounts.flatMap(({ name }) => parkedOn.get(name) ?? []);
      const { bank } = restore(config, shared, { ...emptyPiece(), accounts, parked }, 'closes');
      await follow(bank, wanted, poolFor, between);
    }
  }
}

/** A freeze, a hold or an empty linked account may delay a payment, but does not change what is owed. */
function alone(account: AccountImage): AccountImage {
  const status = account.status === 'closed' ? 'closed' : 'open';
  return { ...account, status, linkedAccount: null, frozen: false, held: 0n };
}

async function follow(
  bank: MemoryBank,
  { never, withCore, onlyRepricing = false }: FlowsWanted,
  poolFor: PoolFor,
  between: ((workedMs: number) => Promise<void>) | undefined,
): Promise<void> {
  const { store, now, today, config } = bank;
  const pricer = new Pricer(store.terms.rulebook, now, today, never);
  const followed = new Map<Account, Followed>();
  const ending = new Map<Day, Followed[]>();
  for (const { account } of store.accounts.values()) {
    const found = pricer.price(account);
    if (!found) continue;
    for (const leg of found.legs ?? [])
      addLeg(poolFor(account, leg.leg.side, { ...leg, rate: undefined }), leg, today);
    if (found.legs && account.balance === 0n) continue;
    const priced = onlyRepricing ? { ...found, repaid: today } : found;
    const pool = poolFor(account, priced.side, found);
    // The legs have the accrual between them.
    const one = new Followed(account, pool, priced, today, found.legs ? 0n : -account.accrued);
    if (priced.side === 'liability' && withCore.includes(account.product)) {
      const { rate = 0n, dayCount } = priced;
      addOnDemand(pool, { rate, dayCount, principal: -account.balance, accrued: -account.accrued });
    }
    one.end(today, account, true);
    if (one.last === today) continue;
    followed.set(account, one);
    for (const day of new Set([priced.reprices, priced.repaid]))
      if (day > today) listOf(ending, day).push(one);
  }
  if (ending.size === 0) return;

  store.ledger.watch = (posting) => followed.get(posting.account)?.note(posting);
  for (const one of followed.values()) if (one.isLoan) payArrears(bank, one.name);
  const run = (at: number): void => {
    const day = config.calendar.dayOf(at);
    if (!ending.has(day) && day < bank.today + LONGEST_LEAP) return;
    bank.leapUntil(at);
    for (const one of ending.get(day) ?? [])
      one.end(day, store.accounts.get(one.name)?.account as Account, false);
  };
  await byDays(bank, config.calendar.startOf(Math.max(...ending.keys())), run, between);
}

/** As a loan's schedule takes them to be. If the rules refuse, the arrears stay in the balance. */
function payArrears(bank: MemoryBank, name: string): void {
  const arrears = bank.store.accounts.get(name)?.account.arrears ?? 0n;
  if (arrears === 0n) return;
  try {
    bank.execute('payment', { to: name, amount: formatAmount(arrears, bank.config.currency) }, 'risk');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** One account's flows, as they come. Principal is what takes its balance to a new low, so that it sums to today's. */
class Followed {
  readonly name: string;
  readonly isLoan: boolean;
  /** The last day that it has a flow on. */
  readonly last: Day;
  readonly #pool: Pool;
  readonly #priced: Priced;
  #left: Amount;
  #since: Day;
  /** What had accrued before today, until a flow has paid it. */
  #accrued: Accrual;
  #isRepricing = true;
  #isContractual = true;

  constructor({ name, balance }: Account, pool: Pool, priced: Priced, today: Day, accrued: Accrual) {
    this.name = name;
    this.isLoan = priced.hasTerm && priced.side === 'asset';
    this.last = Math.max(priced.reprices, priced.repaid);
    this.#pool = pool;
    this.#priced = priced;
    this.#left = -balance;
    this.#since = today;
    this.#accrued = accrued;
    pool.accounts += 1;
    pool.principal -= balance;
  }

  note({ amount, balance, ledgerAccount, context: { today } }: Posting): void {
    if (ledgerAccount !== LEDGER.cash && ledgerAccount !== LEDGER.transfers) return;
    const before = this.#left;
    this.#left = before > 0n ? min(before, max(-balance, 0n)) : max(before, min(-balance, 0n));
    const principal = before - this.#left;
    const interest = accrualOf(amount - principal);
    if (this.#isRepricing) this.#addRepricing(today, principal, interest);
    if (this.#isContractual) addFlow(this.#pool.contractual, today, null, principal, interest);
  }

  /** On the day that it reprices, or is repaid, whatever is left of it flows at once. */
  end(day: Day, { status, balance, accrued }: Account, isAtOutset: boolean): void {
    const owed = status === 'closed' ? 0n : accrualOf(-balance) + (isAtOutset ? this.#accrued : -accrued);
    const interest = owed - accrualOf(this.#left);
    if (day === this.#priced.reprices) {
      this.#addRepricing(day, this.#left, interest);
      this.#isRepricing = false;
    }
    if (day === this.#priced.repaid) {
      addFlow(this.#pool.contractual, day, null, this.#left, interest);
      this.#isContractual = false;
    }
  }

  #addRepricing(day: Day, principal: Amount, interest: Accrual): void {
    const { repricing } = this.#pool;
    if (day === this.#since) return addFlow(repricing, day, null, principal, interest);
    addFlow(repricing, day, null, 0n, this.#accrued);
    addFlow(repricing, day, this.#since, principal, interest - this.#accrued);
    this.#accrued = 0n;
    this.#since = day;
  }
}

/** Each leg has the notional, which offsets the other's. It is never paid, so it is in no contractual flow. */
function addLeg(pool: Pool, { leg, reprices, repaid }: PricedLeg, today: Day): void {
  const sign = leg.side === 'receives' ? 1n : -1n;
  pool.accounts += 1;
  pool.principal += sign * leg.notional;
  const addInterest = (flows: Pool['repricing'], until: Day): void => {
    let paid = 0n;
    for (const day of [...leg.settles.filter((each) => each < until), until]) {
      const earned = leg.interestBy(day);
      addFlow(flows, Math.max(day, today), null, 0n, sign * (earned - paid));
      paid = earned;
    }
  };
  addInterest(pool.repricing, reprices);
  addFlow(pool.repricing, reprices, null, sign * leg.notional, 0n);
  addInterest(pool.contractual, repaid);
}
