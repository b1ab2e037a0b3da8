import type { z } from 'zod';
import type { Blueprint } from '../core/blueprint.js';
import { fieldsOf } from '../core/commands/command.js';
import { COMMAND_WORDS, readCommand, type COMMANDS } from '../core/commands/kinds.js';
import { BY_SCENARIO } from '../core/founding.js';
import { CHECKER } from '../core/gates/terms.js';
import { shownHold, type ShownHold } from '../core/holds/hold.js';
import type { Income, IncomeQuery } from '../core/ledger/income.js';
import type { Account } from '../core/runner/account.js';
import { isStepOf, type Posting } from '../core/runner/effects.js';
import { Fault } from '../core/runner/fault.js';
import { availableOn } from '../core/runner/funds.js';
import { isSameWorkflow } from '../core/runner/instance.js';
import type { Settlement } from '../core/runner/links.js';
import { keyOfGate, type MemoryGate } from '../memory/gates.js';
import { quoteInput } from '../memory/quotes/input.js';
import { decidedIn } from '../memory/quotes/preview.js';
import { quote, type Quote } from '../memory/quotes/quote.js';
import { Catalogue, type Definition } from '../rules/catalogue.js';
import { endOf } from '../rules/parameters/history.js';
import { formatInstant, parseDay } from '../values/calendar/day.js';
import { entryOf } from '../values/collections.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { formatAmount, parseAmount } from '../values/money/amount.js';
import { formatRate } from '../values/money/rate.js';
import {
  asJson,
  blueprintOf,
  ScenarioBank,
  type Decimal,
  type TestAccount,
  type TestInstance,
  type TestPayment,
  type TestScenario,
  type TestSetting,
} from './scenario.js';
import {
  accountView,
  postingView,
  type AccountView,
  type CustomerView,
  type MessageView,
  type PostingView,
  type QuestionView,
  type RefusalView,
} from './views.js';

const SENDER = { raisedBy: BY_SCENARIO, source: null, approved: true };

/**
 * A bank in memory. It stands at its start, with all that is due there done, until it is run on.
 * Where a real bank would block an account, this one throws the reason.
 */
export class TestBank {
  readonly #blueprint: Blueprint;
  #bank: ScenarioBank;
  /** All that has been done to it, until a digest is asked for. */
  #history: ((bank: ScenarioBank) => unknown)[] | null = [];
  /** Rules that failed part of the way through a run, after which nothing can go on. */
  #fault: Fault | undefined;
  readonly #messages = { read: 0, byAccount: new Map<string, MessageView[]>() };

  constructor(scenario: TestScenario, rules: readonly Definition[] = []) {
    const catalogue = new Catalogue(rules);
    this.#blueprint = blueprintOf(scenario, catalogue);
    this.#bank = new ScenarioBank(this.#blueprint, catalogue);
    this.#do((bank) => bank.advance(bank.now));
  }

  /** Runs to a time, or to a date's first instant, and does all that is due there. */
  runUntil(until: string): this {
    const { now, config } = this.#bank;
    const instant = config.calendar.parseInstant(until);
    if (instant < now) throw new RangeError(`${until} is before the clock, ${formatInstant(now)}`);
    this.#do((bank) => bank.advance(instant));
    return this;
  }

