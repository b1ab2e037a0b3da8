/** Asks a workflow and carries out its intents, in memory. Like the runner, call it inside `draft.attempt`. */

import { refuse, type Ask, type Close, type Intent, type Open, type Transfer } from '../../rules/intents.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Continuation } from '../../rules/product.js';
import type { Reach, Standing, Step, Subject, Workflow, WorkflowFacts } from '../../rules/workflow.js';
import type { Day } from '../../values/calendar/day.js';
import { InvalidInput, reasonOf, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { abs } from '../../values/money/decimal.js';
import { accountId, shortText } from '../../values/names.js';
import { isSamePerson } from '../../values/people.js';
import type { Approvals, NewAccount } from '../blueprint.js';
import type { Account } from './account.js';
import type { EventContext } from './effects.js';
import { accountFacts } from './facts.js';
import { Fault, NotLoaded } from './fault.js';
import { ALLOWED_IN_WORKFLOW } from './hooks.js';
import { readInput, type Instance } from './instance.js';
import { checkIntents } from './intent-checks.js';
import { linkRefusal, stillLinked } from './links.js';
import type { Runner } from './runner.js';

/** What a batch gives workflows to work on. */
export interface WorkflowAccess {
  readonly runner: Runner;
  readonly approvals: Approvals;
  peek(name: string): Account | null;
  lastActive(account: Account): Day;
  /** An account that moves money through its link to this one. */
  dependantOf(name: string): string | null;
  /** Throws unless the customer, or nobody, may hold an account. `needsKyc` applies the bank's rule on that. */
  checkHolder(customer: string | undefined, needsKyc: boolean): void;
  setVerified(customer: string, verified: boolean): void;
  /** Runs the product's opening. The caller adds the account to its books once the attempt has succeeded. */
  open(opening: NewAccount): Account;
}

type WorkflowRule = (workflow: Workflow, facts: WorkflowFacts) => readonly Intent[];

type WorkflowHook = keyof typeof ALLOWED_IN_WORKFLOW;

const MAX_NESTING = 100;

export function exceeds(
  { terms = false, amount = 0n }: Reach,
  { settings, paymentsOver }: Approvals,
): boolean {
  return (settings && terms) || (paymentsOver !== null && abs(amount) > paymentsOver);
}

/** One turn of one instance. */
export class WorkflowRunner {
  /** The account, if this turn opened it. */
  #opened: Account | null = null;
  readonly #access: WorkflowAccess;
  readonly #instance: Instance;
  readonly #context: EventContext;
  #hook: WorkflowHook = 'start';
  #nesting = 0;

  constructor(access: WorkflowAccess, instance: Instance, context: EventContext) {
    this.#access = access;
    this.#instance = instance;
    this.#context = context;
  }

  start(): void {
    this.#run('start', (workflow, facts) => workflow.start(facts));
  }

  resume(step: Step): void {
    this.#run('resume', (workflow, facts) => {
      if (!workflow.resume) throw new Error(`it has no resume for step ${step.step}`);
      return workflow.resume(facts, step);
    });
  }

  cancel(parked: readonly Continuation[]): void {
    this.#access.runner.draft.cancel(this.#instance.account, null, this.#instance.id);
    this.#run('cancel', (workflow, facts) => (workflow.cancel ? workflow.cancel(facts, parked) : []));
  }

  #run(hook: WorkflowHook, rule: WorkflowRule): void {
    const { workflow: version, account, input } = this.#instance;
    const { catalogue, currency } = this.#access.runner.rulebook;
    const workflow = catalogue.workflow(version);
    if (!workflow) throw new Fault(account, `this build lacks the workflow ${version}; see DAYBOOK_PLUGINS`);
    this.#hook = hook;
    try {
      this.#carryOut(rule(workflow, this.#facts(readInput(workflow, currency, input))));
    } catch (error) {
      // Only a step has nobody to hear a refusal.
      if (error instanceof NotLoaded || (error instanceof Refusal && hook !== 'resume')) throw error;
      if (error instanceof Fault && error.account !== account) throw error;
      throw new Fault(account, `${version} ${hook}: ${reasonOf(error)}`);
    }
  }

  #facts(input: WorkflowFacts['input']): WorkflowFacts {
    const { calendar, currency, parameters } = this.#access.runner.rulebook;
    const { at, now } = this.#context;
    const account = this.#access.peek(this.#instance.account);
    return {
      at,
      day: calendar.dayOf(at),
      calendar,
      currency,
      input,
      accountId: this.#instance.account,
      account: account && this.#subject(account),
      find: (name) => {
        const found = accountId.safeParse(name).success ? this.#access.peek(name) : null;
        return found && standingOf(found);
      },
      rulesOf: (product) => parameters.rulesOf(product, endOf(now), null) ?? null,
      linkRefusal: (product, linked) => {
        const refusal = this.#linkRefusal(product, linked);
        return refusal && refuse(refusal.code, refusal.message);
      },
      holderRefusal: (customer, status = 'open') => {
        try {
          this.#access.checkHolder(customer, status !== 'pending');
          return undefined;
        } catch (error) {
          if (error instanceof Refusal) return refuse(error.code, error.message);
          throw error;
        }
      },
    };
  }

  #linkRefusal(product: string, name: string): Refusal | undefined {
    const [{ rulebook }, { now }] = [this.#access.runner, this.#context];
    const linked = accountId.safeParse(name).success ? this.#access.peek(name) : null;
    const rules = rulebook.parameters.rulesOf(product, endOf(now), null);
    return linked ? linkRefusal(rulebook, now, rules, linked) : undefined;
  }

  #subject(account: Account): Subject {
    const point = endOf(this.#context.now);
    const { product, rules, own } = account;
    return {
      ...standingOf(account),
      terms: this.#access.runner.rulebook.parameters.terms(product, rules, point, own),
      own: own ? structuredClone(ownValuesAt(own, point)) : {},
      lastActive: this.#access.lastActive(account),
    };
  }

  #carryOut(given: readonly Intent[]): void {
    if (++this.#nesting > MAX_NESTING) throw new Error('its intents call on each other without end');
    for (const intent of checkIntents(given)) {
      if (!ALLOWED_IN_WORKFLOW[this.#hook].has(intent.kind)) {
        throw new Error(`it may not return a ${intent.kind} intent`);
      }
      if (!this.#instance.checked && exceeds(reachOf(intent), this.#access.approvals)) {
        throw new Error(`its ${intent.kind} intent needs approval, which nobody has given; see unchecked`);
      }
      const parks = intent.kind === 'continue' || intent.kind === 'ask';
      if (parks && this.#access.peek(this.#instance.account)?.status === 'closed') {
        throw new Refusal('account_closed', `${this.#instance.account} is closed`);
      }
      this.#carryOutOne(intent);
    }
    this.#nesting -= 1;
  }

  #carryOutOne(intent: Intent): void {
    const { runner } = this.#access;
    const [{ draft }, instance, context] = [runner, this.#instance, this.#context];
    switch (intent.kind) {
      case 'refuse':
        throw new Refusal(intent.code, reasonOf(intent.detail));
      case 'continue':
        return draft.park(
          instance.account,
          context,
          intent.at,
          intent.step,
          intent.data ?? null,
          'resume',
          instance.workflow,
        );
      case 'cancel':
        return draft.cancel(instance.account, intent.step, instance.id);
      case 'ask':
        return this.#ask(intent);
      case 'send':
      case 'call':
        return draft.send(instance.account, context, intent, instance);
      case 'open':
        return this.#tentatively(intent, () => this.#open(intent));
      case 'transfer':
        return this.#tentatively(intent, () =>
          runner.instruct(this.#account(), context, [{ ...intent, accepted: undefined, refused: undefined }]),
        );
      case 'post':
        return this.#tentatively(intent, () => runner.post(this.#account(), context, intent));
      case 'close':
        return this.#tentatively(intent, () => this.#close(intent));
      case 'verified':
        return this.#access.setVerified(intent.customer, intent.isSo);
      case 'status':
        return this.#setStatus(intent.status);
      default:
        return runner.instruct(this.#account(), context, [intent]);
    }
  }

  #account(): Account {
    const name = this.#instance.account;
    const account = this.#opened ?? this.#access.peek(name);
    if (!account) throw new Refusal('unknown_account', `There is no account ${name}`);
    if (account.status === 'closed') throw new Refusal('account_closed', `${name} is closed`);
    return account;
  }

  #setStatus(status: Account['status']): void {
    const [{ draft }, account] = [this.#access.runner, this.#account()];
    const before = account.status;
    if (status === before) return;
    draft.touch(account);
    account.status = status;
    draft.announce(this.#context, account.name, 'account.status_changed', () => ({ status, before }));
  }

  /** Once the instance runs it is too late to refuse, so a question for its maker goes to the role. */
  #ask(intent: Ask): void {
    const isOwn = isSamePerson(intent.person ?? null, this.#instance.startedBy);
    if (isOwn && this.#hook === 'start') {
      throw new Refusal('own_request', `${intent.person} started this, and so cannot be the one to answer`);
    }
    this.#access.runner.draft.ask(
      this.#instance,
      this.#context,
      isOwn ? { ...intent, person: undefined } : intent,
    );
  }

  #tentatively({ accepted, refused }: Pick<Transfer, 'accepted' | 'refused'>, work: () => void): void {
    const failure = this.#access.runner.draft.attempt(work);
    if (!failure) return this.#carryOut(accepted ? accepted() : []);
    if (failure instanceof Fault || !refused) throw failure;
    this.#carryOut(refused(failure.code, failure.message));
  }

  #close({ payee }: Close): void {
    const account = this.#account();
    const { name, status, frozen, balance, linkedAccount } = account;
    if (balance !== 0n) throw new Refusal('balance_remains', `${name} must be emptied first`);
    // An account that was never approved can always be turned down.
    if (status !== 'pending') {
      if (frozen) throw new Refusal('account_frozen', `${name} is frozen`);
      const dependant = this.#access.dependantOf(name);
      if (dependant !== null) throw stillLinked(name, dependant);
    }
    this.#access.runner.windUp(
      account,
      this.#context,
      payee === undefined ? (linkedAccount ?? undefined) : payee,
    );
  }

  #open({ product, customer, name, linkedAccount, balance = 0n, values = {}, status = 'open' }: Open): void {
    const [{ account }, { now, today }] = [this.#instance, this.#context];
    const { parameters } = this.#access.runner.rulebook;
    if (this.#opened) throw new Error('it opens its account twice');
    const own = Object.keys(values).length > 0 ? (JSON.parse(JSON.stringify(values)) as Values) : null;
    const isKnown = parameters.rulesOf(product, endOf(now), null) !== undefined;
    const problems = isKnown ? parameters.ownProblems(product, endOf(now), own ?? {}) : [];
    if (problems.length > 0) throw new Refusal('invalid_terms', InvalidInput.of(problems).message);
    const linked = linkedAccount === undefined ? null : accountId.parse(linkedAccount);
    if (
      linked !== null &&
      linked !== account &&
      (this.#access.peek(linked)?.status ?? 'closed') === 'closed'
    ) {
      throw new Refusal('unknown_account', `There is no open account ${linked}`);
    }
    const refusal = linked !== null && isKnown && this.#linkRefusal(product, linked);
    if (refusal) throw refusal;
    this.#access.checkHolder(customer, status !== 'pending');
    const holder = name === undefined || customer !== undefined ? null : shortText.parse(name);
    const opening = { account, product, customer, name: holder, linkedAccount: linked, balance, own, status };
    this.#opened = this.#access.open({ ...opening, opened: today, accrued: 0n, broughtIn: false });
  }
}

function standingOf(account: Account): Standing {
  return { ...accountFacts(account), status: account.status, frozen: account.frozen !== false };
}

function reachOf(intent: Intent): Reach {
  switch (intent.kind) {
    case 'set':
      return { terms: true };
    case 'post':
      return { terms: true, amount: intent.amount };
    case 'transfer':
      return { amount: intent.amount };
    case 'open':
      return { terms: Object.keys(intent.values ?? {}).length > 0, amount: intent.balance };
    default:
      return {};
  }
}
