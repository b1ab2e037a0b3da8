import { MAX_AMOUNT, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { Refusal } from '../../values/errors.js';
import type { Account, Freeze } from './account.js';

export function sameAccount(name: string): Refusal {
  return new Refusal('same_account', `${name} cannot pay itself`);
}

export function freezeTerms(frozen: Freeze): { debits_only: boolean; legal: boolean } {
  return {
    debits_only: frozen === 'debits_only' || frozen === 'legal_debits_only',
    legal: frozen === 'legal' || frozen === 'legal_debits_only',
  };
}

function freezeStops(frozen: Freeze, amount: Amount, force = false): boolean {
  if (!frozen) return false;
  const { debits_only, legal } = freezeTerms(frozen);
  return (amount < 0n || !debits_only) && (legal || !force);
}

/** Refuses a movement that the account's standing rules out, whatever its product. */
export function admit({ name, status, frozen, balance }: Account, amount: Amount, force = false): void {
  if (status === 'closed') throw new Refusal('account_closed', `${name} is closed`);
  if (freezeStops(frozen, amount, force)) {
    // Only a legal freeze stops what is forced or captured.
    throw new Refusal('account_frozen', `${name} is ${force ? 'under a legal freeze' : 'frozen'}`);
  }
  if (status === 'pending') throw new Refusal('account_pending', `${name} is not yet approved`);
  if (status === 'restricted' && amount < 0n)
    throw new Refusal('account_restricted', `${name} is restricted`);
  if (abs(balance + amount) > MAX_AMOUNT && abs(balance + amount) > abs(balance)) {
    throw new Refusal('balance_limit', `${name} would pass the largest balance`);
  }
}

/** What a hold has reserved passes a restriction and an ordinary freeze. */
export function admitCapture(account: Account, amount: Amount): void {
  admit(account.status === 'restricted' ? { ...account, status: 'open' } : account, amount, true);
}
