/** The commands that a seed's clients send. */

import { accountsOf, HELD_OVER, instantIn, LIQUID } from './book.js';
import type { Draw } from './draw.js';
import type { Command } from './journal.js';
import { DAY_MS, type Payment } from './model/terms.js';

/** What one client knows as it chooses. */
export interface Context {
  readonly draw: Draw;
  /** Also the reference of a payment, and the id of a new account. */
  readonly key: string;
  readonly now: number;
  /** Accounts that it has asked to open, and payments that it may reverse. */
  readonly opened: string[];
  readonly paid: (Payment & { readonly id: number })[];
}

const PAYERS = [...LIQUID, ...accountsOf('current', 'notice'), 'bond-0'];
const PAYEES = [...LIQUID, ...accountsOf('notice', 'loan'), 'bond-1', 'fixed-1'];

function drawPayment({ draw, opened }: Context, amount: string): Payment {
  if (draw.percent(20)) return { to: draw.oneOf([...PAYEES, ...opened.slice(-3)]), amount };
  const from = draw.oneOf(PAYERS);
  if (draw.percent(15)) return { from, amount };
  return { from, to: draw.oneOf(from.startsWith('notice') ? LIQUID : PAYEES), amount };
}

function paying(context: Context, amount: string): Command {
  const payment = drawPayment(context, amount);
  return {
    path: '/payments',
    body: { ...payment, reference: context.key },
    acts: [{ kind: 'pay', ...payment }],
  };
}

/** Now, or on one of the next days. */
function effective({ draw, now }: Context): { at?: string } {
  const day = (Math.floor(now / DAY_MS) + draw.between(1, 3)) * DAY_MS;
  return draw.percent(50) ? {} : { at: instantIn(draw, day, 17) };
}

export const COMMANDS = {
  payment: (context: Context): Command => paying(context, context.draw.decimal(1, 300)),

  heldPayment: (context: Context): Command => paying(context, context.draw.decimal(HELD_OVER, 1500)),

  batch(context: Context): Command {
    const { draw, key } = context;
    const payments = Array.from({ length: draw.between(2, 8) }, () =>
      drawPayment(context, draw.decimal(1, 300)),
    );
    // Together, these two need approval.
    if (draw.percent(25)) {
      const half = drawPayment(context, draw.decimal(HELD_OVER / 2 + 1, HELD_OVER));
      payments.push(half, half);
    }
    return {
      path: '/payments/batch',
      body: { payments: payments.map((payment, n) => ({ ...payment, reference: `${key}/${n}` })) },
      acts: payments.map((payment) => ({ kind: 'pay', ...payment })),
    };
  },

  reversal({ draw, paid }: Context): Command | undefined {
    if (paid.length === 0) return undefined;
    const { id, from, to, amount } = draw.oneOf(paid.slice(-3));
    return {
      path: `/payments/${id}/reversal`,
      body: {},
      acts: [{ kind: 'pay', from: to, to: from, amount }],
    };
  },

  adjustment({ draw }: Context): Command {
    const [account, amount] = [draw.oneOf(LIQUID), draw.decimal(1, 50)];
    const body = { account, amount, ledger_account: 'waivers', reason: 'A complaint' };
    return { path: '/adjustments', body, acts: [{ kind: 'pay', to: account, amount }] };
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
  payment: 16,
  heldPayment: 2,
  batch: 2,
  reversal: 2,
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
