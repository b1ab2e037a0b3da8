import type { Account } from '../bank/runner/account.js';
import { sameAccount } from '../bank/runner/admission.js';
import { repeated } from '../bank/runner/draft.js';
import {
  cancels,
  ownerOf,
  type Effects,
  type Occasion,
  type Parked,
  type Posting,
} from '../bank/runner/effects.js';
import type { Rulebook } from '../bank/runner/facts.js';
import { answerOf } from '../bank/runner/instance.js';
import { Runner } from '../bank/runner/runner.js';
import type { NewAccount } from '../bank/runner/workflow-runner.js';
import { formatInstant, type Day, type Instant } from '../calendar/day.js';
import type { Amount } from '../money/amount.js';
import { formatRate } from '../money/rate.js';
import { Catalogue, type Definition } from '../rules/catalogue.js';
import { Refusal } from '../rules/errors.js';
import type { Json } from '../rules/json.js';
import { endOf, type Point, type Setting } from '../rules/parameters/history.js';
import { Agenda, pointAt } from './agenda.js';
import { historyOf } from './history.js';
import {
  parsePaymentAmount,
  readScenario,
  type TestInstance,
  type TestPayment,
  type TestScenario,
} from './scenario.js';
import {
  accountView,
  postingView,
  type AccountView,
  type MessageView,
  type PostingView,
  type QuestionView,
  type RefusalView,
} from './views.js';
import { TestWorkflows, type Work } from './workflows.js';

/**
 * A bank in memory. It stands at its start, with all that is due there done, until it is run on.
 * Where a real bank would block an account, this one throws the reason.
 */
export class TestBank {
  /** The scenario's openings and payments that the bank has refused so far. */
  readonly refusals: RefusalView[] = [];
  readonly #rulebook: Rulebook;
  readonly #accountSettings: readonly Setting[];
  readonly #agenda = new Agenda();
  readonly #accounts = new Map<string, Account>();
  readonly #postings: Posting[] = [];
  /** Stands in for the database's keys on cause, account and step. */
  readonly #keys = new Set<string>();
  readonly #workflows: TestWorkflows;
  #now: Instant;
  #causes = 0;

