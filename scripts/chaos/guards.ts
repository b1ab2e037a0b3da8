/**
 * `npm run chaos:guards [-- NAME…]` shows that the chaos run can fail. It removes each guard in turn from a scratch
 * copy of the build, and runs seeds there until the check that should notice does.
 */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

const MOST_SEEDS = 10;

/** Long enough for one round of every kind. */
const EVERY_FAULT = ['--minutes', '0.05'];

type Edit = readonly [file: string, from: string | RegExp, to: string];

interface Guard {
  readonly edits: readonly Edit[];
  /** The line of a failure that shows the harm. */
  readonly harm: RegExp;
}

const stopping = new AbortController();
process.once('SIGINT', () => stopping.abort()).once('SIGTERM', () => stopping.abort());

const ROUTINES = 'migrations/bank/003_routines.sql';
const CONSEQUENCE = 'dist/src/gates/consequence.js';

/** Otherwise a simulation's pass would meet the position key as an error. */
const NEVER_ALONE: Edit = [ROUTINES, 'select alone and', 'select false and'];

const GUARDS: Record<string, Guard> = {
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
    harm: /^(model|verify): /,
  },
  // A second line of defence: no repeat reaches it until the procedure stops asking whether the position was new.
  posting_key: {
    edits: [
      ['migrations/bank/002_books.sql', /,\s+constraint postings_effect unique \(.*\)/, ''],
      NEVER_ALONE,
      [ROUTINES, 'if found and line.amount', 'if line.amount'],
    ],
    harm: /^model: .* is posted [2-9] times/,
  },
  // Likewise: no repeat reaches it until the bank forgets which keys have paid.
  source_key: {
    edits: [
      ['migrations/bank/001_record.sql', 'create unique index events_source', 'create index events_source'],
      ['dist/src/postgres/keys/keys.js', "and kind = 'payment' offset 0", 'and false'],
    ],
    harm: /^exactly once: .* took effect [2-9] times/,
  },
  bank_lock: {
    // The version is a second line of defence.
    edits: [
      ['dist/src/postgres/clock/version.js', 'pg_advisory_xact_lock(', 'pg_advisory_xact_lock_shared('],
      ['migrations/bank/011_version_breaking.sql', 'and version = decided_on and is_as_presumed', ''],
    ],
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
    harm: /^clock: /,
  },
  gate_lock: {
    edits: [
      [CONSEQUENCE, 'pg_try_advisory_xact_lock(', 'pg_try_advisory_xact_lock_shared('],
      [CONSEQUENCE, 'pg_try_advisory_lock(', 'pg_try_advisory_lock_shared('],
    ],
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
    harm: /^once: .* arrived [2-9] times/,
  },
};

function copyWithout({ edits }: Guard, folder: string): void {
  for (const name of ['dist', 'migrations', 'templates', 'package.json'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const [file, from, to] of edits) {
    const before = readFileSync(join(folder, file), 'utf8');
    const after = before.replace(from, to);
    if (after === before) throw new Error(`${file} no longer has ${from}`);
    writeFileSync(join(folder, file), after);
  }
}

async function isCaught(name: string, guard: Guard): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-guard-'));
  try {
    copyWithout(guard, folder);
    for (let seed = 1; seed <= MOST_SEEDS; seed += 1) {
      const words = [join(folder, 'dist/scripts/chaos/main.js'), '--seed', String(seed), ...EVERY_FAULT];
      // The failure's log goes with the copy.
      const env = { ...process.env, TMPDIR: folder };
      const run = spawn(process.execPath, words, {
        env,
        signal: stopping.signal,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const [output] = await Promise.all([text(run.stdout), once(run, 'exit')]);
      const lines = output.split('\n').map((line) => line.trim());
      const harm = lines.find((line) => guard.harm.test(line));
      console.log(
        `${name}, seed ${seed}: ${harm ? `caught by ${harm}` : `not caught. ${lines[1] || 'It passed.'}`}`,
      );
      if (harm) return true;
    }
    return false;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const names = process.argv.slice(2);
if (!names.every((name) => Object.hasOwn(GUARDS, name))) {
  console.error(`The guards are: ${Object.keys(GUARDS).join(', ')}`);
  process.exit(2);
}
for (const [name, guard] of Object.entries(GUARDS)) {
  if ((names.length === 0 || names.includes(name)) && !(await isCaught(name, guard))) process.exitCode = 1;
}
