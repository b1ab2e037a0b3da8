/**
 * A posting has two ids. Its number is given as workers commit, so it differs between two runs of one scenario. Its
 * place, such as `saver~3` for that account's third posting, follows from the facts alone, so exports give that.
 */

import { readWith } from './fields.js';

export interface PostingPlace {
  readonly account: string;
  /** From 1. */
  readonly place: number;
}

export type PostingId = number | PostingPlace;

export const PLACE_MARK = '~';

const ID = new RegExp(`^(?:(.+)${PLACE_MARK}(?=[1-9]))?(\\d{1,16})$`, 's');

export const postingId = readWith<PostingId, string | number>((text) => {
  const [, account, digits] = ID.exec(text) ?? [];
  const number = Number(digits);
  if (!Number.isSafeInteger(number))
    throw new RangeError(`must be a whole number, or an account and a place such as saver${PLACE_MARK}3`);
  return account === undefined ? number : { account, place: number };
}).describe(`Its number, or its account and place as an export gives them: saver${PLACE_MARK}3`);

export function formatPostingId(id: PostingId): string {
  return typeof id === 'number' ? String(id) : id.account + PLACE_MARK + id.place;
}