  constructor(given: TestScenario, rules: readonly Definition[] = []) {
    const scenario = readScenario(given);
    const { currency, calendar, start } = scenario;
    const catalogue = new Catalogue(rules);
    const { parameters, changes, accountSettings } = historyOf(scenario, catalogue, () => ++this.#causes);
    this.#rulebook = { currency, calendar, catalogue, parameters };
    this.#accountSettings = accountSettings;
    this.#workflows = new TestWorkflows(this.#accounts, (runner, occasion, row) =>
      this.#open(runner, occasion, row),
    );
    this.#now = calendar.startOf(start);
    this.#planDay(start + 1);
    for (const change of changes) {
      this.#planForAll(change, (runner, occasion, account) => runner.applyChange(account, occasion, change));
    }
    for (const [index, row] of scenario.openings.entries()) {
      this.#planRow(pointAt(row.at, 'opening', index), (runner, occasion) => {
        const opening = { ...row, broughtIn: row.opened <= start, status: 'open' } as const;
        this.#accounts.set(row.account, this.#open(runner, occasion, opening));
      });
    }
    for (const [index, { at, from, to, amount }] of scenario.payments.entries()) {
      this.#planRow(pointAt(at, 'payment', index), this.#payment(from, to, amount, 'payment'));
    }
    for (const [index, { at, given: instance }] of scenario.instances.entries()) {
      this.#planRow(pointAt(at, 'instance', index), this.#workflows.start(instance));
    }
    this.#agenda.runUntil(this.#now);
  }

  /** Runs to a time, or to a date's first instant, and does all that is due there. */
  runUntil(until: string): this {
    const instant = this.#rulebook.calendar.parseInstant(until);
    if (instant < this.#now)
      throw new RangeError(`${until} is before the clock, ${formatInstant(this.#now)}`);
    this.#agenda.runUntil(instant);
    this.#now = instant;
    return this;
  }

  /** Pays now. Like the other commands, throws a Refusal if the bank says no. */
  pay({ from, to, amount }: TestPayment): this {
    return this.#command(this.#payment(from ?? null, to ?? null, this.#amount(amount), 'payment'));
  }

  /** Takes back a payment, given as it was made. Without `at`, it was made today. */
  reverse({ from, to, amount, at }: TestPayment & { readonly at?: string }): this {
    const { calendar } = this.#rulebook;
    const madeOn = calendar.dayOf(at === undefined ? this.#now : calendar.parseInstant(at));
    return this.#command(this.#payment(to ?? null, from ?? null, this.#amount(amount), 'reversal', madeOn));
  }

  /** Closes an account, and pays what is left to `payee`, or outside the bank. */
  close(account: string, payee: string | null = null): this {
    return this.#command((runner, occasion) => runner.close(this.#find(account), occasion, payee));
  }

  /** Starts an instance of a workflow now. */
  start(instance: TestInstance): this {
    return this.#command(this.#workflows.start(instance));
  }

  /** Answers the account's oldest open question: `approve`, `reject`, or anything else. */
  answer(account: string, value: Json): this {
    const [asked] = this.#workflows.questions(account);
    if (!asked) throw new RangeError(`no question about ${account} is open`);
    const answer = answerOf(value, 'tester');
    return this.#command(this.#workflows.resume(asked, answer), asked.occasion.cause);
  }

  /** Cancels the account's running instance of a workflow. */
  cancel(account: string, workflow: string): this {
    const { id, work } = this.#workflows.cancel(account, workflow);
    return this.#command(work, id);
  }

  /** Those still open, oldest first. */
  questions(account: string): QuestionView[] {
    return this.#workflows.questions(account).map(({ step, question }) => {
      return { step, question: question.text, details: question.details };
    });
  }

  messages(account: string): MessageView[] {
    return this.#workflows.messages
      .filter((each) => each.account === account)
      .map(({ occasion, type, data, heldAs }) => ({
        at: formatInstant(occasion.now),
        type,
        data,
        held_as: heldAs,
      }));
  }

  freeze(account: string): this {
    this.#find(account).frozen = true;
    return this;
  }

  unfreeze(account: string): this {
    this.#find(account).frozen = false;
    return this;
  }

  account(account: string): AccountView {
    return accountView(this.#find(account), this.#rulebook.currency);
  }

  /** In order; with `step`, only that step and its numbered repeats. */
  postings(account: string, step?: string): PostingView[] {
    const found = this.#find(account);
    return this.#postings
      .filter(
        (each) => each.account === found && (step === undefined || `${each.step}.`.startsWith(`${step}.`)),
      )
      .map((each) => postingView(each, this.#rulebook.currency));
  }

  /** The percent in force now, of a policy or a market series. */
  rate(name: string): string {
    return formatRate(this.#rulebook.parameters.rateOf(name, endOf(this.#now)));
  }

  #planDay(day: Day): void {
    const point = pointAt(this.#rulebook.calendar.startOf(day), 'day');
    this.#planForAll(point, (runner, occasion, account) => runner.startDay(account, occasion));
    this.#agenda.add({ ...point, run: () => this.#planDay(day + 1) });
  }

  #planForAll(point: Point, visit: (runner: Runner, occasion: Occasion, account: Account) => void): void {
    const work: Work = (runner, occasion) => {
      for (const account of this.#accounts.values())
        if (account.status !== 'closed') visit(runner, occasion, account);
    };
    this.#agenda.add({ at: point.at, ordinal: point.ordinal, run: () => this.#do(point, work) });
  }

  #planRow(point: Point, work: Work): void {
    const run = (): void => {
      try {
        this.#do(point, work);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.refusals.push({ at: formatInstant(point.at), code: error.code, detail: error.message });
      }
    };
    this.#agenda.add({ ...point, run });
  }

  #planContinuation(parked: Parked): void {
    const {
      account,
      occasion: { cause },
      ordinal,
      step,
      data,
      depth,
      question,
    } = parked;
    const owner = ownerOf(parked);
    if (owner !== null) this.#workflows.parked.add(parked);
    const at = question ? question.until : parked.at;
    if (at === null) return;
    const point = { at, ordinal };
    const work: Work =
      owner === null
        ? (runner, occasion) =>
            runner.resume(this.#find(account), occasion, step, JSON.parse(data ?? 'null') as Json)
        : this.#workflows.resume(
            parked,
            question ? { outcome: 'expired', by: 'deadline', value: null } : null,
          );
    this.#agenda.add({
      ...point,
      parked: { account, step, cause, owner },
      run: () => this.#do(point, work, cause, depth),
    });
  }

  #command(work: Work, cause?: number): this {
    this.#do(pointAt(this.#now, 'present', ++this.#causes), work, cause);
    this.#agenda.runUntil(this.#now);
    return this;
  }

  #do({ at, ordinal }: Point, work: Work, cause = ++this.#causes, depth = 0): void {
    this.#now = at;
    const occasion = {
      cause,
      event: cause,
      at,
      now: at,
      today: this.#rulebook.calendar.dayOf(at),
      ordinal,
      depth,
    };
    const runner = new Runner(this.#rulebook, (name) => this.#find(name));
    const failure = runner.draft.attempt(() => {
      work(runner, occasion);
      this.#claimKeys(runner.draft.effects);
    });
    if (failure) throw failure;
    this.#store(runner.draft.effects);
  }

  #claimKeys({ postings, parked, messages }: Effects): void {
    const claim = (
      table: string,
      account: string,
      { occasion, step }: Pick<Parked, 'occasion' | 'step'>,
    ): void => {
      const key = JSON.stringify([table, occasion.cause, account, step]);
      if (this.#keys.has(key)) throw repeated(account, step);
      this.#keys.add(key);
    };
    for (const posting of postings) claim('postings', posting.account.name, posting);
    for (const continuation of parked) claim('events', continuation.account, continuation);
    for (const message of messages) claim('outbox', message.account, message);
  }

  #store({ postings, parked, cancellations, messages }: Effects): void {
    this.#workflows.messages.push(...messages);
    for (const posting of postings) this.#postings.push(posting);
    let planned = 0;
    for (const cancellation of cancellations) {
      parked.slice(planned, cancellation.parkedBefore).forEach((each) => this.#planContinuation(each));
      planned = cancellation.parkedBefore;
      this.#agenda.remove(
        (item) =>
          item.parked?.account === cancellation.account &&
          cancels(cancellation, item.parked.step, item.parked.owner),
      );
      this.#workflows.withdraw(cancellation);
    }
    parked.slice(planned).forEach((each) => this.#planContinuation(each));
  }

  #open(runner: Runner, occasion: Occasion, row: NewAccount): Account {
    const { account: name, product, opened, linkedAccount, balance, accrued, broughtIn, status } = row;
    if (this.#accounts.has(name)) throw new Refusal('account_exists', `${name} already exists`);
    const settings = this.#accountSettings.filter(({ subject }) => subject === name);
    const own =
      row.own || settings.length > 0 ? { opening: row.own && JSON.stringify(row.own), settings } : null;
    const appliedTo = { at: occasion.at, ordinal: occasion.ordinal };
    const rules = this.#rulebook.parameters.rulesOf(product, appliedTo, own);
    if (rules === undefined) throw new Refusal('unknown_product', `there is no product ${product}`);
    const account: Account = {
      id: this.#accounts.size + 1,
      name,
      product,
      opened,
      linkedAccount,
      rules,
      status,
      frozen: false,
      own,
      appliedTo,
      balance: 0n,
      accrued: 0n,
      earned: null,
      arrears: 0n,
      state: null,
    };
    runner.open(account, occasion, { balance, accrued, broughtIn });
    this.#workflows.noteActive(account, occasion.today);
    return account;
  }

  #payment(
    from: string | null,
    to: string | null,
    amount: Amount,
    kind: 'payment' | 'reversal',
    madeOn?: Day,
  ): Work {
    return (runner, occasion) => {
      if (from === to) throw sameAccount(from ?? 'the outside');
      const [payer, payee] = [from === null ? null : this.#find(from), to === null ? null : this.#find(to)];
      const moved = runner.pay(payer, payee, amount, occasion, kind, madeOn);
      if (kind === 'reversal') return;
      for (const account of moved ? [payer, payee] : [payer])
        this.#workflows.noteActive(account, occasion.today);
    };
  }

  #amount(amount: TestPayment['amount']): Amount {
    return parsePaymentAmount(String(amount), this.#rulebook.currency);
  }

  #find(name: string): Account {
    const account = this.#accounts.get(name);
    if (!account) throw new Refusal('unknown_account', `there is no account ${name}`);
    return account;
  }
}
