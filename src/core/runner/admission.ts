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

/** Only a legal freeze stops what has `force`: a forced payment, a capture, or staff's own correction. */
export function refuseIfFrozen({ name, frozen }: Account, amount: Amount, force: boolean): void {
  if (!frozen) return;
  const { debits_only, legal } = freezeTerms(frozen);
  if ((amount < 0n || !debits_only) && (legal || !force))
    throw new Refusal('account_frozen', `${name} is ${force ? 'under a legal freeze' : 'frozen'}`);
}

/** Refuses a movement that the account's standing rules out, whatever its product. */
export function admit(account: Account, amount: Amount, force = false): void {
  const { name, status, balance } = account;
  if (status === 'closed') throw new Refusal('account_closed', `${name} is closed`);
  refuseIfFrozen(account, amount, force);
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
