/** A payment, a reversal or an adjustment whose value date is before today. */

import { parseDay, type Day } from '../../../values/calendar/day.js';
import { Refusal, refusalOfLeg } from '../../../values/errors.js';
import type { Batch } from '../batch.js';
import type { Paying, Reversed } from '../paying.js';
import { requireLedgerAccount } from '../../ledger/chart.js';
import type { Leg } from '../../record.js';
import type { Account } from '../../runner/account.js';
import { admit, sameAccount } from '../../runner/admission.js';
import { LEDGER, type EventContext } from '../../runner/effects.js';
import { bookDated, checkValueDate, type DatedSide } from './correction.js';

const SCHEME_DAYS_BACK = 7;

/** Why a `service` or `scheme` token may not give this value date, if it may not. */
export function whyNotDate({ today }: Batch, valueDate: Day | undefined, isScheme?: boolean): string | null {
  if (valueDate === undefined) return null;
  if (!isScheme) return 'The role service may not give a value date. These may: scheme, maker, admin';
  const isWithin = valueDate >= today - SCHEME_DAYS_BACK;
  return isWithin ? null : `The role scheme may give a value date at most ${SCHEME_DAYS_BACK} days back`;
}

/** Returns the accounts that took part; or nothing, having done nothing, if the value date is today. */
export function payDated(
  batch: Batch,
  { reference, details }: Paying,
  legs: readonly Leg[],
  context: EventContext,
  reversed: Reversed | null,
): Account[] | undefined {
  const valueDate = parseDay(details?.value_date ?? '');
  if (!reversed) checkValueDate(batch, valueDate);
  if (valueDate === batch.today) return undefined;
  const [kind, isForced] = [reversed ? 'reversal' : 'payment', details?.force ?? false] as const;
  const numbered = [...legs.entries()];
  const sides = (reversed ? numbered.toReversed() : numbered).flatMap(([index, each]): DatedSide[] => {
    const leg = details?.legs ? index : undefined;
    const named = each.from_ledger ?? each.to_ledger;
    const shared = {
      kind,
      leg,
      step: leg === undefined ? kind : `${kind}.${leg}`,
      ledgerAccount: named === LEDGER.cash ? undefined : named,
      type: details?.type,
      reference: reference ?? undefined,
      reverses: reversed?.id,
      part: reversed?.part,
    };
    try {
      if (named !== undefined && !reversed) requireLedgerAccount(batch, named);
      const [payer = null, payee = null] = [each.from, each.to].map((name) =>
        name === null ? null : batch.accounts.get(name),
      );
      if (payer && payer === payee) throw sameAccount(payer.name);
      const both = [
        ...(payer ? [{ ...shared, account: payer, other: payee, amount: -each.amount }] : []),
        ...(payee ? [{ ...shared, account: payee, other: payer, amount: each.amount }] : []),
      ];
      for (const { account, amount } of both) admit(account, amount, isForced);
      return both;
    } catch (error) {
      if (leg === undefined || !(error instanceof Refusal)) throw error;
      throw refusalOfLeg(error, leg);
    }
  });
  bookDated(batch, sides, context, valueDate, isForced);
  return [...new Set(sides.map(({ account }) => account))];
}
