/** The commands that a seed's clients send. */

import { accountsOf, LIQUID } from '../book.js';
import type { Command } from '../journal.js';
import type { Action } from '../model/terms.js';
import { soon, type Context } from './context.js';
import { PAYMENTS } from './payments.js';

/** Now, or on one of the next days. */
function effective(context: Context): { at?: string } {
  return context.draw.percent(50) ? {} : { at: soon(context, 17) };
}

/** Few accounts may be ended, so that a long run keeps the rest. */
function drawAction({ draw, lent }: Context): [string, Action] {
  const loan = draw.oneOf([...accountsOf('loan'), ...lent.slice(-1)]);
  return draw.oneOf<[string, Action]>([
    [loan, { name: 'holiday', instalments: draw.between(1, 2) }],
    [loan, { name: 'waive', amount: draw.decimal(1, 300) }],
    [loan, { name: 'reschedule', term_months: draw.between(200, 400) }],
    [draw.oneOf(['loan-3', ...lent.slice(0, 1)]), { name: 'write_off' }],
    [draw.oneOf(['fixed-0', 'fixed-2']), { name: 'break' }],
  ]);
}

export const COMMANDS = {
  ...PAYMENTS,

  action(context: Context): Command {
    const [account, action] = drawAction(context);
    const { name, ...body } = action;
    return {
      path: `/accounts/${account}/actions/${name}`,
      body,
      acts: [{ kind: 'action', account, action }],
    };
  },

  lending({ draw, key, lent }: Context): Command {
    const loan = { account: `lent-${key}`, product: 'loan', linked_account: draw.oneOf(LIQUID) };
    const [amount, days] = [draw.decimal(1000, 3000), draw.between(1, 2)];
    lent.push(loan.account);
    return {
      path: '/instances',
      body: { workflow: 'lending', ...loan, amount, drawdown_after_days: days, expire_after_days: 365 },
      acts: [{ kind: 'lend', ...loan, balance: amount, days }],
    };
  },

  opening({ draw, key, opened }: Context): Command {
    const body = { account: key, product: draw.oneOf(['saver', 'tracker']) };
    opened.push(key);
    return { path: '/accounts', body, acts: [{ kind: 'open', ...body }] };
  },

  closing({ draw, opened }: Context): Command | undefined {
    const [account, to] = [opened.length > 1 && opened.shift(), draw.oneOf(LIQUID)];
    if (!account) return undefined;
    return { path: `/accounts/${account}/close`, body: { to }, acts: [{ kind: 'close', account, to }] };
  },

  publication(context: Context): Command {
    const rate = context.draw.decimal(1, 7);
    const body = { series: 'base', rate, ...effective(context) };
    return { path: '/publications', body, acts: [{ kind: 'publish', rate }] };
  },

  setting(context: Context): Command {
    const [product, rate] = [context.draw.oneOf(['saver', 'notice', 'bond']), context.draw.decimal(1, 7)];
    const body = { product, key: 'rate', value: rate, ...effective(context) };
    return { path: '/settings', body, acts: [{ kind: 'set_rate', product, rate }] };
  },

  promotion({ draw }: Context): Command {
    const input = { account: draw.oneOf(LIQUID), bonus: draw.decimal(0, 2), days: draw.between(1, 4) };
    return {
      path: '/instances',
      body: { workflow: 'promotion', ...input },
      acts: [{ kind: 'promote', ...input }],
    };
  },

  kyc: ({ key }: Context): Command => ({
    path: '/instances',
    body: {
      workflow: 'kyc',
      account: `kyc-${key}`,
      product: 'saver',
      remind_after_days: 1,
      expire_after_days: 365,
    },
  }),

  outreach: ({ key }: Pick<Context, 'key'>): Command => ({
    path: '/instances',
    body: { workflow: 'outreach', account: `outreach-${key}` },
  }),
};

export const COMMAND_SHARES: Record<keyof typeof COMMANDS, number> = {
  payment: 8,
  largePayment: 2,
  forcedPayment: 1,
  legs: 2,
  datedPayment: 3,
  hold: 4,
  capture: 3,
  holdChange: 2,
  order: 3,
  orderChange: 1,
  action: 3,
  lending: 1,
  batch: 2,
  reversal: 3,
  adjustment: 1,
  opening: 2,
  closing: 1,
  publication: 1,
  setting: 1,
  promotion: 1,
  kyc: 1,
  outreach: 1,
};

/** The note ties a stored resolution to the request that made it. */
export function resolution(gate: number, intent: string, key: string): Command {
  return { path: `/gates/${gate}/resolution`, body: { intent, note: key }, as: 'checker' };
}
