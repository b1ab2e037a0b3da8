/**
 * One account, run again from a kept position to the present by the rules that ran it for real. It reaches no other
 * account and leaves nothing behind. Money that really moved stands: it moves again at the same instant.
 */

import type { Basis, Intent, Transfer } from '../../../rules/intents.js';
import { comparePoints, endOf, type Point } from '../../../rules/parameters/history.js';
import type { Movement } from '../../../rules/product.js';
import { formatDay, type Day, type Instant } from '../../../values/calendar/day.js';
import { listOf } from '../../../values/collections.js';
import { reasonOf, Refusal } from '../../../values/errors.js';
import type { Json, Values } from '../../../values/json.js';
import type { Accrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import { abs } from '../../../values/money/decimal.js';
import type { Batch } from '../batch.js';
import { isBroughtIn } from '../../blueprint.js';
import type { Continuation, PastPosting } from '../../history.js';
import { lagEnds } from '../../lags.js';
import { ordinalOf } from '../../order.js';
import { emptyAccount, type Account } from '../../runner/account.js';
import { ask, callOn, NO_INTENTS, productOf } from '../../runner/call.js';
import { prePostingByDefault } from '../../runner/defaults.js';
import { cancels, LEDGER, type EventContext, type Posting } from '../../runner/effects.js';
import { IntentRunner, type FindAccount } from '../../runner/intent-runner.js';
import { Runner } from '../../runner/runner.js';
import { isMoney, isOpening, paidStep, type Past, type PastMovement } from './past.js';

/** A continuation, or with no step, a change to terms. */
type Due = Point & Partial<Continuation>;

export class Rerun {
  readonly account: Account;
  /** What the rules posted of their own accord, apart from money that they collected or paid out. */
  readonly ownPostings: Posting[] = [];
  /** The days' interest: owed to the customer, and owed by them, as a positive number. */
  paid: Accrual = 0n;
  earned: Accrual = 0n;
  /** How many values of the account's own its rules set. */
  settings = 0;
  /** How the rules would have refused a movement. It was made all the same. */
  readonly refusals = new Map<PastMovement, Refusal>();
  /** The first day that ended past the account's funds, of those from `watchedFrom`. */
  shortOn: Day | undefined;

  readonly #batch: Batch;
  readonly #runner: Runner;
  readonly #intents: IntentRunner;
  readonly #watchedFrom: Day;
  readonly #notes = new Map<string, Basis>();
  readonly #ownMoney = new Map<Instant, PastPosting[]>();
  /** Each day's interest, up to yesterday's. */
  readonly #days: Accrual[] = [];
  #agenda: Due[];
  #today: Day;
  #now: Instant;
  #midnight: Instant;
  /** Of the money that the rules really moved at this instant, what they have not moved in this run. */
  #unmoved: Amount = 0n;

  /** Throws a Refusal or a Fault. */
  constructor(batch: Batch, real: Account, past: Past, watchedFrom: Day = Infinity) {
    const { rulebook, bank } = batch;
    const { start } = past;
    const find: FindAccount = (_name, _asker, transfer) => this.#judge(transfer);
    this.#batch = batch;
    this.#runner = new Runner(rulebook, find);
    this.#intents = new IntentRunner(rulebook, this.#runner.draft, find);
    this.#watchedFrom = watchedFrom;
    this.#now = 'day' in start ? bank.calendar.startOf(start.day + 1) - 1 : start.at;
    this.#today = bank.calendar.dayOf(this.#now);
    this.#midnight = bank.calendar.startOf(this.#today + 1);

    const appliedTo = 'day' in start ? endOf(this.#now) : { at: this.#now, ordinal: ordinalOf('opening') };
    const rules = rulebook.parameters.rulesOf(real.product, endOf(this.#now), real.own) ?? real.rules;
    this.account = emptyAccount({ ...real, rules, status: 'open', appliedTo });
    for (const posting of past.ownMoney)
      listOf(this.#ownMoney, Math.max(posting.at, this.#now)).push(posting);
    const moments = [...this.#ownMoney.keys()].map((at) => ({ at, ordinal: 0 }));
    this.#agenda = [...past.parked, ...changesOfTerms(batch, real, appliedTo), ...moments];
    this.#agenda.sort(lastFirst);
    this.#unmoved = this.#reallyMoved();

    if ('day' in start) {
      const { balance, accrued, arrears, state } = start;
      Object.assign(this.account, { balance, accrued, arrears, state });
    } else {
      const opening = {
        balance: past.ownMoney.find(isOpening)?.amount ?? 0n,
        accrued: start.accrued,
        broughtIn: start.isFromScenario && isBroughtIn(bank, { opened: real.opened, at: start.at }),
      };
      this.#step((context) => this.#runner.open(this.account, context, opening));
    }

    for (const movement of past.movements.toSorted((a, b) => a.at - b.at)) {
      this.#runUntil(movement.at);
      this.#move(movement);
    }
    this.#runUntil(batch.now);
    this.#endInstant();
    this.#watchFunds();
  }

  /** The continuations that are still to run. */
  get parked(): Continuation[] {
    return this.#agenda.filter((each): each is Continuation => each.step !== undefined).reverse();
  }

  /** What the rules noted on a movement's posting. */
  notedOn({ cause, step }: Pick<PastMovement, 'cause' | 'step'>): Basis | undefined {
    return this.#notes.get(`${cause} ${step}`);
  }

  /** In the customer's favour, from the start of a day until today. */
  interestSince(day: Day): Accrual {
    return this.#days.slice(day - this.#today).reduce((sum, interest) => sum + interest, 0n);
  }

  #runUntil(target: Instant): void {
    for (;;) {
      const next = this.#agenda.at(-1);
      const at = Math.min(next?.at ?? Infinity, this.#midnight);
      if (at > target) return this.#reach(target);
      if (at === this.#midnight) this.#startDay();
      else this.#runDue(this.#agenda.pop() as Due);
    }
  }

  #reach(at: Instant): void {
    if (at <= this.#now) return;
    this.#endInstant();
    this.#now = at;
    this.#unmoved = this.#reallyMoved();
  }

  #reallyMoved(): Amount {
    return this.#ownMoney.get(this.#now)?.reduce((sum, { amount }) => sum + amount, 0n) ?? 0n;
  }

  /** An instalment that was collected stands, even if this run has asked for less, or for none. */
  #endInstant(): void {
    if (this.#unmoved === 0n) return;
    const [amount, at, madeOn] = [this.#unmoved, this.#now, this.#today];
    this.#unmoved = 0n;
    this.#move({ at, cause: 0, step: 'adjustment', kind: 'adjustment', amount, counterparty: null, madeOn });
  }

  #startDay(): void {
    const { account } = this;
    this.#reach(this.#midnight);
    this.#watchFunds();
    this.#today += 1;
    this.#midnight = this.#batch.bank.calendar.startOf(this.#today + 1);
    if (account.status === 'closed') return;
    this.#step((context) => this.#runner.startDay(account, context));
    const interest = account.earned ?? 0n;
    this.#days.push(interest);
    if (interest > 0n) this.paid += interest;
    else this.earned -= interest;
  }

  #runDue({ at, ordinal, step, data, depth }: Due): void {
    const { account } = this;
    this.#reach(at);
    if (account.status === 'closed') return;
    if (step !== undefined) {
      const given = JSON.parse(data ?? 'null') as Json;
      this.#step((context) => this.#runner.resume(account, context, step, given), depth);
    } else if (ordinal > 0 && comparePoints(account.appliedTo as Point, { at, ordinal }) < 0)
      this.#step((context) => this.#runner.applyChange(account, context, { at, ordinal }));
  }

  #move(given: PastMovement): void {
    const { account } = this;
    const { rulebook } = this.#batch;
    const { step, amount, kind, reverses, cause } = given;
    if (account.status === 'closed') {
      const before = `before money that moved on ${formatDay(this.#today)}`;
      throw new Refusal('not_correctable', `${account.name} would have closed ${before}`);
    }
    const noted = reverses ? this.notedOn({ cause: reverses, step: paidStep(step) }) : undefined;
    const movement = noted ? { ...given, noted } : given;
    this.#step((context) => {
      const call = callOn(rulebook, kind === 'adjustment' ? 'preAdjustment' : 'prePosting', account, context);
      const intents = this.#askBefore(account, context, movement);
      const stop = intents.find((each) => each.kind === 'refuse' || each.kind === 'defer');
      if (stop?.kind === 'refuse') this.refusals.set(given, new Refusal(stop.code, reasonOf(stop.detail)));
      else if (!stop || given.isDeferred) this.#intents.carryOut(call, intents);
      else
        this.refusals.set(
          given,
          new Refusal('notice_required', `money leaves ${account.name} only after notice`),
        );
      if (given.isDeferred) return;

      const { draft } = this.#runner;
      const index = draft.effects.postings.length;
      draft.post(account, context, { step, valueDate: this.#today }, amount, LEDGER.cash);
      if (productOf(rulebook, account).postPosting)
        this.#intents.run(
          callOn(rulebook, 'postPosting', account, context, step),
          (product, facts) => product.postPosting?.(facts, movement) ?? NO_INTENTS,
        );
      const basis = draft.effects.postings.splice(index, 1)[0]?.basis;
      if (basis) this.#notes.set(`${cause} ${step}`, JSON.parse(basis) as Basis);
    });
  }

  #askBefore(account: Account, context: EventContext, movement: Movement): readonly Intent[] {
    const { rulebook } = this.#batch;
    const hook = movement.kind === 'adjustment' ? 'preAdjustment' : 'prePosting';
    return ask(rulebook, callOn(rulebook, hook, account, context), (product, facts) =>
      hook === 'preAdjustment'
        ? (product.preAdjustment?.(facts, movement) ?? NO_INTENTS)
        : (product.prePosting?.(facts, movement) ?? prePostingByDefault(facts, movement)),
    );
  }

  /** The account is within its funds if its rules would let the last minor unit of the debit go. */
  #watchFunds(): void {
    const { account } = this;
    if (this.#today < this.#watchedFrom || this.shortOn !== undefined || account.status === 'closed') return;
    const at = Math.min(this.#now, this.#midnight - 1);
    const before = { ...account, balance: account.balance + 1n };
    const intents = this.#askBefore(before, this.#context(at, 0), lastUnit(this.#today));
    if (intents.some((each) => each.kind === 'refuse' && each.code === 'insufficient_funds'))
      this.shortOn = this.#today;
  }

  /** The other account is not run, so a transfer succeeds only where the record has the money for it. */
  #judge(transfer: Transfer | undefined): null {
    const { step, amount = 0n } = transfer ?? {};
    const left = this.#runner.draft.effects.postings.reduce(
      (sum, posting) => (isMoney(posting) && !posting.interest ? sum - posting.amount : sum),
      this.#unmoved,
    );
    const fits = amount * left > 0n && abs(amount) <= abs(left);
    if (fits || this.#ownMoney.get(this.#now)?.some((each) => each.step === step)) return null;
    throw new Refusal(amount > 0n ? 'insufficient_funds' : 'account_frozen', 'It was not made at the time');
  }

  #context(at: Instant, depth: number): EventContext {
    return { cause: 0, event: 0, at, now: at, today: this.#today, ordinal: ordinalOf('present'), depth };
  }

  /** Runs one event, and takes in its effects. */
  #step(work: (context: EventContext) => void, depth = 0): void {
    const { draft } = this.#runner;
    const { effects } = draft;
    const { postings, parked, cancellations } = effects;
    const mark = effects.mark();
    draft.beginOutright();
    work(this.#context(this.#now, depth));
    for (const posting of postings)
      if (isMoney(posting)) this.#unmoved -= posting.amount;
      else this.ownPostings.push(posting);
    this.settings += effects.settings.length;
    if (parked.length + cancellations.length > 0) {
      const stays = (step: string | undefined, index: number): boolean =>
        step === undefined ||
        !cancellations.some((each) => index < each.parkedBefore && cancels(each, step, null));
      const added = parked.flatMap(({ at, ordinal, step, data, depth: deep }, index) =>
        at !== null && stays(step, index) ? { at, ordinal, step, data, depth: deep } : [],
      );
      this.#agenda = [...added.reverse(), ...this.#agenda.filter(({ step }) => stays(step, -1))].sort(
        lastFirst,
      );
    }
    effects.rewind(mark);
  }
}

/** As a reversal it waits for no notice and no term, so only funds can stop it. */
export function lastUnit(madeOn: Day): Movement {
  return { amount: -1n, counterparty: null, kind: 'reversal', madeOn };
}

function lastFirst(a: Due, b: Due): number {
  return comparePoints(b, a);
}

/** The points since `from` at which the account may have been told of new terms. */
function changesOfTerms({ rulebook, now }: Batch, { own }: Account, from: Point): Point[] {
  const { settings, publications, parameters } = rulebook;
  const isWithin = (point: Point): boolean => comparePoints(point, from) > 0 && point.at <= now;
  const changes = [...settings, ...publications, ...(own?.settings ?? [])].filter(isWithin);
  const ownLags = [
    JSON.parse(own?.opening ?? '{}') as Values,
    ...(own?.settings ?? []).map(({ key, value }) => ({ [key]: value })),
  ].flatMap((values) => parameters.ownLagDays(values));
  const ends = new Set([from, ...changes].flatMap(({ at }) => lagEnds(rulebook, ownLags, at)));
  return [
    ...changes.map(({ at, ordinal }) => ({ at, ordinal })),
    ...[...ends].map((at) => ({ at, ordinal: ordinalOf('lag') })).filter(isWithin),
  ];
}
