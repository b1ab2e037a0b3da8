/** What stands in for the database under a test's bank: accounts, postings, keys and continuations, in memory. */

import { emptyAccount, type Account } from '../core/runner/account.js';
import { sameAccount } from '../core/runner/admission.js';
import { repeated } from '../core/runner/draft.js';
import {
  cancels,
  ownerOf,
  type Effects,
  type EventContext,
  type Parked,
  type Posting,
} from '../core/runner/effects.js';
import type { Rulebook } from '../core/runner/facts.js';
import { Runner, type TakenBack } from '../core/runner/runner.js';
import type { NewAccount } from '../core/runner/workflow-runner.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Amount } from '../values/money/amount.js';
import { Refusal } from '../values/errors.js';
import type { Basis } from '../rules/intents.js';
import type { Json } from '../values/json.js';
import type { Point, Setting } from '../rules/parameters/history.js';
import { Agenda } from './agenda.js';
import { TestWorkflows, type Work } from './workflows.js';

export class Books {
  readonly rulebook: Rulebook;
  readonly agenda = new Agenda();
  readonly accounts = new Map<string, Account>();
  readonly postings: Posting[] = [];
  readonly workflows = new TestWorkflows(this.accounts, (runner, context, row) =>
    this.open(runner, context, row),
  );
  readonly nextCause: () => number;
  now: Instant;
  readonly #accountSettings: readonly Setting[];
  /** Cause, account and step, which the database would refuse to repeat. */
  readonly #keys = new Set<string>();
  /** The causes of payments that have been reversed. */
  readonly #reversed = new Set<number | undefined>();

  constructor(
    rulebook: Rulebook,
    accountSettings: readonly Setting[],
    now: Instant,
    nextCause: () => number,
  ) {
    this.rulebook = rulebook;
    this.#accountSettings = accountSettings;
    this.now = now;
    this.nextCause = nextCause;
  }

  #planContinuation(parked: Parked): void {
    const {
      account,
      context: { cause },
      ordinal,
      step,
      data,
      depth,
      question,
    } = parked;
    const owner = ownerOf(parked);
    if (owner !== null) this.workflows.parked.add(parked);
    const at = question ? question.until : parked.at;
    if (at === null) return;
    const point = { at, ordinal };
    const work: Work =
      owner === null
        ? (runner, context) =>
            runner.resume(this.find(account), context, step, JSON.parse(data ?? 'null') as Json)
        : this.workflows.resume(
            parked,
            question ? { outcome: 'expired', by: 'deadline', value: null } : null,
          );
    this.agenda.add({
      ...point,
      parked: { account, step, cause, owner },
      run: () => this.do(point, work, cause, depth),
    });
  }

  /** Does `work` whole, or throws why not and leaves nothing. */
  do({ at, ordinal }: Point, work: Work, cause = this.nextCause(), depth = 0): void {
    this.now = at;
    const context = {
      cause,
      event: cause,
      at,
      now: at,
      today: this.rulebook.calendar.dayOf(at),
      ordinal,
      depth,
    };
    const runner = new Runner(this.rulebook, (name) => this.find(name));
    const failure = runner.draft.attempt(() => {
      work(runner, context);
      this.#claimKeys(runner.draft.effects);
    });
    if (failure) throw failure;
    this.#store(runner.draft.effects);
  }

  #claimKeys({ postings, parked, messages }: Effects): void {
    const claim = (
      table: string,
      account: string,
      { context, step }: Pick<Parked, 'context' | 'step'>,
    ): void => {
      const key = JSON.stringify([table, context.cause, account, step]);
      if (this.#keys.has(key)) throw repeated(account, step);
      this.#keys.add(key);
    };
    for (const posting of postings) claim('postings', posting.account.name, posting);
    for (const continuation of parked) claim('events', continuation.account, continuation);
    for (const message of messages) claim('outbox', message.account, message);
  }

  #store({ postings, parked, cancellations, messages }: Effects): void {
    this.workflows.messages.push(...messages);
    for (const posting of postings) this.postings.push(posting);
    let planned = 0;
    for (const cancellation of cancellations) {
      parked.slice(planned, cancellation.parkedBefore).forEach((each) => this.#planContinuation(each));
      planned = cancellation.parkedBefore;
      this.agenda.remove(
        (item) =>
          item.parked?.account === cancellation.account &&
          cancels(cancellation, item.parked.step, item.parked.owner),
      );
      this.workflows.withdraw(cancellation);
    }
    parked.slice(planned).forEach((each) => this.#planContinuation(each));
  }

  open(runner: Runner, context: EventContext, row: NewAccount): Account {
    const { account: name, product, opened, linkedAccount, balance, accrued, broughtIn, status } = row;
    if (this.accounts.has(name)) throw new Refusal('account_exists', `${name} already exists`);
    if (linkedAccount === name) throw new Refusal('same_account', `${name} cannot be linked to itself`);
    const settings = this.#accountSettings.filter(({ subject }) => subject === name);
    const own =
      row.own || settings.length > 0 ? { opening: row.own && JSON.stringify(row.own), settings } : null;
    const appliedTo = { at: context.at, ordinal: context.ordinal };
    const rules = this.rulebook.parameters.rulesOf(product, appliedTo, own);
    if (rules === undefined) throw new Refusal('unknown_product', `there is no product ${product}`);
    const account = emptyAccount({
      id: this.accounts.size + 1,
      name,
      product,
      opened,
      linkedAccount,
      rules,
      status,
      own,
      appliedTo,
    });
    runner.open(account, context, { balance, accrued, broughtIn });
    this.workflows.noteActive(account, context.today);
    return account;
  }

  payment(
    from: string | null,
    to: string | null,
    amount: Amount,
    kind: 'payment' | 'reversal',
    original?: TakenBack,
  ): Work {
    return (runner, context) => {
      if (from === to) throw sameAccount(from ?? 'the outside');
      const [payer, payee] = [from === null ? null : this.find(from), to === null ? null : this.find(to)];
      const moved = runner.pay(payer, payee, amount, context, kind, original);
      if (kind === 'reversal') return;
      for (const account of moved ? [payer, payee] : [payer])
        this.workflows.noteActive(account, context.today);
    };
  }

  /** Takes back the latest such payment that stands, of those made on `day` if one is given. */
  reversal(from: string | null, to: string | null, amount: Amount, day?: Day): Work {
    const sides = this.postings.filter(({ step }) => step === 'payment');
    const made = sides.findLast(
      (each) =>
        each.account.name === (to ?? from) &&
        (each.counterparty?.name ?? null) === (to === null ? null : from) &&
        each.amount === (to === null ? -amount : amount) &&
        each.valueDate === (day ?? each.valueDate) &&
        !this.#reversed.has(each.context.cause),
    );
    const cause = made?.context.cause;
    const notedBy = (name: string | null): Basis | undefined => {
      const side = sides.find(({ context, account }) => context.cause === cause && account.name === name);
      return side?.basis ? (JSON.parse(side.basis) as Basis) : undefined;
    };
    return (runner, context) => {
      const original = {
        day: day ?? made?.valueDate ?? context.today,
        notedByPayer: notedBy(from),
        notedByPayee: notedBy(to),
      };
      this.payment(to, from, amount, 'reversal', original)(runner, context);
      this.#reversed.add(cause);
    };
  }

  find(name: string): Account {
    const account = this.accounts.get(name);
    if (!account) throw new Refusal('unknown_account', `there is no account ${name}`);
    return account;
  }
}
