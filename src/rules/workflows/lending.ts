import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { ask, continueAt, open, refuse, send, type Intent } from '../intents.js';
import { defineWorkflow, type WorkflowFacts } from '../workflow.js';
import { checkHolder, holder, id, roundOf, unusable } from './steps.js';

interface Proposal {
  readonly product: string;
  readonly amount: Amount;
  readonly customer?: string;
  readonly linked_account?: string;
  readonly term_months?: number;
  readonly rate?: Rate;
  readonly reviewer?: string;
}

const Deadline = z.object({ until: z.number() });

/** Proposes a loan. Nothing is opened or paid until someone approves it. */
export const lending = defineWorkflow({
  name: 'lending',
  version: 1,
  yesOrNo: true,
  parameters: (kinds) => ({
    product: id,
    amount: kinds.amount.refine((amount) => amount > 0n, 'must be more than zero'),
    ...holder,
    linked_account: id.optional(),
    term_months: kinds.count(1, 600).optional(),
    rate: kinds.rate.optional(),
    reviewer: id.optional(),
    expire_after_days: kinds.count(1, 365).default(30),
    drawdown_after_days: kinds.count(0, 365).default(0),
  }),
  check: checkHolder,
  // Its maker may name anyone as the reviewer, so that person's word is not a checker's.
  unchecked: (input) =>
    input.reviewer === undefined
      ? {}
      : { amount: input.amount, terms: Object.keys(ownValues(input)).length > 0 },

  start(facts) {
    const { at, calendar, input } = facts;
    return [refusalOf(facts) ?? decision(facts, 1, calendar.addDays(at, input.expire_after_days))];
  },

  resume(facts, step) {
    const { at, calendar, input } = facts;
    if (!step.answer) return [drawdown(facts)];
    const { until } = Deadline.parse(step.data);
    const isUndecided = step.answer.outcome === 'answered';
    if (isUndecided && at < until) return [decision(facts, roundOf(step) + 1, until)];
    const outcome = isUndecided ? 'expired' : step.answer.outcome;
    const told = send({ step: 'outcome', type: `lending.${outcome}` });
    if (outcome !== 'approved') return [told];
    const days = input.drawdown_after_days;
    return [told, days === 0 ? drawdown(facts) : continueAt(calendar.addDays(at, days), 'drawdown')];
  },
});

function refusalOf(facts: WorkflowFacts<Proposal>): Intent | undefined {
  const { product, linked_account: linked } = facts.input;
  const rules = facts.rulesOf(product);
  if (facts.account) return refuse('account_exists', `There is already an account ${facts.accountId}`);
  if (rules === null) return refuse('unknown_product', `There is no product ${product}`);
  if (!rules.startsWith('loan@')) return refuse('not_a_loan', `${product} is not a loan`);
  const ofHolder = facts.holderRefusal(facts.input.customer);
  if (ofHolder || linked === undefined) return ofHolder;
  return unusable(linked, facts.find(linked)) ?? facts.linkRefusal(product, linked);
}

function ownValues({ term_months, rate }: Proposal): Values {
  return { ...(term_months && { term_months }), ...(rate !== undefined && { rate: formatRate(rate) }) };
}

function decision(
  { accountId, currency, input }: WorkflowFacts<Proposal>,
  round: number,
  until: Instant,
): Intent {
  const { product, customer, linked_account = null } = input;
  const amount = formatAmount(input.amount, currency);
  return ask({
    step: `decision.${round}`,
    question: `Lend ${amount} ${currency.code} as ${accountId}?`,
    details: {
      product,
      amount,
      name: null,
      ...(customer && { customer }),
      linked_account,
      ...ownValues(input),
    },
    person: input.reviewer,
    until,
    data: { until },
  });
}

/** Much can change while a proposal waits, so a drawdown that the bank refuses ends it, and blocks nothing. */
function drawdown({ input, currency }: WorkflowFacts<Proposal>): Intent {
  const amount = formatAmount(input.amount, currency);
  return open({
    product: input.product,
    customer: input.customer,
    linkedAccount: input.linked_account,
    balance: -input.amount,
    values: ownValues(input),
    accepted: () => [send({ step: 'drawdown', type: 'lending.drawn', data: { amount } })],
    refused: (reason) => [send({ step: 'drawdown', type: 'lending.not_drawn', data: { amount, reason } })],
  });
}
