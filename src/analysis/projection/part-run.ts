/** One variant of one part, run in memory from the snapshot to the horizon. */

import { setImmediate } from 'node:timers/promises';
import type { BankConfig } from '../../core/bank.js';
import type { StagedRow } from '../../core/blueprint.js';
import { ordinalOf, serialOf } from '../../core/ordinal.js';
import type { RefusalRow } from '../../core/record.js';
import { Fault } from '../../core/runner/fault.js';
import { MemoryBank } from '../../memory/bank.js';
import type { Keeps } from '../../memory/store.js';
import {
  type Frame,
  amended,
  FIRST_GENERATED_SERIAL,
  FIRST_OWN_SERIAL,
  isRestated,
  numbered,
  type Setup,
} from './variant.js';
import type { Instant } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import type { Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { paymentsAfter } from '../fork/advance.js';
import { addedRows } from '../fork/amend.js';
import { excessAccounts, isNewBusiness, topUps } from '../fork/balance-sheet.js';
import { begin, simulationWith } from '../fork/behaviour.js';
import { accountsOfRow, type Piece } from './pieces.js';
import type { RowAhead } from './snapshot.js';
import { Totals, type StoredTotals } from './totals.js';

/** The longest that a run keeps the event loop, unless one day of it takes longer. */
const SLICE_MS = 25;

export interface RunInput {
  readonly config: BankConfig;
  readonly frame: Frame;
  readonly setup: Setup;
  readonly parts: readonly number[];
  /** Its accounts, and the rows that the variant adds for them. */
  readonly book: Piece;
  readonly names: ReadonlySet<string>;
  readonly ownRows: readonly RowAhead[];
  /** For the last part: the totals of all the others. */
  readonly others: Totals | null;
}

export class PartRun {
  readonly bank: MemoryBank;
  readonly #input: RunInput;
  readonly #totals: Totals;
  /** Names that rules asked for, and that no account here had. */
  readonly #missing = new Set<string>();
  readonly #generated: { readonly rows: Iterator<StagedRow, void>; next: StagedRow | void }[];
  /** How many of the bank's closes are in the totals, and the net cash of the last. */
  #closed = 0;
  #cash: Amount = 0n;

  /** Throws a Fault. */
  constructor(input: RunInput, keeps: Keeps = 'closes') {
    const { frame, setup, parts, book, names, others } = input;
    const config = { ...input.config, simulation: simulationWith(input.config.simulation, setup) };
    const { now } = frame.shared;
    const { plan, levels, days, market } = setup;
    const settings = setup.changes.settings.filter(
      ({ scope, subject }) => scope !== 'account' || names.has(subject),
    );
    const changes = { ...setup.changes, settings };
    const { bank, caughtUp } = amended(config, frame.shared, book, { changes, market }, keeps, (restored) => {
      restored.store.elsewhere = {
        noteMissing: (name) => this.#missing.add(name),
        balanceOf: (product) => others?.balanceOn(restored.today, product) ?? 0n,
      };
    });
    if (setup.beginning.length > 0) bank.decide((batch) => begin(batch, setup));
    this.bank = bank;
    this.#input = input;
    this.#totals = new Totals(config, frame.until);
    for (const each of caughtUp) this.#totals.add(each);

    for (const row of frame.sharedRows) if (!isRestated(changes, now, row)) bank.stageAt(row);
    for (const row of book.rows) if (!(setup.regenerates && row.generated && row.at > now)) bank.stageAt(row);
    for (const row of input.ownRows) bank.stageAt(row);
    for (const row of numbered(addedRows(now, changes, market).publications, FIRST_OWN_SERIAL))
      bank.stageAt(row);
    this.#generated = [
      plan && parts.includes(frame.generatingPart)
        ? paymentsAfter(now, config, plan, days.from, days.until)
        : [],
      levels && others ? topUps(config, levels, days.from, days.until, days.apart) : [],
    ].map((made) => {
      const rows = numbered(made, FIRST_GENERATED_SERIAL);
      return { rows, next: rows.next().value };
    });
  }

  /** Throws a Fault. */
  runUntil(at: Instant): void {
    const { bank } = this;
    this.#generateUntil(at);
    bank.runUntil(at);
    for (const { day, netCash, products } of bank.store.ledger.closes.slice(this.#closed)) {
      this.#totals.add({ day, cash: netCash - this.#cash, products });
      this.#cash = netCash;
      this.#closed += 1;
    }
    for (const row of bank.store.refusals.splice(0)) this.#count(row);
  }

  /** The same, for whoever wants its accounts and not its totals. */
  leapUntil(at: Instant): void {
    this.#generateUntil(at);
    this.bank.leapUntil(at).store.refusals.length = 0;
  }

  get totals(): StoredTotals {
    return this.#totals.stored;
  }

  /** The names that its rules have reached for, and that are not its own. If another part has one, its totals are void. */
  strays(): string[] {
    const { accounts } = this.bank.store;
    const { names, ownRows, setup, others } = this.#input;
    const own = new Set([...ownRows.flatMap(accountsOfRow), ...excessAccounts(others && setup.levels)]);
    const linked = [...accounts.values()].flatMap(({ position: { account } }) =>
      account.status === 'closed' ? [] : (account.linkedAccount ?? []),
    );
    const isOwn = (name: string): boolean =>
      names.has(name) || own.has(name) || (accounts.has(name) && isNewBusiness(name));
    return [...new Set([...this.#missing, ...linked])].filter((name) => !isOwn(name));
  }

  /** Generated rows are made only as they fall due. */
  #generateUntil(at: Instant): void {
    for (const each of this.#generated)
      for (; each.next && each.next.at <= at; each.next = each.rows.next().value)
        this.bank.stageAt(each.next);
  }

  #count({ at, ordinal, kind, amount, refusal }: RefusalRow): void {
    const { config, frame, parts } = this.#input;
    // Every part runs a shared command, and one of them counts it.
    if (ordinal >= ordinalOf('present') && !parts.includes(frame.commandingPart)) return;
    const serial = serialOf(ordinal);
    const own =
      ordinal >= ordinalOf('opening') && serial >= FIRST_OWN_SERIAL && serial < FIRST_GENERATED_SERIAL;
    const figures = { count: 1, amount: abs(amount), example: reasonOf(refusal) };
    this.#totals.addRefusals({ day: config.calendar.dayOf(at), kind, code: refusal.code, own, ...figures });
  }
}

/** Calls `run` with each midnight on the way to an instant, and then with that. `between` may rest, or throw to stop. */
export async function byDays(
  { config: { calendar }, today }: MemoryBank,
  until: Instant,
  run: (at: Instant) => void,
  between: (workedMs: number) => Promise<void> = () => setImmediate(),
): Promise<void> {
  let began = performance.now();
  for (let day = today + 1; calendar.startOf(day) < until; day += 1) {
    run(calendar.startOf(day));
    const worked = performance.now() - began;
    if (worked < SLICE_MS) continue;
    await between(worked);
    began = performance.now();
  }
  run(until);
}

export function wordFault({ account, message }: Fault): string {
  return `account ${account}: ${message}`;
}
