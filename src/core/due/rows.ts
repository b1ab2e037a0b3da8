/** A scenario's rows, each run at its instant. One that the bank refuses is kept with the reason. */

import type { Point } from '../../rules/parameters/history.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { isAccountId } from '../../values/names.js';
import type { BankConfig } from '../bank.js';
import { blockedRefusal } from '../batch/accounts.js';
import { openAccount, publish, type Outcome } from '../batch/acts.js';
import { Batch, BEFORE_ALL } from '../batch/batch.js';
import { startInstance } from '../batch/instance-acts.js';
import { isBroughtIn, type CommandRow, type StagedRow } from '../blueprint.js';
import type { Command } from '../commands/command.js';
import { readCommand } from '../commands/kinds.js';
import { BY_SCENARIO } from '../founding.js';
import { ordinalOf, serialOf } from '../ordinal.js';
import type { Origin, PaymentSides, RefusalRow } from '../record.js';
import { Fault } from '../runner/fault.js';
import { holdLevel } from './new-business.js';
import { pay } from '../batch/paying.js';

/** A row that meets a fault stays next in line, or is refused if the bank will not wait for the account. */
export function runRow(batch: Batch, row: StagedRow): void {
  const { accounts, changes } = batch;
  const outcome = act(batch, row);
  if (outcome instanceof Error) {
    if (accounts.blocks.size > 0 && waitsForBlocked(batch.bank, row)) return batch.stopAt(BEFORE_ALL);
    const refusal = outcome instanceof Fault ? refusalFor(batch, outcome) : outcome;
    changes.refusals.push({ at: row.at, ordinal: row.ordinal, ...subjectOf(batch, row), refusal });
  }
  changes.lastRow = row;
}

/**
 * Whether a blocked account makes the bank stand, with this row next. A wall clock stands only while it takes over
 * its book, since an opening refused there would be a customer's money lost.
 */
export function waitsForBlocked({ clock, calendar, start }: BankConfig, row: Point | null): boolean {
  if (clock === 'simulated') return true;
  return row?.at === calendar.startOf(start) && row.ordinal < ordinalOf('payment');
}

/** An account that never opened has nothing to catch up, so no block stands for it and the refusal keeps the reason. */
function refusalFor({ accounts }: Batch, fault: Fault): Refusal {
  return accounts.peek(fault.account) ? blockedRefusal(fault.account) : accounts.refuseFor(fault);
}

function act(batch: Batch, row: StagedRow): Outcome | undefined {
  const origin = { raisedBy: BY_SCENARIO, source: sourceOfRow(row.kind, serialOf(row.ordinal)) };
  switch (row.kind) {
    case 'payment':
      return pay(batch, row, origin);
    case 'opening':
      if (row.topsUp) return holdLevel(batch, row, origin);
      return openAccount(batch, { broughtIn: isBroughtIn(batch.bank, row), ...row }, origin);
    case 'instance':
      return startInstance(batch, row, origin, true);
    case 'publication':
      return publish(batch, row, 'publication', { ...origin, raisedBy: row.raisedBy ?? BY_SCENARIO });
    case 'command':
      return runCommand(batch, row, origin);
  }
}

function sourceOfRow(kind: StagedRow['kind'], serial: number): string {
  return `${kind}:${serial}`;
}

/** It is already decided, so it needs no approval. */
function runCommand(batch: Batch, row: CommandRow, origin: Origin): Refusal | undefined {
  try {
    commandIn(batch, row).run(batch, { ...origin, ...row.approval, approved: true });
    return undefined;
  } catch (error) {
    if (error instanceof InvalidInput) return new Refusal('invalid_input', error.message);
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Each field that names an earlier row's result is given that result's id. */
function commandIn({ bank, store, changes }: Batch, { command, input, earlier }: CommandRow): Command {
  const ids = Object.entries(earlier).map(([field, serial]) => {
    const source = sourceOfRow('command', serial);
    const id = changes.commandRoots.get(source) ?? store.read('rootWithSource', source);
    if (id === null)
      throw new Refusal(`unknown_${field}`, `Command ${serial} of the scenario made no ${field}`);
    return [field, id] as const;
  });
  return readCommand(bank, command, { ...input, ...Object.fromEntries(ids) });
}

/** What the list of refusals says of a row. */
function subjectOf(batch: Batch, row: StagedRow): PaymentSides & Pick<RefusalRow, 'kind'> {
  const { kind } = row;
  switch (kind) {
    case 'payment':
      return { kind, from: row.from, to: row.to, amount: row.amount };
    case 'opening':
      return { kind, from: null, to: row.account, amount: row.balance };
    case 'instance':
      return { kind, from: null, to: row.account, amount: 0n };
    case 'publication':
      return { kind, from: null, to: null, amount: 0n };
    case 'command':
      return { kind: row.command, ...movementIn(batch, row) };
  }
}

function movementIn(batch: Batch, row: CommandRow): PaymentSides {
  const { account } = row.input;
  const none = { from: null, to: isAccountId(account) ? account : null, amount: 0n };
  try {
    return commandIn(batch, row).movement?.(batch) ?? none;
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput) return none;
    throw error;
  }
}
