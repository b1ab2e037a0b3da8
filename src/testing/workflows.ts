/** The instances in a test's bank, their parked steps, and what they have sent. */

import type { Account } from '../core/runner/account.js';
import {
  cancels,
  ownerOf,
  type Cancellation,
  type EventContext,
  type Outgoing,
  type Parked,
  type Question,
} from '../core/runner/effects.js';
import {
  alreadyRunning,
  isSameWorkflow,
  workflowNamed,
  readInput,
  stepName,
  type Instance,
} from '../core/runner/instance.js';
import { dependsOn } from '../core/runner/links.js';
import type { Runner } from '../core/runner/runner.js';
import { WorkflowRunner, type WorkflowAccess, type NewAccount } from '../core/runner/workflow-runner.js';
import type { Day } from '../values/calendar/day.js';
import type { Json } from '../values/json.js';
import { versionName, type Continuation } from '../rules/product.js';
import type { Answer } from '../rules/workflow.js';
import type { TestInstance } from './scenario.js';

export type Work = (runner: Runner, context: EventContext) => void;

type Opener = (runner: Runner, context: EventContext, opening: NewAccount) => Account;

export class TestWorkflows {
  readonly parked = new Set<Parked>();
  readonly messages: Outgoing[] = [];
  readonly #instances = new Map<number, Instance>();
  readonly #accounts: Map<string, Account>;
  readonly #open: Opener;
  readonly #lastActive = new Map<Account, Day>();

  constructor(accounts: Map<string, Account>, open: Opener) {
    this.#accounts = accounts;
    this.#open = open;
  }

  /** The account has been opened, or has had a payment. */
  noteActive(account: Account | null, day: Day): void {
    if (account) this.#lastActive.set(account, day);
  }

  start({ workflow: name, account, ...input }: TestInstance): Work {
    return (runner, context) => {
      const { catalogue, currency } = runner.rulebook;
      const named = workflowNamed(catalogue, name);
      readInput(named, currency, input);
      const workflow = versionName(named);
      const instance = { id: context.cause, workflow, account, input, startedBy: 'scenario', checked: true };
      if (this.#stepsOf(account, workflow).length > 0) throw alreadyRunning(instance);
      this.#instances.set(instance.id, instance);
      this.#turn(instance.id, (turn) => turn.start())(runner, context);
    };
  }

  /** Does nothing once the step has run: a question's deadline stays on the agenda after its answer. */
  resume(parked: Parked, answer: Answer | null): Work {
    return this.#turn(parked.context.cause, (turn) => {
      if (!this.parked.has(parked)) return;
      turn.resume({ ...continuationOf(parked), answer });
      this.parked.delete(parked);
    });
  }

  cancel(account: string, workflow: string): { id: number; work: Work } {
    const steps = this.#stepsOf(account, workflow);
    const id = steps[0]?.context.cause;
    if (id === undefined) throw new RangeError(`${account} has no running instance of ${workflow}`);
    return { id, work: this.#turn(id, (turn) => turn.cancel(steps.map(continuationOf))) };
  }

  questions(account: string): (Parked & { question: Question })[] {
    return [...this.parked].filter(
      (each): each is Parked & { question: Question } =>
        each.account === account && each.question !== undefined,
    );
  }

  withdraw(cancellation: Cancellation): void {
    for (const each of this.parked) {
      if (each.account === cancellation.account && cancels(cancellation, each.step, ownerOf(each)))
        this.parked.delete(each);
    }
  }

  #stepsOf(account: string, workflow: string): Parked[] {
    return [...this.parked].filter(
      (each) => each.account === account && isSameWorkflow(each.workflow ?? '', workflow),
    );
  }

  #turn(id: number, take: (turn: WorkflowRunner) => void): Work {
    return (runner, context) => {
      const access: WorkflowAccess = {
        runner,
        approvals: { settings: false, paymentsOver: null },
        peek: (name) => this.#accounts.get(name) ?? null,
        lastActive: (account) => this.#lastActive.get(account) ?? context.today,
        dependantOf: (name) =>
          [...this.#accounts.values()].find((each) => dependsOn(each, name))?.name ?? null,
        open: (opening) => this.#open(runner, context, opening),
      };
      const instance = this.#instances.get(id);
      if (!instance) throw new Error(`there is no instance ${id}`);
      const turn = new WorkflowRunner(access, instance, context);
      take(turn);
      if (turn.opened) this.#accounts.set(turn.opened.name, turn.opened);
    };
  }
}

function continuationOf({ step, data }: Parked): Continuation {
  return { name: stepName(step), step, data: JSON.parse(data ?? 'null') as Json };
}
