/** An instance of a workflow, and its input. */

import { z } from 'zod';
import { Memo } from '../../values/memo.js';
import type { Currency } from '../../values/money/amount.js';
import { decisionIn } from '../../rules/answers.js';
import { InvalidInput, reasonOf, Refusal } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { kindsFor } from '../../rules/kinds.js';
import type { Terms } from '../../rules/product.js';
import type { Catalogue } from '../../rules/catalogue.js';
import { subjectOfCustomer } from '../../rules/workflows/steps.js';
import type { Answer, Workflow } from '../../rules/workflow.js';

export interface Instance {
  /** Its root. */
  readonly id: number;
  /** The version, such as `kyc@1`. */
  readonly workflow: string;
  readonly account: string;
  /** As it was given. */
  readonly input: Values;
  readonly startedBy: string;
  /** A second person has agreed to it, or has approved one of its questions. */
  readonly checked: boolean;
}

/** What a command or a scenario gives to start one. */
export type Starting = Pick<Instance, 'workflow' | 'account' | 'input'>;

const schemas = new WeakMap<Workflow, Map<string, z.ZodType<Terms>>>();

/** Its issues name their fields. */
export function inputSchema(workflow: Workflow, currency: Currency): z.ZodType<Terms> {
  const known = schemas.get(workflow) ?? new Map<string, z.ZodType<Terms>>();
  schemas.set(workflow, known);
  const key = `${currency.code} ${currency.decimals}`;
  const found = known.get(key);
  if (found) return found;
  const schema = z.strictObject(workflow.parameters(kindsFor(currency))).superRefine((input, context) => {
    const message = problemOf(workflow, input);
    if (message) context.addIssue({ code: 'custom', message });
  });
  known.set(key, schema);
  return schema;
}

function problemOf(workflow: Workflow, input: Terms): string | undefined {
  try {
    return workflow.check?.(input);
  } catch (error) {
    return `its check failed: ${reasonOf(error)}`;
  }
}

/** The version that a name means. Throws a RangeError that lists those there are. */
export function workflowNamed(catalogue: Catalogue, name: string): Workflow {
  const workflow = catalogue.workflow(catalogue.pin(name, 'workflow') ?? name);
  if (workflow) return workflow;
  throw new RangeError(`"${name}" is not a workflow; there are ${catalogue.names('workflow').join(', ')}`);
}

/** Throws InvalidInput. */
export function readInput(workflow: Workflow, currency: Currency, input: Values): Terms {
  const { data, error } = inputSchema(workflow, currency).safeParse(input);
  if (error) throw InvalidInput.of(error.issues);
  return data;
}

/** What stands for the account of an instance that has none, as a check of a customer alone. */
export function subjectWithoutAccount(workflow: string, { customer, product }: Values): string | undefined {
  const isAlone = isSameWorkflow(workflow, 'kyc') && typeof customer === 'string' && product === undefined;
  return isAlone ? subjectOfCustomer(customer) : undefined;
}

export function stepName(step: string): string {
  return stepNames.get(step, beforeDot);
}

const stepNames = new Memo<string, string>(10_000);

function beforeDot(step: string): string {
  const dot = step.indexOf('.');
  return dot < 0 ? step : step.slice(0, dot);
}

/** Whether a version is of the workflow that this name, or this other version, means. */
export function isSameWorkflow(a: string, b: string): boolean {
  return a.split('@', 1)[0] === b.split('@', 1)[0];
}

/** Two promotions would each put back what the other replaced, and two reviews could disagree. */
export function alreadyRunning({ workflow, account }: Starting): Refusal {
  return new Refusal('already_running', `${account} already has an instance of ${workflow.split('@', 1)[0]}`);
}

/** What someone wrote in reply. A plain yes or no is an approval or a rejection. */
export function answerOf(value: Json, by: string): Answer {
  return { outcome: decisionIn(value) ?? 'answered', by, value };
}
