/** Each guard, the edits to a build that remove it, and what should then go wrong. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Kind } from './faults/faults.js';

type Edit = readonly [file: string, from: string | RegExp, to: string];

export interface Guard {
  readonly edits: readonly Edit[];
  /** The faults that reach it soonest. By default, all. */
  readonly faults?: readonly Kind[];
  /** The line of a failure that shows the harm. */
  readonly harm: RegExp;
}

const ROUTINES = 'migrations/bank/003_routines.sql';
const CONSEQUENCE = 'dist/src/gates/consequence.js';

/** Otherwise a simulation's pass would meet the position key as an error. */
const NEVER_ALONE: Edit = [ROUTINES, 'select alone and', 'select false and'];

const REPEATS = ['late_write', 'duplicate_job'] as const;

export const GUARDS: Record<string, Guard> = {
  // The key itself must stay for payments to find their rows by, so a second position replaces the first.
  position_key: {
    edits: [
      NEVER_ALONE,
      [
        ROUTINES,
        'on conflict do nothing;',
        `on conflict (day, account_id) do update
        set balance = excluded.balance, arrears = excluded.arrears, accrued = excluded.accrued, state = excluded.state;`,
      ],
    ],
    faults: REPEATS,
    harm: /^(model|verify): /,
  },
  // A second line of defence: no repeat reaches it until the procedure stops asking whether the position was new.
  posting_key: {
    edits: [
      ['migrations/bank/002_books.sql', /,\s+constraint postings_effect unique \(.*\)/, ''],
      NEVER_ALONE,
      [ROUTINES, 'if found and line.amount', 'if line.amount'],
    ],
    faults: REPEATS,
    harm: /^model: .* is posted [2-9] times/,
  },
  // Likewise: no repeat reaches it until the bank forgets which keys have paid.
  source_key: {
    edits: [
      ['migrations/bank/001_record.sql', 'create unique index events_source', 'create index events_source'],
      ['dist/src/postgres/keys/keys.js', "and kind in ('payment', 'hold') offset 0", 'and false'],
    ],
    faults: ['lose_commit_reply'],
    harm: /^exactly once: .* took effect [2-9] times/,
  },
  bank_lock: {
    // The version is a second line of defence.
    edits: [
      ['dist/src/postgres/clock/version.js', 'pg_advisory_xact_lock(', 'pg_advisory_xact_lock_shared('],
      ['migrations/bank/006_commands_breaking.sql', 'and version = decided_on and is_as_presumed', ''],
    ],
    faults: ['rush', 'freeze'],
    harm: /^(model|verify): /,
  },
  synchronous_tick: {
    edits: [
      [
        'dist/src/postgres/timeline/tick.js',
        'await lockBank(transaction, bank);',
        "$& await transaction.query((await import('slonik')).sql.unsafe`set local synchronous_commit = off`);",
      ],
    ],
    faults: ['crash'],
    harm: /^clock: /,
  },
  gate_lock: {
    edits: [
      [CONSEQUENCE, 'pg_try_advisory_xact_lock(', 'pg_try_advisory_xact_lock_shared('],
      [CONSEQUENCE, 'pg_try_advisory_lock(', 'pg_try_advisory_lock_shared('],
    ],
    faults: ['freeze'],
    harm: /^(once|consequences): /,
  },
  // The gate and its message are marked only when the call has ended.
  begun_mark: {
    edits: [
      [CONSEQUENCE, 'set applied_at = now(), begun_at = now()', 'set attempt = attempt'],
      [CONSEQUENCE, 'ending, gate.attempt)', 'ending)'],
      ['dist/src/gates/release.js', "set state = 'sending', due_at", 'set due_at'],
      ['dist/src/gates/release.js', "and state = 'sending'`", '`'],
    ],
    faults: ['kill_caller'],
    harm: /^once: .* arrived [2-9] times/,
  },
  version: {
    edits: [['migrations/bank/006_commands_breaking.sql', 'and version = decided_on ', '']],
    faults: ['rush'],
    harm: /^(model|verify): /,
  },
  held_funds: {
    edits: [['dist/src/core/runner/funds.js', 'account, account.held, context', 'account, 0n, context']],
    faults: ['delay_job'],
    harm: /^model: /,
  },
  feed_horizon: {
    edits: [['dist/src/postgres/ledger/horizon.js', 'advanceHorizon(bank, cursor + span)', '2 ** 52']],
    faults: ['crash_in_replay', 'failover', 'freeze'],
    harm: /^(feed|changes): /,
  },
  projection_resend: {
    edits: [
      [
        'dist/src/analysis/projection/runs.js',
        'or r.touched_at < now()',
        'or false and r.touched_at < now()',
      ],
    ],
    faults: ['kill_projector'],
    harm: /^projection: /,
  },
  silence_watch: {
    edits: [['dist/src/postgres/driver/silence.js', 'watch.add(watched);', '']],
    faults: ['silence'],
    harm: /^processes: .* silent connection/,
  },
  earlier_clock: {
    edits: [['dist/src/postgres/driver/wall.js', 'Math.min(...', 'Math.max(...']],
    faults: ['wrong_clock'],
    harm: /^clock: it ran ahead/,
  },
  replica_wait: {
    edits: [['dist/src/postgres/driver/settings.js', "else 'on' end", "else 'local' end"]],
    faults: ['failover'],
    harm: /^exactly once: .* took effect 0 times/,
  },
};

/** The files that change when it is removed from the build at `root`. Throws if the code has moved on. */
export function filesWithout({ edits }: Guard, root: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const [file, from, to] of edits) {
    const before = files.get(file) ?? readFileSync(join(root, file), 'utf8');
    const after = before.replace(from, to);
    if (after === before) throw new Error(`${file} no longer has ${from}`);
    files.set(file, after);
  }
  return files;
}
