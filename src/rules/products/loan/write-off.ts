/**
 * A write-off: all that is owed becomes the bank's loss, and interest and collection stop. Nothing is forgiven, so
 * the loan stays open at a balance of zero, and passes on to `recoveries` whatever is paid to it.
 */

import { formatAmount, type Amount } from '../../../values/money/amount.js';
import { defineAction } from '../../action.js';
import { arrears, cancel, keep, note, post, refuse, type Intent } from '../../intents.js';
import type { Movement } from '../../product.js';
import { closingInterest, settlement } from './collection.js';
import { amended, NO_PLAN, type LoanFacts, type Plan } from './plan.js';

type WrittenOff = NonNullable<Plan['writtenOff']>;

const NOTHING: WrittenOff = { amount: 0n, recovered: 0n, waived: 0n, movements: 0 };

export const writeOff = defineAction({
  summary: 'Write off the balance and its interest, and stop collecting. The debt is not forgiven',
  run(facts: LoanFacts) {
    const { account, state } = facts;
    if (state.writtenOff) return [alreadyWrittenOff(facts)];
    const amount = settlement(-account.balance, account.accrued);
    if (amount <= 0n) return [refuse('nothing_owed', `${account.id} owes nothing`)];
    return [
      closingInterest(facts, account.accrued),
      post({ step: 'write_off', amount, ledgerAccount: 'write_offs' }),
      ...['instalment', 'retry', 'grace', 'missed'].map((step) => cancel(step)),
      keep(
        amended(NO_PLAN, {
          charged: state.charged,
          waived: state.waived,
          writtenOff: { ...NOTHING, amount },
        }),
      ),
      arrears(0n),
    ];
  },
});

export function alreadyWrittenOff({ account }: LoanFacts): Intent {
  return refuse('written_off', `${account.id} has been written off`);
}

/** What the borrower still owes. */
export function unrecovered({ amount, recovered, waived }: WrittenOff): Amount {
  return amount - recovered - waived;
}

/** Whether this takes back a payment that was a recovery. */
export function reversesRecovery({ kind, noted }: Movement): boolean {
  return kind === 'reversal' && noted?.to_recoveries !== undefined;
}

/** Money in is a recovery, and its reversal undoes that. Any other debit is written off in its turn. */
export function afterWriteOff({ currency, state }: LoanFacts, movement: Movement): Intent[] {
  const { amount } = movement;
  const before = state.writtenOff ?? NOTHING;
  const movements = before.movements + 1;
  const passOn = (step: string, ledgerAccount: string, changes: Partial<WrittenOff>): Intent[] => [
    post({ step: `${step}.${movements}`, amount: -amount, ledgerAccount }),
    keep(amended(state, { writtenOff: { ...before, ...changes, movements } })),
  ];
  const recovered = before.recovered + amount;
  if (amount > 0n)
    return [
      note({ to_recoveries: formatAmount(amount, currency) }),
      ...passOn('recovery', 'recoveries', { recovered }),
    ];
  const more = { amount: before.amount - amount };
  if (!reversesRecovery(movement)) return passOn('write_off', 'write_offs', more);
  // The successor of a closed loan has recovered nothing itself, and begins by owing this.
  return passOn('recovery', 'recoveries', recovered < 0n ? more : { recovered });
}

/** Closing it would forgive what is left, which is a waiver's work. */
export function closeWrittenOff({ account, currency }: LoanFacts, writtenOff: WrittenOff): Intent[] {
  const left = unrecovered(writtenOff);
  if (left <= 0n) return [];
  const owed = formatAmount(left, currency);
  return [
    refuse(
      'balance_owed',
      `${account.id} owes ${owed} that was written off, to be recovered or waived first`,
    ),
  ];
}
