/** Takes back an instalment that an account's rules collected, as when a direct debit is disputed. */

import { z } from 'zod';
import { formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { anyText } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { formatAmount } from '../../values/money/amount.js';
import { accountId } from '../../values/names.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import { move } from '../batch/paying.js';
import { notedOnInstalment } from '../batch/value-dates/instalments.js';
import type { ScenarioRow } from '../blueprint.js';
import type { PaymentSides } from '../record.js';
import type { PostingToReverse } from '../store.js';
import { accepted, defineCommand } from './command.js';
import { givenText } from './payment-fields.js';
import { isLarge, movements, wordLegs } from './payments.js';

interface Asked {
  readonly account: string;
  readonly instalment: string;
}

/** The reversal's own postings have this step, which is how a second reversal is known for one. */
function reversalStep({ instalment }: Asked): string {
  return `reversal.instalment.${instalment}`;
}

/** What it asks the store for. */
function keysOf(asked: Asked): [collected: string, reversed: string] {
  return [`instalment.${asked.instalment} ${asked.account}`, `${reversalStep(asked)} ${asked.account}`];
}

/** The keys of the postings that a row will look up, for a store that does not have them all. */
export function postingsNeededBy(row: ScenarioRow): string[] {
  return row.kind === 'command' && row.command === instalmentReversal.kind
    ? keysOf(row.input as Values & Asked)
    : [];
}

function findCollected({ store }: Batch, asked: Asked): PostingToReverse {
  const collected = store.read('posting', keysOf(asked)[0]);
  if (collected && collected.amount > 0n) return collected;
  throw new Refusal('unknown_payment', `${asked.account} has collected no instalment ${asked.instalment}`);
}

function wayBack(batch: Batch, asked: Asked): PaymentSides {
  const { counterparty, amount } = findCollected(batch, asked);
  return { from: asked.account, to: counterparty, amount };
}

/** Throws if it has been taken back already. */
function openWayBack(batch: Batch, asked: Asked): PaymentSides {
  if (batch.store.read('posting', keysOf(asked)[1]))
    throw new Refusal(
      'already_reversed',
      `Instalment ${asked.instalment} of ${asked.account} is already reversed`,
    );
  return wayBack(batch, asked);
}

export const instalmentReversal = defineCommand({
  kind: 'instalment_reversal',
  verb: 'reverse_instalment',
  schema: () =>
    z.strictObject({
      account: accountId,
      instalment: anyText
        .refine((text) => /^[\w.-]{1,60}$/.test(text), 'must be a number such as 3')
        .describe('What follows instalment. in the step of its posting'),
      reason: givenText.optional().describe('For the record'),
    }),
  accounts: ({ account }) => [account],
  movesMoney: true,
  needsApproval: (batch, asked) => isLarge(batch.bank, openWayBack(batch, asked).amount),
  describe(batch, asked) {
    const legs = [openWayBack(batch, asked)];
    return {
      title: `Reverse instalment ${asked.instalment}: ${wordLegs(batch, legs)}`,
      changes: movements(batch, legs),
    };
  },
  run(batch, asked, sender) {
    const { account, instalment, reason } = asked;
    const { to, amount } = openWayBack(batch, asked);
    const collected = findCollected(batch, asked);
    const notedByPayee = notedOnInstalment(instalment, collected);
    const takenBack = { day: collected.day, notedByPayer: undefined, notedByPayee };
    const fields = { kind: 'instalment_reversal', account, data: JSON.stringify({ instalment, reason }) };
    const openedBefore = batch.changes.opened.length;
    const { id, at } = accepted(
      underRoot(batch, fields, sender, (context) => {
        const [loan, payer] = [batch.accounts.get(account), to === null ? null : batch.accounts.get(to)];
        move(batch, loan, payer, amount, context, takenBack, { step: reversalStep(asked) });
      }),
    );
    const successor = batch.changes.opened[openedBefore]?.account.name;
    const reply = {
      cause_id: id,
      at: formatInstant(at),
      account,
      to,
      amount: formatAmount(amount, batch.bank.currency),
    };
    return successor === undefined ? reply : { ...reply, successor };
  },
});
