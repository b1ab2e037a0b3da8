/** A snapshot may be taken in the middle of a pass. Its balances then lack postings that are already due. */

import { isOwnStep } from '../../core/runner/effects.js';
import { Fault } from '../../core/runner/fault.js';
import type { MemoryBank } from '../../memory/bank.js';
import { restore, type AccountImage, type ParkedImage } from '../../memory/image.js';
import { InvalidInput } from '../../values/errors.js';
import type { Amount } from '../../values/money/amount.js';
import { wordFault } from './part-run.js';
import { emptyPiece } from './pieces.js';
import type { Snapshot } from './snapshot.js';

/** What the rest of the pass, and the products' steps that are due, will add to each product. Throws InvalidInput. */
export async function unbookedIn(snapshot: Snapshot): Promise<Map<string, Amount>> {
  const { bank: config, shared, now, today, products } = snapshot;
  const added = new Map<string, Amount>();
  const add = (product: string, amount: Amount): void => {
    added.set(product, (added.get(product) ?? 0n) + amount);
  };
  const addBalances = ({ store }: MemoryBank, sign: bigint): void => {
    for (const { product } of products) add(product, sign * store.ledger.balanceOf(product));
  };
  const afterPass = (accounts: AccountImage[], parked: readonly ParkedImage[]): MemoryBank => {
    const names = new Set(accounts.map(({ name }) => name));
    const book = { ...emptyPiece(), accounts, parked: parked.filter(({ account }) => names.has(account)) };
    return restore(config, shared, book, 'closes').bank;
  };

  try {
    const due: ParkedImage[] = [];
    for await (const { accounts, parked } of snapshot.books()) {
      const steps = parked.filter(isOfContract);
      for (const step of steps) if (step.at !== null && step.at <= now) due.push(step);
      const behind = accounts.filter(({ day }) => day < today);
      for (const { product, balance } of behind) add(product, -balance);
      addBalances(afterPass(behind, steps), 1n);
    }

    // A step may move money between accounts, so these run together, with every account that they name.
    const owners = new Set(due.map(({ account }) => account));
    const named = [...(await snapshot.links()), ...(await snapshot.mentions())].filter(([owner]) =>
      owners.has(owner),
    );
    const bank = afterPass(await snapshot.accountsNamed([...new Set([...owners, ...named.flat()])]), due);
    addBalances(bank, -1n);
    addBalances(bank.runUntil(now), 1n);
    return added;
  } catch (error) {
    throw error instanceof Fault ? new InvalidInput(wordFault(error)) : error;
  }
}

/** Workflows, holds and standing orders are no part of a contract. */
export function isOfContract({ kind, workflow, step }: ParkedImage): boolean {
  return kind === 'continuation' && workflow === null && !isOwnStep(step);
}
