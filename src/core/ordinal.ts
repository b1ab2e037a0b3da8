/** The order of things at one instant, as one number: the kind's rank, then a serial within the kind. */

const RANKS = {
  day: 0,
  publication: 1,
  setting: 2,
  lag: 3,
  continuation: 4,
  opening: 5,
  payment: 6,
  instance: 7,
  /** Whatever is decided once the clock already stands at the instant comes after all that was there. */
  present: 8,
  /** A scenario's commands come last, so that each finds done whatever the one before it set going. */
  command: 2 ** 13 - 1,
};

export type Rank = keyof typeof RANKS;

const SERIALS = 2 ** 40;

/** Added to the serial of an opening that must follow the others at its instant. No book has this many rows. */
export const AFTER_ITS_LINK = 2 ** 27;

export function ordinalOf(rank: Rank, serial = 0): number {
  return RANKS[rank] * SERIALS + serial;
}

/**
 * Orders a root among its kind by when it was raised. Ids jump after a restore, far beyond the room between two
 * ranks, so the ids that were skipped are left out. The present has room for any id.
 */
export function ordinalOfRoot(rank: Rank, id: number, idsSkipped: number): number {
  return ordinalOf(rank, rank === 'present' ? id : id - idsSkipped);
}

export function serialOf(ordinal: number): number {
  return ordinal % SERIALS;
}
