/** Runs a sweep for some accounts: read them, ask their rules, and commit each with its fact first. */

import type { Block } from '../../core/record.js';
import { positionChanged } from '../../core/runner/account.js';
import { stepsOf, type Effects, type UsedStep } from '../../core/runner/effects.js';
import { sweepRunner } from '../../core/sweep.js';
import { underOneTimer } from '../../rules/guard.js';
import { recordBlocks } from '../accounts/blocks.js';
import { readAccounts, type AccountRange, type Selection, type StoredAccount } from '../accounts/read.js';
import { isPositionTaken } from '../accounts/write.js';
import type { Bank } from '../bank/bank.js';
import { lockBank } from '../clock/version.js';
import type { Session } from '../driver/pool.js';
import { findRepeats, isRepeatedStep } from '../events/repeats.js';
import { commitAccounts, type CommitMode } from './commit.js';
import { ShardRows, type Applied } from './shard-rows.js';
import type { Sweep } from './sweep.js';

export interface Visited {
  readonly lines: ShardRows;
  /** The effects that may repeat a step. */
  readonly steps: readonly UsedStep[];
  readonly blocks: readonly Block[];
}

/** One transaction for each account in the range. Whoever else writes an account's fact first, wins. */
export async function runShard(sweep: Sweep, range: AccountRange): Promise<void> {
  const { bank } = sweep;
  const session = await bank.database.replayable();
  // Only a replay, or a payment that touches one of these accounts meanwhile, can get to a position first.
  let mode: CommitMode = 'alone';
  for (;;) {
    try {
      const { lines, blocks } = await visitShard(session, sweep, range);
      await blockAccounts(bank, blocks);
      await commitAccounts(session, sweep, lines, mode);
      // A cascade goes round again for any account that a payment changed under it.
      if (lines.accounts === 0 || sweep.kind === 'pass') return;
    } catch (error) {
      if (mode === 'alone' && isPositionTaken(error)) {
        mode = 'beside_others';
        continue;
      }
      if (!isRepeatedStep(error)) throw error;
      const visited = await visitShard(session, sweep, range);
      const blocks = await blocksForRepeats(session, sweep, visited);
      if (blocks.length === 0) throw error;
      await blockAccounts(bank, blocks);
    }
  }
}

export async function blocksForRepeats(
  session: Session,
  { bank, context: { cause } }: Sweep,
  { steps }: Visited,
): Promise<Block[]> {
  const repeats = await findRepeats(session, bank, steps);
  return repeats.map(({ account, fault }) => ({ account, reason: fault.message, cause }));
}

/** Asks the rules of each selected account that is owed the sweep's work and is not blocked. */
export async function visitShard(session: Session, sweep: Sweep, selection: Selection): Promise<Visited> {
  const read = (): Promise<Iterable<StoredAccount>> =>
    readAccounts(session, sweep.bank, selection, sweep.reading);
  const accounts = await read();
  if (!sweep.rulebook.catalogue.hasPlugins) return visitAll(sweep, accounts);
  return underOneTimer(() => visitAll(sweep, accounts)) ?? visitAll(sweep, await read());
}

function visitAll(sweep: Sweep, accounts: Iterable<StoredAccount>): Visited {
  const runner = sweepRunner(sweep.rulebook);
  const { effects } = runner.draft;
  const empty = effects.mark();
  const [lines, steps, blocks] = [new ShardRows(), [] as UsedStep[], [] as Block[]];
  const { cause, event } = sweep.context;
  for (const account of accounts) {
    if (account.blocked) continue;
    const before = sweep.kind === 'cascade' ? { ...account } : null;
    const reason =
      account.version === null
        ? 'its position for an earlier day is missing'
        : runner.draft.attempt(() => sweep.visit(runner, account))?.message;
    if (reason !== undefined) {
      blocks.push({ account: account.name, reason, cause });
      continue;
    }
    lines.add(account, effects, before && appliedOf(before, account, effects));
    // Only a continuation, such as the end of a lag, shares its cause with what an account has already posted.
    if (event !== cause) steps.push(...stepsOf(effects));
    effects.rewind(empty);
  }
  return { lines, steps, blocks };
}

function appliedOf(before: StoredAccount, after: StoredAccount, effects: Effects): Applied {
  const hasChanged = effects.count > 0 || positionChanged(before, after) || before.rules !== after.rules;
  return { version: hasChanged ? after.version : null, rules: after.rules };
}

/** A late shard may block an account that a process remembers, so this replaces the bank's version. */
export async function blockAccounts(bank: Bank, blocks: readonly Block[]): Promise<void> {
  if (blocks.length === 0) return;
  await bank.database.pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    await recordBlocks(transaction, bank, blocks);
  });
}
