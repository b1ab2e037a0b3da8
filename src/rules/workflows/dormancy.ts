import { addMonths, formatDay, type Day } from '../../values/calendar/day.js';
import { ask, continueAt, send, setStatus, type Intent } from '../intents.js';
import { defineWorkflow, type WorkflowFacts } from '../workflow.js';
import { id, roundOf, unusable } from './steps.js';

type Watch = WorkflowFacts<{
  inactive_months: number;
  notice_days: number;
  ask_again_days: number;
  reviewer?: string;
}>;

/** Watches an account for as long as it is open: a letter when it falls quiet, then no payments out. */
export const dormancy = defineWorkflow({
  name: 'dormancy',
  version: 1,
  yesOrNo: true,
  parameters: (kinds) => ({
    inactive_months: kinds.count(1, 240).default(12),
    notice_days: kinds.count(1, 365).default(30),
    ask_again_days: kinds.count(1, 3650).default(90),
    reviewer: id.optional(),
  }),
  unchecked: () => ({}),

  start(facts) {
    const { accountId, account } = facts;
    const refusal = unusable(accountId, account);
    if (refusal) return [refusal];
    return account?.status === 'restricted' ? [reactivation(facts, 1)] : watch(facts, 1);
  },

  resume(facts, step) {
    const { at, day, calendar, input, account } = facts;
    const next = roundOf(step) + 1;
    if (step.name === 'watch') return watch(facts, next);
    if (step.name === 'ask_again') return [reactivation(facts, next)];
    if (step.name === 'restrict') {
      const { written } = step.data as { written: Day };
      if (account && account.lastActive >= written) return watch(facts, next);
      const told = send({ step: `restricted.${next}`, type: 'dormancy.restricted' });
      return [setStatus('restricted'), told, reactivation(facts, next)];
    }
    if (step.answer?.outcome === 'answered') return [reactivation(facts, next)];
    if (step.answer?.outcome !== 'approved') {
      return [continueAt(calendar.addDays(at, input.ask_again_days), `ask_again.${next}`)];
    }
    const told = send({ step: `reactivated.${next}`, type: 'dormancy.reactivated' });
    return [setStatus('open'), told, ...watch(facts, next, day)];
  },
});

/** Sleeps until the account could first have been quiet for long enough. If it has, writes to its holder. */
function watch(facts: Watch, round: number, since: Day = facts.account?.lastActive ?? facts.day): Intent[] {
  const { day, calendar, input } = facts;
  const due = addMonths(since, input.inactive_months);
  if (due > day) return [continueAt(calendar.startOf(due), `watch.${round}`)];
  const data = { quiet_since: formatDay(since), restricted_from: formatDay(day + input.notice_days) };
  return [
    send({ step: `letter.${round}`, type: 'dormancy.letter', data }),
    continueAt(calendar.startOf(day + input.notice_days), `restrict.${round}`, { written: day }),
  ];
}

function reactivation({ accountId, input }: Watch, round: number): Intent {
  return ask({
    step: `reactivate.${round}`,
    question: `Has the holder of ${accountId} been in touch, and shown who they are?`,
    person: input.reviewer,
  });
}
