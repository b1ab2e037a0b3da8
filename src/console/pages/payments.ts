/** A payment of several legs, which are made in order, all or none. Each leg is a row of boxes. */

import { fieldsOf } from '../../core/commands/command.js';
import { parsed } from '../../operations/input.js';
import { OPERATIONS } from '../../operations/table.js';
import { InvalidInput } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { boxesFor, chosen, formOf, type Alternative, type Box } from '../forms.js';
import { page, type Form, type Submission } from '../page.js';
import { readTyped } from '../typed.js';

const MOST_LEGS = 30;

const PAYING = boxesFor(OPERATIONS.pay);

interface Row {
  readonly sides: readonly (Alternative & { readonly side: string })[];
  readonly boxes: readonly Box[];
}

const ROWS = Array.from({ length: MOST_LEGS }, (_, place): Row => {
  const own = (name: string): string => `${name}_${place + 1}`;
  const like = (name: string): Box[] =>
    PAYING.filter((box) => box.name === name).map((box) => ({
      ...box,
      name: own(name),
      description: undefined,
    }));
  const sides = ['from', 'to'].map((side) => {
    return {
      side,
      field: own(side),
      tick: own(`${side}_outside`),
      label: side === 'to' ? 'To outside' : 'From outside',
    };
  });
  const boxes = sides.flatMap(({ side, tick, label }) =>
    like(side).flatMap((box): Box[] => [box, { ...box, name: tick, label, look: 'tick' }]),
  );
  return { sides, boxes: [...boxes, ...like('amount')] };
});

function legsIn(form: Form, { bank }: Submission): Values {
  const filled = ROWS.filter(({ boxes }) => boxes.some(({ name }) => name in form));
  if (filled.length === 0) throw new InvalidInput('amount_1: is required');
  const legs = filled.map(({ sides, boxes }) => {
    const last = boxes.slice(-1);
    const [amount] = Object.values(readTyped(form, last, bank.currency));
    const leg = {
      ...Object.fromEntries(sides.map((each) => [each.side, chosen(form, each) ?? null])),
      amount,
    };
    return checked(leg as Values, last[0]?.name.replace('amount', '') ?? '', bank);
  });
  return { legs };
}

/** A leg is read as a payment by itself first, so that what is wrong with it is said beside its own boxes. */
function checked(leg: Values, suffix: string, bank: Submission['bank']): Values {
  try {
    parsed(OPERATIONS.pay.input(fieldsOf(bank)), leg);
    return leg;
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    throw new InvalidInput(...error.lines.map((line) => line.replace(/^\w+/, `$&${suffix}`)));
  }
}

const UNASKED = Object.fromEntries(ROWS.flatMap(({ boxes }) => boxes.map(({ name }) => [name, undefined])));

export const payment = page({
  name: 'payment',
  path: '/payment',
  section: 'accounts',
  read: () => Promise.resolve({ title: 'A payment in legs', rows: ROWS }),
  actions: {
    pay_legs: formOf(OPERATIONS.pay, {
      without: ['from', 'to', 'amount', 'from_ledger', 'to_ledger', 'legs', 'type', 'metadata'],
      reads: (form, submission) => ({ ...UNASKED, ...legsIn(form, submission) }),
    }),
  },
});
