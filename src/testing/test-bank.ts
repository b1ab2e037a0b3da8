import { AFTER_ITS_LINK } from '../core/order.js';
import type { Account } from '../core/runner/account.js';
import { sameAccount } from '../core/runner/admission.js';
import type { EventContext } from '../core/runner/effects.js';
import { answerOf } from '../core/runner/instance.js';
import {
  dependsOn,
  payeeOf,
  refuseIfClosed,
  relink,
  stillLinked,
  type Settlement,
} from '../core/runner/links.js';
import type { Runner } from '../core/runner/runner.js';
import { formatInstant, type Day } from '../values/calendar/day.js';
import { parseAmount, type Amount } from '../values/money/amount.js';
import { formatRate } from '../values/money/rate.js';
import { Catalogue, type Definition } from '../rules/catalogue.js';
import { Refusal } from '../values/errors.js';
import { post } from '../rules/intents.js';
import type { Json } from '../values/json.js';
import { endOf, type Point } from '../rules/parameters/history.js';
import { pointAt } from './agenda.js';
import { Books } from './books.js';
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
import type { Work } from './workflows.js';

/**
 * A bank in memory. It stands at its start, with all that is due there done, until it is run on.
 * Where a real bank would block an account, this one throws the reason.
 */
export class TestBank {
  /** The scenario's openings and payments that the bank has refused so far. */
  readonly refusals: RefusalView[] = [];
  readonly #books: Books;

