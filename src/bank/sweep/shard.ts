/** Runs a sweep for some accounts: read them, ask their rules, and commit each with its fact first. */

import { sql } from 'slonik';
import { arrayOf, arraysOf, asDate, asTimestamp, commas, type Columns } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import { recordBlocks, type Block } from '../accounts/blocks.js';
import { readAccounts, type AccountRange, type Selection, type StoredAccount } from '../accounts/read.js';
import { POSITION_COLUMNS, positionChanged } from '../accounts/write.js';
import { table } from '../bank.js';
import { PARKED_COLUMNS, parkedRows } from '../events/continuations.js';
import { findRepeats, isRepeatedStep } from '../events/repeats.js';
import { POSTING_COLUMNS } from '../ledger/postings.js';
import type { Effects } from '../runner/effects.js';
import { Runner } from '../runner/runner.js';
import type { Sweep } from './sweep.js';

export interface Decided {
  readonly accounts: readonly StoredAccount[];
  /** For a cascade: the version of each position to replace, or null where it has not changed. */
  readonly versions: readonly (number | null)[];
  readonly effects: Effects;
  readonly blocks: readonly Block[];
}

/** One transaction for each account in the range. Whoever else writes an account's fact first, wins. */
export async function runShard(sweep: Sweep, range: AccountRange): Promise<void> {
  const { bank } = sweep;
  const session = await bank.database.replayable();
  for (;;) {
    const decided = await decide(session, sweep, range);
    await recordBlocks(bank.database.pool, bank, decided.blocks);
    if (decided.accounts.length === 0) return;
    try {
      await commitAccounts(session, sweep, decided, true);
      // A cascade goes round again for any account that a payment changed under it.
      if (sweep.kind === 'pass') return;
    } catch (error) {
      const blocks = isRepeatedStep(error) ? await blocksForRepeats(session, sweep, decided) : [];
      if (blocks.length === 0) throw error;
      await recordBlocks(bank.database.pool, bank, blocks);
    }
  }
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

/** One round trip. Without `commitEach`, the writes join the session's transaction. */
export async function commitAccounts(
  session: Session,
  { bank, kind, occasion }: Sweep,
  { accounts, versions, effects }: Decided,
  commitEach: boolean,
): Promise<void> {
  const places = new Map(effects.count > 0 ? accounts.map(({ name }, index) => [name, index + 1]) : []);
  const placed = <Row>(nameOf: (row: Row) => string, columns: Columns<Row>): Columns<Row> => ({
    place: ['int4', (row) => places.get(nameOf(row)) ?? null],
    ...columns,
  });
  const arrays = [
    ...arraysOf(accounts, POSITION_COLUMNS),
    arrayOf('int4', versions),
    arrayOf('text', kind === 'cascade' ? accounts.map(({ rules }) => rules) : []),
    ...arraysOf(
      effects.postings,
      placed(({ account }) => account.name, POSTING_COLUMNS),
    ),
    ...arraysOf(
      effects.cancellations,
      placed(({ account }) => account, {
        account: ['text', ({ account }) => account],
        step: ['text', ({ step }) => step],
      }),
    ),
    ...arraysOf(
      parkedRows(effects),
      placed(({ account }) => account, PARKED_COLUMNS),
    ),
  ];
  const { cause, event, at, today, ordinal } = occasion;
  await session.query(sql.unsafe`
    call ${table(bank, 'commit_accounts')}(${commitEach}, ${cause}, ${event}, ${asTimestamp(at)}, ${asDate(today)},
      ${kind === 'cascade' ? ordinal : null}, ${commas(arrays)})`);
}
