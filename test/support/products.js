/** Small products that make the engine's behaviour easy to see. */

import { cancel, continueAt, defineProduct, formatDay, keep, post, z } from '#src/rules/index.js';

export const HOUR = 3_600_000;

export const fee = (step, amount = 1n) => post({ step, amount: -amount, ledgerAccount: 'fee_income' });

/** A product named `custom` that earns nothing, with these rules. */
export function custom(rules = {}) {
  return defineProduct({
    name: 'custom',
    version: 1,
    parameters: (kinds) => ({ rate: kinds.rate.default(0n) }),
    day: () => [],
    ...rules,
  });
}

/** Shows each change that it is told of as a posting: the rate's move, in hundredths of a point. */
export const listener = custom({
  name: 'listener',
  state: z.object({ told: z.int().default(0) }),
  parameterChange: ({ terms, state }, before) => [
    keep({ told: state.told + 1 }),
    fee(`moved.${state.told + 1}`, (before.rate - terms.rate) / 10_000n),
  ],
});

/** Has every kind of effect from every rule that may: it posts, cancels what it had parked, and parks again. */
export const restless = custom({
  name: 'restless',
  day: ({ at, day }) => rearm(at + 30 * HOUR, formatDay(day)),
  parameterChange: ({ at }) => rearm(at + HOUR, at),
  closeCycle: () => [fee('leaving')],
  changeVersion: ({ at }) => rearm(at + HOUR, 'arriving'),
  resume: (_facts, { step }) => [fee(step)],
});

function rearm(at, number) {
  return [fee(`fee.${number}`), cancel('alarm'), continueAt(at, `alarm.${number}`)];
}
