import {
  ask,
  cancel,
  close,
  continueAt,
  open,
  refuse,
  send,
  setStatus,
  setVerified,
  type Intent,
} from '../intents.js';
import { defineWorkflow, type WorkflowFacts } from '../workflow.js';
import { checkHolder, holder, id, roundOf, subjectOfCustomer } from './steps.js';

/** Has someone check who a customer is. With a product, it opens an account that takes no payments until they have. */
export const kyc = defineWorkflow({
  name: 'kyc',
  version: 1,
  yesOrNo: true,
  parameters: (kinds) => ({
    product: id.optional(),
    ...holder,
    linked_account: id.optional(),
    reviewer: id.optional(),
    remind_after_days: kinds.count(1, 365).default(7),
    expire_after_days: kinds.count(1, 365).default(30),
  }),
  check: (input) =>
    input.product === undefined && (input.customer === undefined || input.linked_account !== undefined)
      ? 'product: is required, unless the check is of a customer alone'
      : checkHolder(input),
  unchecked: () => ({}),

  start(facts) {
    const { at, calendar, input } = facts;
    const { product, customer, linked_account: linkedAccount } = input;
    if (product === undefined && facts.accountId !== subjectOfCustomer(customer ?? ''))
      return [refuse('unknown_product', `Give a product for ${facts.accountId}, or else no account`)];
    const refusal = facts.holderRefusal(customer, 'pending');
    if (refusal) return [refusal];
    const reminds = input.remind_after_days < input.expire_after_days;
    return [
      ...(product === undefined ? [] : [open({ product, customer, linkedAccount, status: 'pending' })]),
      review(facts, 1),
      ...(reminds ? [continueAt(calendar.addDays(at, input.remind_after_days), 'remind')] : []),
      continueAt(calendar.addDays(at, input.expire_after_days), 'expire'),
    ];
  },

  resume(facts, step) {
    const { product, customer } = facts.input;
    const data = product === undefined ? { customer } : undefined;
    if (step.name === 'remind') return [send({ step: 'remind', type: 'kyc.reminder', data })];
    if (step.name === 'close') return [closeWhenEmpty(facts, roundOf(step) + 1)];
    const outcome = step.answer?.outcome ?? 'expired';
    if (outcome === 'answered') return [review(facts, roundOf(step) + 1)];
    const told = send({ step: 'outcome', type: `kyc.${outcome}`, data });
    const isApproved = outcome === 'approved';
    const verdict =
      customer === undefined || outcome === 'expired' ? [] : [setVerified(customer, isApproved)];
    if (product === undefined) return [...verdict, ...cancelReview(), told];
    return isApproved
      ? [...verdict, cancel('remind'), cancel('expire'), setStatus('open'), told]
      : [...verdict, told, closeWhenEmpty(facts, 1)];
  },

  cancel: ({ input }) => (input.product === undefined ? [] : [close()]),
});

function cancelReview(): Intent[] {
  return ['review', 'remind', 'expire'].map((step) => cancel(step));
}

/** An adjustment may have left money in it, which is for a person to take out. Until then it is tried each day. */
function closeWhenEmpty({ day, calendar }: Pick<WorkflowFacts, 'day' | 'calendar'>, round: number): Intent {
  const again = continueAt(calendar.startOf(day + 1), `close.${round}`);
  const giveNotice = (reason: string): Intent[] => [
    ...cancelReview(),
    send({ step: 'not_closed', type: 'kyc.not_closed', data: { reason } }),
  ];
  return close({ refused: (reason) => [...(round === 1 ? giveNotice(reason) : []), again] });
}

function review(
  { accountId, input }: WorkflowFacts<{ product?: string; customer?: string; reviewer?: string }>,
  round: number,
): Intent {
  const { product, customer } = input;
  return ask({
    step: `review.${round}`,
    question: `Has ${product === undefined ? `customer ${customer}` : `the holder of ${accountId}`} shown who they are?`,
    details: { ...(product && { product }), name: null, ...(customer && { customer }) },
    person: input.reviewer,
  });
}
