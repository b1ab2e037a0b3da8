/** The chaos run's commands with no faults and no database, so that a model that is wrong is not taken for a fault. */

import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';
import { InvalidInput, Refusal } from '#src/values/errors.js';
import { differences } from '../../../dist/scripts/chaos/audit/record.js';
import { drawBook, LIQUID } from '../../../dist/scripts/chaos/book.js';
import { COMMAND_SHARES, COMMANDS } from '../../../dist/scripts/chaos/commands/commands.js';
import { Draw } from '../../../dist/scripts/chaos/draw.js';
import { dateOf, DAY_MS } from '../../../dist/scripts/chaos/model/calendar.js';
import { pence } from '../../../dist/scripts/chaos/model/fraction.js';
import { Model } from '../../../dist/scripts/chaos/model/model.js';

/** `SEEDS=1-50` tries more. */
const [FIRST, LAST = FIRST] = (process.env.SEEDS ?? '30-31').split('-').map(Number);

/** Each kind of act's command, and the field that takes the id in its path. */
const WORDS = {
  adjust_hold: ['adjust_hold', 'hold'],
  capture: ['capture', 'hold'],
  void: ['void', 'hold'],
  reverse: ['reverse', 'payment'],
  close: ['close', 'account'],
  action: ['act', 'account'],
  order: ['standing_order'],
  skip_order: ['skip_standing_order', 'standing_order'],
  cancel_order: ['cancel_standing_order', 'standing_order'],
  set_rate: ['set'],
  promote: ['start'],
  lend: ['start'],
};

/** Gives the id of what it made, or nothing if it is refused. */
function send(bank, { path, body }, act) {
  const [word, field] = WORDS[act.kind] ?? [act.kind];
  const input = {
    ...body,
    at: undefined,
    ...(field && { [field]: path.split('/')[2] }),
    action: act.action?.name,
  };
  try {
    return bank.command(word, JSON.parse(JSON.stringify(input))).cause_id;
  } catch (error) {
    if (
      error instanceof Refusal ||
      (error instanceof InvalidInput && /is before|must be after/.test(error.message))
    )
      return undefined;
    throw error;
  }
}

function disagreements(seed) {
  const [book, draw] = [drawBook(seed), new Draw(seed, 'model')];
  const start = Date.parse(book.start);
  const [bank, model] = [
    new TestBank({ ...book, end: dateOf(start + 400 * DAY_MS) }),
    new Model(book, -Infinity),
  ];
  const known = {
    draw,
    start,
    calendar: model.calendar,
    opened: [],
    lent: [],
    paid: [],
    holds: [],
    orders: [],
  };
  const problems = [];
  const kinds = Array.from({ length: 8 }, () => draw.deck(COMMAND_SHARES)).flat();
  for (const [n, kind] of kinds.entries()) {
    const [now, key] = [
      model.now + (draw.percent(15) ? draw.between(1, 36) * 3_600_000 + 7000 : 0),
      `key-${n}`,
    ];
    bank.runUntil(new Date(now).toISOString());
    model.runTo(now);
    const command = kind === 'batch' ? undefined : COMMANDS[kind]({ ...known, key, now });
    const [act] = command?.acts ?? [];
    const id = act && send(bank, command, act);
    if (id === undefined) continue;
    if (act.kind === 'lend') bank.answer(act.account, 'yes');
    if (!model.apply({ ...act, approvedAt: now })) problems.push(`it refuses ${JSON.stringify(act)}`);
    const isPlain = act.legs?.every(({ from, to }) =>
      [from, to].every((side) => !side || LIQUID.includes(side)),
    );
    const list = isPlain
      ? known.paid
      : { hold: known.holds, order: known.orders, capture: known.paid }[act.kind];
    list?.push({ id, key, hasLegs: act.legs?.length > 1 });
  }
  model.runTo(model.now);
  for (const [name, { postings }] of model.accounts) {
    const posted = bank
      .postings(name)
      .map(({ at, amount }) => `${dateOf(model.calendar.dayOf(Date.parse(at)))} ${pence(amount)}`);
    const expected = postings.map(({ day, amount }) => `${dateOf(day)} ${amount}`);
    problems.push(...[...differences(name, 'is posted', posted, expected)].slice(0, 3));
  }
  return problems;
}

describe("the chaos run's model", () => {
  for (let seed = FIRST; seed <= LAST; seed += 1)
    it(`makes the postings of a bank in memory for seed ${seed}`, () =>
      expect(disagreements(seed).join('\n')).to.equal(''));
});
