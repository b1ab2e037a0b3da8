/** A form that only asks, and so is sent in the page's address. Its refusals stand beside its fields, as any form's do. */

import { problemOf } from '../http/problem.js';
import { wordsIn } from '../operations/wording/figures.js';
import type { Bank } from '../postgres/bank/bank.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Box } from './forms.js';
import type { Form } from './page.js';
import { Sent, type Returned } from './sent.js';

/** What `parts/asking` draws, with the answer unless the question was refused. */
export interface Asking<Answer> {
  readonly boxes: readonly Box[];
  readonly typed: Form;
  readonly answer?: Answer;
  readonly back?: Returned | undefined;
}

export async function ask<Answer>(
  bank: Bank,
  boxes: readonly Box[],
  typed: Form,
  answer: () => Promise<Answer>,
): Promise<Asking<Answer>> {
  try {
    return { boxes, typed, answer: await answer() };
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
    const sent = new Sent({ ...typed, do: 'ask' }, { problem: problemOf(error) }, wordsIn(bank));
    return { boxes, typed, back: sent.to('ask', boxes) };
  }
}
