/**
 * One account, run again from a kept position to the present by the rules that ran it for real. It reaches no other
 * account and leaves nothing behind. Money that really moved stands: it moves again at the same instant.
 */

import type { Basis, Transfer } from '../../../rules/intents.js';
import { comparePoints, endOf, type Point } from '../../../rules/parameters/history.js';
import { formatDay, type Day, type Instant } from '../../../values/calendar/day.js';
import { listOf } from '../../../values/collections.js';
import { reasonOf, Refusal } from '../../../values/errors.js';
import type { Json } from '../../../values/json.js';
import type { Accrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import { abs } from '../../../values/money/decimal.js';
import type { Batch } from '../batch.js';
import { isBroughtIn } from '../../blueprint.js';
import type { PastContinuation, PastPosting } from '../../history.js';
import { ordinalOf } from '../../ordinal.js';
import { emptyAccount, type Account } from '../../runner/account.js';
import { callOn, NO_INTENTS, productOf } from '../../runner/call.js';
import { isMoney, LEDGER, type EventContext, type Posting } from '../../runner/effects.js';
import { IntentRunner, type FindAccount } from '../../runner/intent-runner.js';
import { Runner } from '../../runner/runner.js';
import { actAgain, beforeActs } from './acts.js';
import { afterEffects, changesOfTerms, inOrder, lastFirst, type Due } from './agenda.js';
import { askBefore, hasFunds, pastContext } from './asking.js';
import { Excesses, overtakenAt } from './instalments.js';
import { AVOIDED, isOpening, paidStep, type Past, type PastMovement } from './past.js';
import type { ChangeData } from '../../../values/change-types.js';

export interface RerunOptions {
  /** The first day at whose end the account must be within its funds. */
  readonly watchedFrom?: Day | undefined;
  /** Told how the account stands after each event, with the movement if it was one. */
  readonly onStep?: ((at: Instant, account: Account, movement?: PastMovement) => void) | undefined;
  /** Whether the other account pays or takes a transfer. Where it has no answer, the record says. */
  readonly transfers?: (at: Instant, amount: Amount) => boolean | undefined;
}

export class Rerun {
  readonly account: Account;
  /** What the rules posted of their own accord, apart from money that they collected or paid out. */
  readonly ownPostings: Posting[] = [];
  /** The days' interest: owed to the customer, and owed by them, as a positive number. */
  paid: Accrual = 0n;
  earned: Accrual = 0n;
  /** The values of the account's own that its rules set. */
  readonly settings: [key: string, value: Json][] = [];
  /** How the rules would have refused a movement. It was made all the same. */
  readonly refusals = new Map<PastMovement, Refusal>();
  /** By number: the instalments that payments cleared. */
  readonly cleared = new Map<string, ChangeData<'instalment.paid'>>();
  /** The first day that ended past the account's funds, of those from `watchedFrom`. */
  shortOn: Day | undefined;

  readonly #batch: Batch;
  readonly #runner: Runner;
  readonly #intents: IntentRunner;
  readonly #options: RerunOptions;
  readonly #charged: ReadonlySet<string>;
  readonly #notes = new Map<string, Basis>();
  readonly #excesses = new Excesses();
  readonly #ownMoney = new Map<Instant, PastPosting[]>();
  /** Each day's interest, up to yesterday's. */
  readonly #days: Accrual[] = [];
  readonly #pendingUntil: Instant;
  #agenda: Due[];
  #today: Day;
  #now: Instant;
  #midnight: Instant;
  /** Of the money that the rules really moved at this instant, what they have not moved in this run. */
  #unmoved: Amount = 0n;
  /** When a collection last failed. */
  #failedAt: Instant | undefined;

  /** Throws a Refusal or a Fault. */
  constructor(batch: Batch, present: Account, past: Past, options: RerunOptions = {}) {
    const real = beforeActs(present, past.acts);
    const { rulebook, bank } = batch;
    const { start } = past;
    const find: FindAccount = (_name, _asker, transfer) => this.#judge(transfer);
    this.#batch = batch;
    this.#runner = new Runner(rulebook, find);
    this.#runner.draft.announces = true;
    this.#intents = new IntentRunner(rulebook, this.#runner.draft, find);
    this.#options = options;
    this.#charged = past.charged;
    this.#pendingUntil = present.status === 'pending' ? Infinity : (past.approvedAt ?? -Infinity);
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

    for (const each of inOrder(past)) {
      this.#runUntil(each.at, 'step' in each && each.isDated);
      this.#refuseIfClosed('step' in each ? 'money that moved on' : `its ${each.kind} of`);
      if ('step' in each) this.#moveInParts(each, overtakenAt(past, each));
      else this.#step((context) => actAgain(this.#runner, this.account, context, each));
    }
    this.#runUntil(batch.now);
    this.#endInstant();
    this.#watchFunds();
  }

  /** The continuations that are still to run. */
  get parked(): PastContinuation[] {
    return this.#agenda.filter((each): each is PastContinuation => each.step !== undefined).reverse();
  }

  /** What the rules noted on a movement's posting. */
  notedOn({ cause, step }: Pick<PastMovement, 'cause' | 'step'>): Basis | undefined {
    return this.#notes.get(`${cause} ${step}`);
  }

  /** In the customer's favour, from the start of a day until today. */
  interestSince(day: Day): Accrual {
    return this.#days.slice(day - this.#today).reduce((sum, interest) => sum + interest, 0n);
  }

  #runUntil(target: Instant, isForDated = false): void {
    for (;;) {
      const next = this.#agenda.at(-1);
      const at = Math.min(next?.at ?? Infinity, this.#midnight);
      if (at > target || (isForDated && next?.at === target && next.yields)) return this.#reach(target);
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
    this.#refuseIfClosed('money that moved on');
    this.#move({ at, cause: 0, step: 'adjustment', kind: 'adjustment', amount, counterparty: null, madeOn });
    this.#excesses.keep(at, amount, this.notedOn({ cause: 0, step: 'adjustment' }));
  }

  #moveInParts(movement: PastMovement, collectedAt: Instant | undefined): void {
    if (collectedAt === this.#now) this.#endInstant();
    for (const part of this.#excesses.partsOf(movement, collectedAt)) {
      this.#refuseIfClosed('money that moved on');
      this.#move(part);
    }
  }

  #startDay(): void {
    const { account } = this;
    this.#reach(this.#midnight);
    this.#watchFunds();
    this.#today += 1;
    this.#midnight = this.#batch.bank.calendar.startOf(this.#today + 1);
    if (account.status === 'closed') return;
    if (this.#now <= this.#pendingUntil) account.status = 'pending';
    this.#step((context) => this.#runner.startDay(account, context));
    if (account.status === 'pending') account.status = 'open';
    const interest = account.earned ?? 0n;
    this.#days.push(interest);
    if (interest > 0n) this.paid += interest;
    else this.earned -= interest;
  }

  #runDue(due: Due): void {
    const { at, ordinal, step, data, depth } = due;
    const { account } = this;
    this.#reach(at);
    if (account.status === 'closed') return;
    if (step !== undefined) {
      const given = JSON.parse(data ?? 'null') as Json;
      this.#step((context) => this.#runner.resume(account, context, step, given), depth);
      const later = this.#runner.draft.takePostponement();
      if (later) this.#agenda = [{ ...due, at: later.at }, ...this.#agenda].sort(lastFirst);
    } else if (ordinal > 0 && comparePoints(account.appliedTo as Point, { at, ordinal }) < 0)
      this.#step((context) => this.#runner.applyChange(account, context, { at, ordinal }));
  }

  #refuseIfClosed(what: string): void {
    const { name, status } = this.account;
    if (status === 'closed')
      throw new Refusal(
        'not_correctable',
        `${name} would have closed before ${what} ${formatDay(this.#today)}`,
      );
  }

  #move(given: PastMovement): void {
    const { account } = this;
    const { rulebook } = this.#batch;
    const { step, amount, kind, reverses, cause } = given;
    const charge = kind === 'adjustment' && step.endsWith(AVOIDED) && step.slice(0, -AVOIDED.length);
    // A charge that this run has not made is not taken back.
    if (charge && this.#charged.has(charge) && !this.ownPostings.some((each) => each.step === charge)) return;
    const noted = reverses ? this.notedOn({ cause: reverses, step: paidStep(step) }) : undefined;
    const movement = noted ? { ...given, noted } : given;
    const work = (context: EventContext): void => {
      const call = callOn(rulebook, kind === 'adjustment' ? 'preAdjustment' : 'prePosting', account, context);
      const intents = askBefore(rulebook, account, context, movement);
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
      draft.post(
        account,
        context,
        { step, valueDate: this.#today },
        amount,
        charge ? LEDGER.feeIncome : LEDGER.cash,
      );
      if (productOf(rulebook, account).postPosting)
        this.#intents.run(
          callOn(rulebook, 'postPosting', account, context, step),
          (product, facts) => product.postPosting?.(facts, movement) ?? NO_INTENTS,
        );
      const basis = charge ? undefined : draft.effects.postings.splice(index, 1)[0]?.basis;
      if (basis) this.#notes.set(`${cause} ${step}`, JSON.parse(basis) as Basis);
    };
    this.#step(work, 0, given);
  }

  #watchFunds(): void {
    const { account } = this;
    const { watchedFrom = Infinity } = this.#options;
    if (this.#today < watchedFrom || this.shortOn !== undefined || account.status === 'closed') return;
    const at = Math.min(this.#now, this.#midnight - 1);
    if (!hasFunds(this.#batch.rulebook, account, at)) this.shortOn = this.#today;
  }

  /** The other account is not run, so a transfer succeeds only where the record has the money for it. */
  #judge(transfer: Transfer | undefined): null {
    const { step, amount = 0n } = transfer ?? {};
    const left = this.#runner.draft.effects.postings.reduce(
      (sum, posting) => (isMoney(posting) && !posting.interest ? sum - posting.amount : sum),
      this.#unmoved,
    );
    const fits = amount * left > 0n && abs(amount) <= abs(left);
    const wasMade = fits || this.#ownMoney.get(this.#now)?.some((each) => each.step === step);
    const answer = this.#options.transfers?.(this.#now, amount);
    if (answer) this.#unmoved += amount;
    if (answer ?? wasMade) return null;
    if (amount > 0n) this.#failedAt = this.#now;
    throw new Refusal(amount > 0n ? 'insufficient_funds' : 'account_frozen', 'It was not made at the time');
  }

  /** Runs one event, and takes in its effects. */
  #step(work: (context: EventContext) => void, depth = 0, movement?: PastMovement): void {
    const { draft } = this.#runner;
    const { effects } = draft;
    const { postings, settings } = effects;
    const mark = effects.mark();
    draft.beginOutright();
    work(pastContext(this.#now, this.#today, depth));
    for (const posting of postings)
      if (isMoney(posting)) this.#unmoved -= posting.amount;
      else this.ownPostings.push(posting);
    for (const { type, data } of effects.announcements) {
      const paid = data as ChangeData<'instalment.paid'>;
      if (type === 'instalment.paid') this.cleared.set(paid.instalment, paid);
    }
    for (const { key, value } of settings) this.settings.push([key, value]);
    this.#agenda = afterEffects(this.#agenda, effects, this.#failedAt);
    this.#options.onStep?.(this.#now, this.account, movement);
    effects.rewind(mark);
  }
}
