import { formatDay } from '../../values/calendar/day.js';
import { formatRate } from '../../values/money/rate.js';
import { continueAt, refuse, send, set, type Intent } from '../intents.js';
import type { Json } from '../../values/json.js';
import { defineWorkflow, type WorkflowFacts } from '../workflow.js';
import { unusable } from './steps.js';

const KEY = 'bonus_rate';

/** Adds to an account's bonus rate for a number of days, the first of which is today. */
export const promotion = defineWorkflow({
  name: 'promotion',
  version: 1,
  parameters: (kinds) => ({
    bonus: kinds.rate.refine((rate) => rate > 0n, 'must be more than zero'),
    days: kinds.count(1, 3650),
  }),
  unchecked: () => ({ terms: true }),

  start({ day, calendar, accountId, account, input }) {
    const [refusal, usual] = [unusable(accountId, account), account?.terms[KEY]];
    if (refusal) return [refusal];
    if (typeof usual !== 'bigint') return [refuse('no_bonus_rate', `${accountId} cannot have a bonus rate`)];
    const [given, ends] = [formatRate(usual + input.bonus), day + input.days];
    const data = { bonus: formatRate(input.bonus), last_day: formatDay(ends - 1) };
    return [
      set(KEY, given),
      send({ step: 'start', type: 'promotion.started', data }),
      continueAt(calendar.startOf(ends), 'end', { given, before: account?.own[KEY] ?? null }),
    ];
  },

  resume: (facts, { data }) => end(facts, data),
  cancel: (facts, parked) => parked.flatMap(({ data }) => end(facts, data)),
});

/** Puts back what the account had, unless someone has since decided on another bonus. */
function end({ account }: WorkflowFacts, data: Json): Intent[] {
  const { given, before } = data as { given: string; before: Json };
  const told = send({ step: 'end', type: 'promotion.ended' });
  return account?.own[KEY] === given ? [set(KEY, before), told] : [told];
}
