import { anyText } from '../../values/fields.js';
import { ask, cancel, close, continueAt, open, send, setStatus, type Intent } from '../intents.js';
import { defineWorkflow, type WorkflowFacts } from '../workflow.js';
import { id, roundOf } from './steps.js';

/** Opens an account that takes no payments until someone has checked who its holder is. */
export const kyc = defineWorkflow({
  name: 'kyc',
  version: 1,
  yesOrNo: true,
  parameters: (kinds) => ({
    product: id,
    name: anyText.optional(),
    linked_account: id.optional(),
    reviewer: id.optional(),
    remind_after_days: kinds.count(1, 365).default(7),
    expire_after_days: kinds.count(1, 365).default(30),
  }),
  unchecked: () => ({}),

  start(facts) {
    const { at, calendar, input } = facts;
    const { product, name, linked_account: linkedAccount } = input;
    const reminds = input.remind_after_days < input.expire_after_days;
    return [
      open({ product, name, linkedAccount, status: 'pending' }),
      review(facts, 1),
      ...(reminds ? [continueAt(calendar.addDays(at, input.remind_after_days), 'remind')] : []),
      continueAt(calendar.addDays(at, input.expire_after_days), 'expire'),
    ];
  },

  resume(facts, step) {
    if (step.name === 'remind') return [send({ step: 'remind', type: 'kyc.reminder' })];
    if (step.name === 'close') return [closeWhenEmpty(facts, roundOf(step) + 1)];
    const outcome = step.answer?.outcome ?? 'expired';
    if (outcome === 'answered') return [review(facts, roundOf(step) + 1)];
    const told = send({ step: 'outcome', type: `kyc.${outcome}` });
    return outcome === 'approved'
      ? [cancel('remind'), cancel('expire'), setStatus('open'), told]
      : [told, closeWhenEmpty(facts, 1)];
  },

  cancel: () => [close()],
});

/** An adjustment may have left money in it, which is for a person to take out. Until then it is tried each day. */
function closeWhenEmpty({ day, calendar }: Pick<WorkflowFacts, 'day' | 'calendar'>, round: number): Intent {
  const again = continueAt(calendar.startOf(day + 1), `close.${round}`);
  const giveNotice = (reason: string): Intent[] => [
    ...['review', 'remind', 'expire'].map((step) => cancel(step)),
    send({ step: 'not_closed', type: 'kyc.not_closed', data: { reason } }),
  ];
  return close({ refused: (reason) => [...(round === 1 ? giveNotice(reason) : []), again] });
}

function review(
  { accountId, input }: WorkflowFacts<{ product: string; name?: string; reviewer?: string }>,
  round: number,
): Intent {
  return ask({
    step: `review.${round}`,
    question: `Has the holder of ${accountId} shown who they are?`,
    details: { product: input.product, name: input.name ?? null },
    person: input.reviewer,
  });
}
