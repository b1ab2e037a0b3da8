/** The commands that move or reserve money. */

import { accountsOf, HELD_OVER, LIQUID } from '../book.js';
import type { Draw } from '../draw.js';
import type { Command } from '../journal.js';
import { dateOf, DAY_MS } from '../model/calendar.js';
import type { Leg, Payment } from '../model/terms.js';
import { lately, latest, soon, type Context } from './context.js';

const PAYERS = [...LIQUID, ...accountsOf('current', 'notice'), 'isa-0', 'bond-0'];
const PAYEES = [...LIQUID, ...accountsOf('notice', 'loan', 'isa'), 'bond-1', 'fixed-1'];

function drawLeg({ draw, opened, lent }: Context, amount: string): Leg {
  if (draw.percent(20))
    return { to: draw.oneOf([...PAYEES, ...opened.slice(-3), ...lent.slice(-2)]), amount };
  const from = draw.oneOf(PAYERS);
  if (draw.percent(15)) return { from, amount };
  return { from, to: draw.oneOf(from.startsWith('notice') ? LIQUID : PAYEES), amount };
}

/** Between two of the accounts, or one of them and the outside. */
function legAmong(draw: Draw, accounts: readonly string[], amount: string): Leg {
  const from = draw.oneOf(accounts);
  const to = draw.oneOf(accounts.filter((each) => each !== from));
  return { ...draw.oneOf([{ from, to }, { from, to }, { from }, { to }]), amount };
}

function paying(key: string, { legs, ...manner }: Payment): Command {
  return {
    path: '/payments',
    body: { ...(legs.length > 1 ? { legs } : legs[0]), ...manner, reference: key },
    acts: [{ kind: 'pay', payment: key, legs, ...manner }],
  };
}

/** Among a few accounts with little in them, so that one decided on a stale balance would show. */
export function contendedPayment(draw: Draw, key: string): Command {
  return paying(key, { legs: [legAmong(draw, accountsOf('current'), draw.decimal(1, 200))] });
}

export const PAYMENTS = {
  payment: (context: Context): Command =>
    paying(context.key, { legs: [drawLeg(context, context.draw.decimal(1, 300))] }),

  largePayment: (context: Context): Command =>
    paying(context.key, { legs: [drawLeg(context, context.draw.decimal(HELD_OVER, 1500))] }),

  forcedPayment: ({ draw, key }: Context): Command =>
    paying(key, { legs: [{ from: draw.oneOf(LIQUID), amount: draw.decimal(300, HELD_OVER) }], force: true }),

  legs(context: Context): Command {
    const { draw, key } = context;
    const legs = Array.from({ length: draw.between(2, 5) }, () =>
      legAmong(draw, LIQUID, draw.decimal(1, 400)),
    );
    return paying(key, { legs, ...(draw.percent(30) && { value_date: lately(context) }) });
  },

  datedPayment(context: Context): Command {
    const { draw, key } = context;
    return paying(key, {
      legs: [legAmong(draw, LIQUID, draw.decimal(50, 1000))],
      value_date: lately(context),
    });
  },

  batch(context: Context): Command {
    const { draw, key } = context;
    const payments = Array.from({ length: draw.between(2, 8) }, () => drawLeg(context, draw.decimal(1, 300)));
    // Together, these two need approval.
    if (draw.percent(25)) {
      const half = drawLeg(context, draw.decimal(HELD_OVER / 2 + 1, HELD_OVER));
      payments.push(half, half);
    }
    return {
      path: '/payments/batch',
      body: { payments: payments.map((payment, n) => ({ ...payment, reference: `${key}/${n}` })) },
      acts: payments.map((leg, n) => ({ kind: 'pay', payment: `${key}/${n}`, legs: [leg] })),
    };
  },

  reversal(context: Context): Command | undefined {
    const paid = latest(context, context.paid);
    if (!paid) return undefined;
    const body = paid.hasLegs || context.draw.percent(50) ? {} : { amount: context.draw.decimal(1, 60) };
    return {
      path: `/payments/${paid.id}/reversal`,
      body,
      acts: [{ kind: 'reverse', payment: paid.key, ...body }],
    };
  },

  adjustment(context: Context): Command {
    const { draw } = context;
    const dated = draw.percent(30) && { value_date: lately(context) };
    const credit = { account: draw.oneOf(LIQUID), amount: draw.decimal(1, 50), ...dated };
    const body = { ...credit, ledger_account: 'waivers', reason: 'A complaint' };
    return { path: '/adjustments', body, acts: [{ kind: 'adjust', ...credit }] };
  },

  hold(context: Context): Command {
    const { draw, key, calendar, now } = context;
    const account = draw.oneOf([...LIQUID, ...accountsOf('current')]);
    const to = draw.oneOf([undefined, draw.oneOf(LIQUID)]);
    // At midnight, it expires in the same instant as instalments are collected.
    const midnight = new Date(calendar.midnightAfter(now, draw.between(1, 3))).toISOString();
    const expires_at = draw.oneOf([undefined, midnight, soon(context, 29)]);
    const body = { account, to, amount: draw.decimal(20, 1000), expires_at };
    return { path: '/holds', body, acts: [{ kind: 'hold', hold: key, ...body }] };
  },

  capture(context: Context): Command | undefined {
    const [{ draw, key }, hold] = [context, latest(context, context.holds)];
    if (!hold) return undefined;
    const amount = draw.percent(70) ? draw.decimal(1, 500) : undefined;
    const body = { amount, final: draw.percent(30), force: draw.percent(25) };
    const acts = [{ kind: 'capture', hold: hold.key, payment: key, ...body }] as const;
    return { path: `/holds/${hold.id}/capture`, body, acts };
  },

  order({ draw, key, calendar, now }: Context): Command {
    const from = draw.oneOf([...LIQUID, ...accountsOf('current', 'current')]);
    const to = draw.oneOf([undefined, draw.oneOf(LIQUID.filter((each) => each !== from))]);
    const [first, days] = [dateOf(calendar.dayOf(now) + draw.between(0, 2) * DAY_MS), draw.between(1, 2)];
    const terms = {
      from,
      to,
      amount: draw.decimal(20, 1000),
      first,
      count: 4,
      retry_days: draw.between(0, 1),
    };
    const acts = [{ kind: 'order', order: key, days, ...terms }] as const;
    return { path: '/standing-orders', body: { ...terms, every: `${days} days` }, acts };
  },

  orderChange(context: Context): Command | undefined {
    const order = latest(context, context.orders);
    if (!order) return undefined;
    const [verb, kind] = context.draw.percent(60)
      ? (['skip', 'skip_order'] as const)
      : (['cancellation', 'cancel_order'] as const);
    return { path: `/standing-orders/${order.id}/${verb}`, body: {}, acts: [{ kind, order: order.key }] };
  },

  holdChange(context: Context): Command | undefined {
    const [{ draw }, hold] = [context, latest(context, context.holds)];
    if (!hold) return undefined;
    const [path, body] = [`/holds/${hold.id}`, { amount: draw.decimal(20, 1000) }];
    if (draw.percent(40)) return { path: `${path}/void`, body: {}, acts: [{ kind: 'void', hold: hold.key }] };
    return { path: `${path}/adjustment`, body, acts: [{ kind: 'adjust_hold', hold: hold.key, ...body }] };
  },
};
