/** Holds a product at its level, at a day's last instant: a shortfall is new business, and an excess is taken out. */

import { endOf } from '../../rules/parameters/history.js';
import { EXCESS_RULES } from '../../rules/products/excess.js';
import { reasonOf } from '../../values/errors.js';
import type { Amount } from '../../values/money/amount.js';
import { abs, min } from '../../values/money/decimal.js';
import { newAccount, underRoot, type Outcome } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { NewAccount, OpeningRow } from '../blueprint.js';
import type { Origin } from '../record.js';
import { LEDGER } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';

/** The account that takes the excess of the product whose new business is named `new-PRODUCT-DATE`. */
export function excessBeside(newBusiness: string): string {
  return newBusiness.replace(/^new-(.*)-\d{4}-\d\d-\d\d$/, 'excess-$1');
}

/** The row's `balance` is the product's level. An excess is given back before any new business is written. */
export function holdLevel(batch: Batch, row: OpeningRow, { source }: Origin): Outcome | undefined {
  let standing = batch.store.read('productBalance', row.product);
  for (const { account, amount } of batch.changes.effects.postings)
    if (account.product === row.product) standing += amount;
  if (standing === row.balance) return undefined;

  const sign = row.balance < 0n ? -1n : 1n;
  const shortfall = (row.balance - standing) * sign;
  const name = excessBeside(row.account);
  const found = batch.accounts.peek(name);
  const excess = found?.rules === EXCESS_RULES && found.status !== 'closed' ? found : undefined;
  const taken = excess && excess.balance * sign < 0n ? abs(excess.balance) : 0n;
  const moved = excess ? min(shortfall, taken) * sign : 0n;
  const balance = shortfall * sign - moved;

  const account = shortfall < 0n || balance === 0n ? name : row.account;
  const fields = { kind: balance === 0n ? 'balance_sheet' : 'opening', account };
  return underRoot(batch, fields, { raisedBy: 'balance_sheet', source }, (context) => {
    const entry = { step: 'balance_sheet', valueDate: context.today };
    if (excess) batch.runner.draft.post(excess, context, entry, moved, LEDGER.cash);
    if (balance === 0n) return;
    const opening =
      shortfall < 0n
        ? { ...row, account, balance, own: { rules: EXCESS_RULES }, broughtIn: true }
        : newBusiness(batch, row, balance);
    newAccount(batch, opening, context).admit();
  });
}

/** One with no deal is brought in, since it stands for many customers, and no one customer's allowance limits it. */
function newBusiness({ rulebook, now, today: day }: Batch, row: OpeningRow, balance: Amount): NewAccount {
  const { parameters, catalogue, currency } = rulebook;
  const rules = catalogue.product(parameters.rulesOf(row.product, endOf(now), null) ?? '');
  try {
    const terms = parameters.productTerms(row.product, endOf(now));
    const own = { ...row.own, ...rules?.newBusiness?.(terms, { day, amount: abs(balance), currency }) };
    return { ...row, balance, own: Object.keys(own).length > 0 ? own : null, broughtIn: !rules?.renew };
  } catch (error) {
    throw new Fault(row.account, `new business: ${reasonOf(error)}`);
  }
}
