/** The contract of a workflow version: facts in, intents out, and no I/O. An instance is about one account. */

import type { z } from 'zod';
import type { Day } from '../values/calendar/day.js';
import type { Amount } from '../values/money/amount.js';
import type { Intent, Status } from './intents.js';
import type { Json, Values } from '../values/json.js';
import type { Kinds } from './kinds.js';
import type { AccountFacts, Continuation, Facts, Terms, TermsOf } from './product.js';

export interface Standing extends AccountFacts {
  readonly status: Status;
  readonly frozen: boolean;
}

export interface Subject extends Standing {
  readonly terms: Terms;
  /** The values that it has in place of its product's, as they were written. */
  readonly own: Values;
  /** The day of its last payment in or out; with none, its first day on the books. */
  readonly lastActive: Day;
}

export interface WorkflowFacts<I = Terms> extends Pick<Facts, 'at' | 'day' | 'calendar' | 'currency'> {
  readonly input: I;
  /** The account that the instance is about. */
  readonly accountId: string;
  /** Null until it is opened. */
  readonly account: Subject | null;
  /** Any other account. */
  find(account: string): Standing | null;
  /** The version that runs a product's new accounts, such as `loan@1`. */
  rulesOf(product: string): string | null;
  /** The refusal that a new account of this product would meet for being linked to that account, if any. */
  linkRefusal(product: string, linked: string): Intent | undefined;
  /** The refusal that a new account with this status would meet for having this holder, or none, if any. */
  holderRefusal(customer: string | undefined, status?: Status): Intent | undefined;
}

export interface Answer {
  /** `answered` is any reply but a yes or a no; `expired` is a deadline's rejection. */
  readonly outcome: 'approved' | 'rejected' | 'answered' | 'expired';
  readonly by: string;
  readonly value: Json;
}

export interface Step extends Continuation {
  /** Null unless the step is a question. */
  readonly answer: Answer | null;
}

/** What an instance may do that a bank's `approvals` cover. */
export interface Reach {
  /** It may set a value, post, or open an account with values of its own. */
  readonly terms?: boolean;
  /** The largest transfer or opening balance. */
  readonly amount?: Amount;
}

export interface WorkflowRules<I = Terms> {
  /** What an instance's `workflow` names; `name@version` picks one version. */
  readonly name: string;
  readonly version: number;
  /** Its questions take only a yes or a no, so an approval that comes with a figure or a map is refused. */
  readonly yesOrNo?: boolean;
  /** What is wrong with this input taken together, if anything. */
  check?(input: I): string | undefined;
  /** What it does before any of its own questions is approved. Default: anything, so `approvals` hold it. */
  unchecked?(input: I): Reach;
  /** The one place to refuse. */
  start(facts: WorkflowFacts<I>): readonly Intent[];
  /** When one of its continuations falls due, or one of its questions is answered. */
  resume?(facts: WorkflowFacts<I>, step: Step): readonly Intent[];
  /** When someone cancels the instance, after its steps are withdrawn. `parked` are those steps. */
  cancel?(facts: WorkflowFacts<I>, parked: readonly Continuation[]): readonly Intent[];
}

export interface Workflow<I = Terms> extends WorkflowRules<I> {
  readonly kind: 'workflow';
  /** Its input, beside `workflow` and `account`. */
  readonly parameters: (kinds: Kinds) => z.ZodRawShape;
}

/** Declares a workflow version, and types its rules from its parameters. */
export function defineWorkflow<Declared extends z.ZodRawShape>(
  workflow: { readonly parameters: (kinds: Kinds) => Declared } & WorkflowRules<TermsOf<Declared>>,
): Workflow<TermsOf<Declared>> {
  return { kind: 'workflow', ...workflow };
}
