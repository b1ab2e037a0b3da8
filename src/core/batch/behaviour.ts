/** Sets behaviour going on the accounts that a fork or a projection starts with. Those that open later begin by themselves. */

import { parkFirstStep, type OwnShift, type RecordedBehaviour } from '../runner/behaviour.js';
import { underRoot } from './acts.js';
import type { Batch } from './batch.js';

export interface Beginning {
  readonly product: string;
  readonly shift?: OwnShift | undefined;
}

export function beginBehaviour(
  batch: Batch,
  behaviour: RecordedBehaviour,
  products: readonly Beginning[],
): void {
  const books = products.map(({ product, shift }) => ({
    shift,
    names: batch.store.read('accountsOf', product),
  }));
  if (books.every(({ names }) => names.length === 0)) return;
  underRoot(batch, { kind: 'behaviour' }, { raisedBy: 'fork', source: null }, (context) => {
    for (const { names, shift } of books)
      for (const name of names) parkFirstStep(batch.runner, behaviour, name, context, shift);
  });
}
