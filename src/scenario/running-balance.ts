/** What a statement's dates and running balance say of its lines' order, and whether they add up. */

import type { Instant } from '../values/calendar/day.js';
import type { Amount } from '../values/money/amount.js';

export interface Line {
  readonly at: Instant;
  readonly account: string;
  /** Positive for money that comes in. */
  readonly amount: Amount;
  /** Taken from the account as well. */
  readonly fee: Amount;
  readonly reference: string | null;
  /** What the file says that the account has after this line. */
  readonly balance: Amount | undefined;
  readonly position: number;
  /** Set on a line that only states the balance at one end of the statement, wherever the file puts it. */
  readonly end?: 'opening' | 'closing' | undefined;
  /** Set where its side does not give the balance's sign: a ledger carries a credit forward as a debit. */
  readonly eitherSign?: boolean;
}

export interface Break {
  readonly line: Line;
  /** The account's last line with a balance. */
  readonly before: Line;
  readonly expected: Amount;
  /** How many lines added up first. */
  readonly sound: number;
}

/**
 * The order in which the running balance adds up, or comes nearest to it. The dates decide where it cannot.
 * Some banks list the newest day first and yet each day's lines oldest first, or the other way about.
 */
export function inOrder(lines: readonly Line[]): readonly Line[] {
  const [likely, other] = datesFall(lines) ? [lines.toReversed(), lines] : [lines, lines.toReversed()];
  const hasEnds = lines.some(({ end }) => end);
  let best = { lines: likely, sound: -1 };
  for (const arrange of [() => likely, () => byDate(other), () => byDate(likely), () => other]) {
    for (const order of hasEnds ? [betweenEnds(arrange()), arrange()] : [arrange()]) {
      const sound = firstBreak(order)?.sound ?? Infinity;
      if (sound === Infinity) return order;
      if (sound > best.sound) best = { lines: order, sound };
    }
  }
  return best.lines;
}

function betweenEnds(lines: readonly Line[]): Line[] {
  return ['opening', undefined, 'closing'].flatMap((place) => lines.filter(({ end }) => end === place));
}

function byDate(lines: readonly Line[]): Line[] {
  return lines.toSorted((a, b) => a.at - b.at || 0);
}

/** Whether some account's dates fall, and none's rise. */
function datesFall(lines: readonly Line[]): boolean {
  const latest = new Map<string, Instant>();
  let fell = false;
  for (const { account, at, amount } of lines) {
    if (amount === 0n) continue;
    const before = latest.get(account) ?? at;
    if (at > before) return false;
    fell ||= at < before;
    latest.set(account, at);
  }
  return fell;
}

/** The first line whose balance is not the one before it plus the amounts since. A line may give none. */
export function firstBreak(lines: readonly Line[]): Break | undefined {
  const accounts = new Map<string, { readonly before: Line; expected: Amount }>();
  for (const [sound, line] of lines.entries()) {
    const running = accounts.get(line.account);
    if (running) running.expected += line.amount - line.fee;
    if (line.balance === undefined) continue;
    const balance = line.eitherSign && running?.expected === -line.balance ? -line.balance : line.balance;
    if (running && running.expected !== balance) return { ...running, line, sound };
    accounts.set(line.account, { before: line, expected: balance });
  }
  return undefined;
}

interface Ends {
  /** What the account had before its first line, counted back from `line`, the first that gives a balance. */
  opening: Amount;
  line: Line | undefined;
  moved: Amount;
}

export function endsOf(lines: readonly Line[]): Map<string, Ends> {
  const accounts = new Map<string, Ends>();
  for (const line of lines) {
    const ends = accounts.get(line.account) ?? { opening: 0n, line: undefined, moved: 0n };
    accounts.set(line.account, ends);
    ends.moved += line.amount - line.fee;
    if (ends.line || line.balance === undefined) continue;
    [ends.opening, ends.line] = [line.balance - ends.moved, line];
  }
  return accounts;
}
