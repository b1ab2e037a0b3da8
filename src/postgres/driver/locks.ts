/** The first key of each two-key advisory lock. The second is a bank's id, unless noted. */
export const LOCKS = {
  /** The one writer of a bank's sequence and clock. */
  bank: 0x44_42_00_01,
  /** Whoever decides that one of a bank's swept events is finished. */
  finishing: 0x44_42_00_02,
  /** Held for as long as a bank is being made. */
  making: 0x44_42_00_03,
  /** Whoever gives any bank its name; the second key is 0. */
  naming: 0x44_42_00_04,
  /** Held for as long as a bank is being pruned. */
  pruning: 0x44_42_00_10,
  /** Whoever takes a schedule's run a step on; the second key is the schedule's id. */
  scheduling: 0x44_42_00_11,
  /** Whoever uses one of the registry's idempotency keys; the second key is its hash. */
  requesting: 0x44_42_00_12,
  /** Shared by the processes that have raised each alarm; the second key is 0 where it bears on every bank. */
  diskFull: 0x44_42_00_21,
  clockGap: 0x44_42_00_22,
  workFailing: 0x44_42_00_23,
} as const;