  /** Gives any command now, by its name in a scenario, and returns its reply. Throws a Refusal or InvalidInput. */
  command(name: string, input: object): Values {
    const command = readCommand(this.#bank.config, COMMAND_WORDS.get(name)?.kind ?? name, asJson(input));
    let isAccepted = false;
    const give = (bank: ScenarioBank): Values =>
      bank.act((batch) => {
        const reply = command.run(batch, SENDER);
        isAccepted = true;
        return reply;
      });
    return this.#do(give, () => isAccepted);
  }

  pay(payment: z.input<ReturnType<typeof COMMANDS.payment.schema>>): this {
    return this.#give('pay', payment);
  }

  /** Takes back a payment, given as it was made. It is the latest such one, of the day of `at` if that is given. */
  reverse(
    payment: TestPayment & { readonly at?: string },
    how: { amount?: Decimal; reason?: string; force?: boolean } = {},
  ): this {
    return this.#give('reverse', { payment: this.#idOf(payment), ...how });
  }

  /** Posts against a ledger account, whatever the account's rules would say. Positive credits the account. */
  adjust(adjustment: {
    account: string;
    amount: Decimal;
    ledger_account: string;
    reason?: string;
    value_date?: string;
  }): this {
    return this.#give('adjust', { reason: 'A test', ...adjustment });
  }

  /** Opens an empty account. */
  open(account: TestAccount): this {
    return this.#give('open', account);
  }

  /** Closes an account. What is left goes to `payee`, which may be `{ outside: true }`, or else to its linked account. */
  close(account: string, payee: string | Settlement | null = {}): this {
    const settlement = typeof payee === 'string' ? { to: payee } : (payee ?? { outside: true });
    return this.#give('close', { account, ...settlement });
  }

  /** Names the account that this one collects from and pays out to; null is none. */
  link(account: string, linkedAccount: string | null): this {
    return this.#give('link', { account, linked_account: linkedAccount });
  }

  /** Takes one of the actions that the account's product declares, such as a loan's `holiday`. */
  act(account: string, action: string, input: object = {}): this {
    return this.#give('act', { ...input, account, action });
  }

  freeze(account: string, how: { debits_only?: boolean; legal?: boolean } = {}): this {
    return this.#give('freeze', { account, ...how });
  }

  unfreeze(account: string): this {
    return this.#give('unfreeze', { account });
  }

  set(setting: TestSetting): this {
    return this.#give('set', setting);
  }

  publish(publication: { series: string; rate: Decimal; at?: string; new_series?: boolean }): this {
    return this.#give('publish', publication);
  }

  /** Starts an instance of a workflow now. */
  start(instance: TestInstance): this {
    return this.#give('start', instance);
  }

  /** Cancels the account's running instance of a workflow. */
  cancel(account: string, workflow: string): this {
    const instances = this.#bank.store.read('instances', account);
    const running = instances.find(({ instance }) => isSameWorkflow(instance.workflow, workflow));
    if (!running) throw new RangeError(`${account} has no running instance of ${workflow}`);
    return this.#give('cancel', { instance: running.instance.id });
  }

  /** Answers the account's oldest open question: `approve`, `reject`, or anything else. */
  answer(account: string, value: Json): this {
    const [asked] = this.#questionsAbout(account);
    if (!asked) throw new RangeError(`no question about ${account} is open`);
    const resolution = { intent: 'answer', answer: asJson(value), by: 'tester', role: CHECKER } as const;
    this.#do((bank) => bank.act(({ changes }) => changes.gates.resolve(keyOfGate(asked), resolution)));
    return this;
  }

  /** Those still open, oldest first. */
  questions(account: string): QuestionView[] {
    return this.#questionsAbout(account).map(({ step, title, payload }) => {
      return { step, question: title, details: payload.details ?? null };
    });
  }

  messages(account: string): MessageView[] {
    const [{ messages }, { byAccount, read }] = [this.#bank.store.gates, this.#messages];
    for (const { at, type, data, gateKind = null, ...about } of messages
      .slice(read)
      .sort((a, b) => a.at - b.at))
      entryOf(byAccount, about.account, () => []).push({
        at: formatInstant(at),
        type,
        data,
        held_as: gateKind,
      });
    this.#messages.read = messages.length;
    return [...(byAccount.get(account) ?? [])];
  }

  account(account: string): AccountView {
    return accountView(this.#find(account), this.#bank.config.currency);
  }

  customer(customer: string): CustomerView {
    const { customers } = this.#bank.store;
    const found = customers.all.get(customer);
    if (!found) throw new Refusal('unknown_customer', `There is no customer ${customer}`);
    const { name = null, metadata = null, verified, erased } = found;
    return { name, metadata, verified, erased, accounts: customers.accountsOf(customer) };
  }

  /** A loan's schedule and APR, or a deposit's AER. Any other field is the account's own value. */
  quote(product: string, wanted: { amount: Decimal; opened?: string; [key: string]: unknown }): Quote {
    const input = quoteInput(fieldsOf(this.#bank.config)).safeParse(asJson({ ...wanted, product }));
    if (!input.success) throw InvalidInput.of(input.error.issues);
    return quote(decidedIn(this.#bank), input.data);
  }

  /** What its live holds reserve, and the most that a payment could take now. */
  funds(account: string): { held: string; available: string } {
    const [{ store, now, config }, found] = [this.#bank, this.#find(account)];
    const available = availableOn(store.terms.rulebook, found, now);
    return {
      held: formatAmount(found.held, config.currency),
      available: formatAmount(available, config.currency),
    };
  }

  /** The oldest first. They are placed, captured, adjusted and voided with `command`. */
  holds(account: string): ShownHold[] {
    const { store, config } = this.#bank;
    return [...store.holds.values()].flatMap((hold) =>
      hold.account === account ? shownHold(hold, config.currency) : [],
    );
  }

  /** In order; with `step`, only that step and its numbered repeats. */
  postings(account: string, step?: string): PostingView[] {
    return this.#postingsOf(account)
      .filter((each) => isStepOf(each.step, step ?? null))
      .map((each) => postingView(each, this.#bank.config.currency));
  }

  /** The scenario's rows that the bank has refused so far, and deferred payments that have failed. */
  get refusals(): RefusalView[] {
    return this.#bank.store.refusals.map(({ at, refusal: { code, message } }) => {
      return { at: formatInstant(at), code, detail: message };
    });
  }

  /** The percent in force now, of a policy or a market series. */
  rate(name: string): string {
    const { store, now } = this.#bank;
    return formatRate(store.terms.rulebook.parameters.rateOf(name, endOf(now)));
  }

  /** The income report, of the days that have closed. Both dates are included. */
  income(query: { from?: string; to?: string; period?: IncomeQuery['period'] } = {}): Income {
    const { from, to, period, ...rest } = query;
    const [stray] = Object.keys(rest);
    if (stray) throw new InvalidInput(`income takes from, to and period, not ${stray}`);
    const [first, last] = [from, to].map((date) => (date === undefined ? undefined : parseDay(date)));
    return this.#bank.income({ from: first, to: last, period });
  }

  /** What `daybook verify` would print. Most tests never ask, so the first call runs all again to hash each day. */
  digest(): string {
    if (this.#fault) throw this.#fault;
    if (this.#history) {
      const bank = new ScenarioBank(this.#blueprint, this.#bank.config.catalogue, { withDigest: true });
      for (const action of this.#history) action(bank);
      [this.#bank, this.#history] = [bank, null];
    }
    return this.#bank.digest();
  }

  #give(name: string, input: object): this {
    this.command(name, input);
    return this;
  }

  /** A command that fails changes nothing. Rules that fail once something has begun stop the bank for good. */
  #do<Result>(action: (bank: ScenarioBank) => Result, hasBegun = (): boolean => true): Result {
    if (this.#fault) throw this.#fault;
    try {
      const result = action(this.#bank);
      this.#history?.push(action);
      return result;
    } catch (error) {
      if (error instanceof Fault && hasBegun()) this.#fault = error;
      throw error;
    }
  }

  #find(name: string): Account {
    const account = this.#bank.store.read('account', name);
    if (!account) throw new Refusal('unknown_account', `There is no account ${name}`);
    return account;
  }

  #postingsOf(account: string): readonly Posting[] {
    return this.#bank.store.postings.kept.get(this.#find(account).name) ?? [];
  }

  #questionsAbout(account: string): MemoryGate[] {
    return this.#bank.store.gates
      .about(account)
      .filter(({ kind, status }) => kind === 'question' && status === 'open');
  }

  #idOf({ from, to, amount, at }: TestPayment & { readonly at?: string }): number {
    const { config, store } = this.#bank;
    const day = at === undefined ? undefined : config.calendar.dayOf(config.calendar.parseInstant(at));
    const paid = parseAmount(String(amount), config.currency);
    const made = this.#postingsOf(to ?? from ?? '').findLast(({ step, context }) => {
      const payment = step === 'payment' ? store.read('payment', context.cause) : null;
      const isSame =
        payment?.amount === paid && payment.payer === (from ?? null) && payment.payee === (to ?? null);
      return isSame && payment.reversedBy === null && context.today === (day ?? context.today);
    });
    if (!made)
      throw new Refusal('unknown_payment', 'No such payment has been made, or it is already reversed');
    return made.context.cause;
  }
}