  constructor(given: TestScenario, rules: readonly Definition[] = []) {
    const scenario = readScenario(given);
    const { currency, calendar, start } = scenario;
    const catalogue = new Catalogue(rules);
    let causes = 0;
    const nextCause = (): number => ++causes;
    const { parameters, changes, accountSettings } = historyOf(scenario, catalogue, nextCause);
    const rulebook = { currency, calendar, catalogue, parameters };
    this.#books = new Books(rulebook, accountSettings, calendar.startOf(start), nextCause);
    this.#planDay(start + 1);
    for (const change of changes) {
      this.#planForAll(change, (runner, context, account) => runner.applyChange(account, context, change));
    }
    const seen = new Set<string | null>([null]);
    for (const [index, row] of scenario.openings.entries()) {
      const awaitsLink = row.opened > start && !seen.has(row.linkedAccount);
      seen.add(row.account);
      this.#planRow(
        pointAt(row.at, 'opening', index + (awaitsLink ? AFTER_ITS_LINK : 0)),
        (runner, context) => {
          const opening = { ...row, broughtIn: row.opened <= start, status: 'open' } as const;
          this.#books.accounts.set(row.account, this.#books.open(runner, context, opening));
        },
      );
    }
    for (const [index, { at, from, to, amount }] of scenario.payments.entries()) {
      this.#planRow(pointAt(at, 'payment', index), this.#books.payment(from, to, amount, 'payment'));
    }
    for (const [index, { at, given: instance }] of scenario.instances.entries()) {
      this.#planRow(pointAt(at, 'instance', index), this.#books.workflows.start(instance));
    }
    this.#books.agenda.runUntil(this.#books.now);
  }

  /** Runs to a time, or to a date's first instant, and does all that is due there. */
  runUntil(until: string): this {
    const instant = this.#books.rulebook.calendar.parseInstant(until);
    if (instant < this.#books.now)
      throw new RangeError(`${until} is before the clock, ${formatInstant(this.#books.now)}`);
    this.#books.agenda.runUntil(instant);
    this.#books.now = instant;
    return this;
  }

  /** Pays now. Like the other commands, throws a Refusal if the bank says no. */
  pay({ from, to, amount }: TestPayment): this {
    return this.#command(this.#books.payment(from ?? null, to ?? null, this.#amount(amount), 'payment'));
  }

  /** Takes back a payment, given as it was made. It is the latest such one, of the day of `at` if that is given. */
  reverse({ from, to, amount, at }: TestPayment & { readonly at?: string }): this {
    const { calendar } = this.#books.rulebook;
    const madeOn = at === undefined ? undefined : calendar.dayOf(calendar.parseInstant(at));
    return this.#command(this.#books.reversal(from ?? null, to ?? null, this.#amount(amount), madeOn));
  }

  /** Posts against a ledger account, whatever the account's rules would say. Positive credits the account. */
  adjust({
    account,
    amount,
    ledger_account: ledgerAccount,
  }: {
    account: string;
    amount: string | number;
    ledger_account: string;
  }): this {
    const posting = post({
      step: 'adjustment',
      amount: parseAmount(String(amount), this.#books.rulebook.currency),
      ledgerAccount,
    });
    return this.#command((runner, context) => {
      const adjusted = this.#books.find(account);
      refuseIfClosed(adjusted);
      runner.instruct(adjusted, context, [posting]);
    });
  }

  /** Closes an account. What is left goes to `payee`, which may be `{ outside: true }`, or else to its linked account. */
  close(name: string, payee: string | Settlement | null = {}): this {
    const settlement = typeof payee === 'string' ? { to: payee } : (payee ?? { outside: true });
    return this.#command((runner, context) => {
      const account = this.#books.find(name);
      if (settlement.to === name) throw sameAccount(name);
      if (settlement.to !== undefined) refuseIfClosed(this.#books.find(settlement.to));
      const dependant = [...this.#books.accounts.values()].find((each) => dependsOn(each, name));
      if (dependant) throw stillLinked(name, dependant.name);
      runner.close(account, context, payeeOf(account, settlement));
    });
  }

  /** Names the account that this one collects from and pays out to; null is none. */
  link(account: string, linkedAccount: string | null): this {
    relink(this.#books.find(account), linkedAccount === null ? null : this.#books.find(linkedAccount));
    return this;
  }

  /** Starts an instance of a workflow now. */
  start(instance: TestInstance): this {
    return this.#command(this.#books.workflows.start(instance));
  }

  /** Answers the account's oldest open question: `approve`, `reject`, or anything else. */
  answer(account: string, value: Json): this {
    const [asked] = this.#books.workflows.questions(account);
    if (!asked) throw new RangeError(`no question about ${account} is open`);
    const answer = answerOf(value, 'tester');
    return this.#command(this.#books.workflows.resume(asked, answer), asked.context.cause);
  }

  /** Cancels the account's running instance of a workflow. */
  cancel(account: string, workflow: string): this {
    const { id, work } = this.#books.workflows.cancel(account, workflow);
    return this.#command(work, id);
  }

  /** Those still open, oldest first. */
  questions(account: string): QuestionView[] {
    return this.#books.workflows.questions(account).map(({ step, question }) => {
      return { step, question: question.text, details: question.details };
    });
  }

  messages(account: string): MessageView[] {
    return this.#books.workflows.messages
      .filter((each) => each.account === account)
      .map(({ context, type, data, heldAs }) => ({
        at: formatInstant(context.now),
        type,
        data,
        held_as: heldAs,
      }));
  }

  freeze(account: string): this {
    this.#books.find(account).frozen = true;
    return this;
  }

  unfreeze(account: string): this {
    this.#books.find(account).frozen = false;
    return this;
  }

  account(account: string): AccountView {
    return accountView(this.#books.find(account), this.#books.rulebook.currency);
  }

  /** In order; with `step`, only that step and its numbered repeats. */
  postings(account: string, step?: string): PostingView[] {
    const found = this.#books.find(account);
    return this.#books.postings
      .filter(
        (each) => each.account === found && (step === undefined || `${each.step}.`.startsWith(`${step}.`)),
      )
      .map((each) => postingView(each, this.#books.rulebook.currency));
  }

  /** The percent in force now, of a policy or a market series. */
  rate(name: string): string {
    return formatRate(this.#books.rulebook.parameters.rateOf(name, endOf(this.#books.now)));
  }

  #planDay(day: Day): void {
    const point = pointAt(this.#books.rulebook.calendar.startOf(day), 'day');
    this.#planForAll(point, (runner, context, account) => runner.startDay(account, context));
    this.#books.agenda.add({ ...point, run: () => this.#planDay(day + 1) });
  }

  #planForAll(
    point: Point & { readonly cause?: number | null },
    visit: (runner: Runner, context: EventContext, account: Account) => void,
  ): void {
    const work: Work = (runner, context) => {
      for (const account of this.#books.accounts.values())
        if (account.status !== 'closed') visit(runner, context, account);
    };
    // The end of a lag shares the cause of the change that began it, and so may not repeat that change's steps.
    const run = (): void => this.#books.do(point, work, point.cause ?? undefined);
    this.#books.agenda.add({ at: point.at, ordinal: point.ordinal, run });
  }

  #planRow(point: Point, work: Work): void {
    const run = (): void => {
      try {
        this.#books.do(point, work);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.refusals.push({ at: formatInstant(point.at), code: error.code, detail: error.message });
      }
    };
    this.#books.agenda.add({ ...point, run });
  }

  #command(work: Work, cause?: number): this {
    this.#books.do(pointAt(this.#books.now, 'present', this.#books.nextCause()), work, cause);
    this.#books.agenda.runUntil(this.#books.now);
    return this;
  }

  #amount(amount: TestPayment['amount']): Amount {
    return parsePaymentAmount(String(amount), this.#books.rulebook.currency);
  }
}
