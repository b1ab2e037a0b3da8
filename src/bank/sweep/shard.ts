/** Runs a sweep for some accounts: read them, ask their rules, and commit each with its fact first. */

import type { Session } from '../../db/pool.js';
import { recordBlocks, type Block } from '../accounts/blocks.js';
import { readAccounts, type AccountRange, type Selection, type StoredAccount } from '../accounts/read.js';
import { isPositionTaken, positionChanged } from '../accounts/write.js';
import { findRepeats, isRepeatedStep } from '../events/repeats.js';
import { Runner } from '../runner/runner.js';
import { commitAccounts, type Decisions, type Manner } from './commit.js';
import type { Sweep } from './sweep.js';

export interface Decided extends Decisions {
  readonly blocks: readonly Block[];
}

/** One transaction for each account in the range. Whoever else writes an account's fact first, wins. */
export async function runShard(sweep: Sweep, range: AccountRange): Promise<void> {
  const { bank } = sweep;
  const session = await bank.database.replayable();
  // A simulation's payments wait for its pass, so only a replay or a command can get to a position first.
  let manner: Manner = bank.clock === 'simulated' ? 'alone' : 'beside_others';
  for (;;) {
    try {
      const count = await decideAndCommit(session, sweep, range, manner);
      // A cascade goes round again for any account that a payment changed under it.
      if (count === 0 || sweep.kind === 'pass') return;
    } catch (error) {
      if (manner === 'alone' && isPositionTaken(error)) {
        manner = 'beside_others';
        continue;
      }
      if (!isRepeatedStep(error)) throw error;
      const decided = await decide(session, sweep, range);
      const blocks = await blocksForRepeats(session, sweep, decided);
      if (blocks.length === 0) throw error;
      await recordBlocks(bank.database.pool, bank, blocks);
    }
  }
}

/** Returns how many accounts there were. It keeps none in memory while Postgres works, which spares the collector. */
async function decideAndCommit(
  session: Session,
  sweep: Sweep,
  range: AccountRange,
  manner: Manner,
): Promise<number> {
  const decided = await decide(session, sweep, range);
  await recordBlocks(sweep.bank.database.pool, sweep.bank, decided.blocks);
  return commitAccounts(session, sweep, decided, manner);
}

/** Only a continuation, such as the end of a lag, shares its cause with what an account has already posted. */
export async function blocksForRepeats(
  session: Session,
  { bank, occasion }: Sweep,
  { effects }: Decided,
): Promise<Block[]> {
  const { cause, event } = occasion;
  const repeats = event === cause || effects.count === 0 ? [] : await findRepeats(session, bank, effects);
  return repeats.map(({ account, fault }) => ({ account, reason: fault.message, cause }));
}

/** Asks the rules of each selected account that is owed the sweep's work and is not blocked. */
export async function decide(session: Session, sweep: Sweep, selection: Selection): Promise<Decided> {
  const runner = new Runner(sweep.rulebook, touchesAnother);
  const { effects } = runner.draft;
  const decided = {
    accounts: [] as StoredAccount[],
    versions: [] as (number | null)[],
    blocks: [] as Block[],
  };
  const { cause } = sweep.occasion;
  for (const account of await readAccounts(session, sweep.bank, selection, sweep.reading)) {
    if (account.blocked) continue;
    if (account.version === null) {
      decided.blocks.push({
        account: account.name,
        reason: 'its position for an earlier day is missing',
        cause,
      });
      continue;
    }
    const before = sweep.kind === 'cascade' ? { ...account } : null;
    const effectsBefore = effects.count;
    const failure = runner.draft.attempt(() => sweep.visit(runner, account));
    if (failure) {
      decided.blocks.push({ account: account.name, reason: failure.message, cause });
      continue;
    }
    decided.accounts.push(account);
    if (!before) continue;
    const changed =
      effects.count > effectsBefore || positionChanged(before, account) || before.rules !== account.rules;
    decided.versions.push(changed ? account.version : null);
  }
  return { ...decided, effects };
}

function touchesAnother(): never {
  throw new Error('a sweep touches only its own account');
}
