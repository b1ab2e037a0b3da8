/** Finds the machine's own Postgres programs, and the user to run them as. */

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The first with `client_connection_check_interval`, which every session sets. */
const OLDEST_MAJOR = 14;

const SETUP_SCRIPT = fileURLToPath(new URL('../../../scripts/setup', import.meta.url));

/** How Postgres's programs are run. There is no `uid` when it is as the present user. */
export interface Owner {
  readonly uid?: number;
  readonly gid?: number;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Postgres refuses to run as root, so root hands it to an unprivileged user. */
export function serverOwner(): Owner {
  const { PATH, HOME, LD_LIBRARY_PATH } = process.env;
  // No PGDATA, PGPORT or broken locale reaches the server, nor any secret. Version managers' shims need HOME.
  const setting = { cwd: '/', env: { PATH, HOME, LD_LIBRARY_PATH, LC_ALL: 'C', TZ: 'UTC' } };
  if (process.getuid?.() !== 0) return setting;
  if (process.platform !== 'linux') throw new Error('Postgres will not run as root. Run as another user.');
  for (const name of ['postgres', 'nobody']) {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(outputOf('/usr/bin/id', [flag, name])));
    if (uid) return { ...setting, uid, gid };
  }
  throw new Error('Postgres will not run as root, and there is no user "postgres" or "nobody" to run it.');
}

/**
 * The first folder with an `initdb` and a `postgres` that the owner can run. Data can only be read by the
 * major version that wrote it, so give that when there is data.
 */
export function findBinaries(owner: Owner, major?: number): string {
  for (const folder of candidates()) {
    const found = majorIn(folder, owner);
    if (major ? found === major : found >= OLDEST_MAJOR) return folder;
  }
  const only = process.env.DAYBOOK_POSTGRES_BIN;
  if (only) {
    throw new Error(
      `DAYBOOK_POSTGRES_BIN is ${only}, where no Postgres ${major ?? `${OLDEST_MAJOR} or later`} can be run. Give an absolute path.`,
    );
  }
  const wanted = major
    ? `The private database was made by Postgres ${major}, which is not installed.`
    : `Daybook needs Postgres ${OLDEST_MAJOR} or later and found none (or set DATABASE_URL to use a server).`;
  throw new Error(`${wanted} To install it, run:\n  sh ${shellWord(SETUP_SCRIPT)} ${major ?? ''}`.trimEnd());
}

function* candidates(): Generator<string, void, undefined> {
  const { DAYBOOK_POSTGRES_BIN, PATH = '', CONDA_PREFIX, XDG_DATA_HOME } = process.env;
  if (DAYBOOK_POSTGRES_BIN) return yield DAYBOOK_POSTGRES_BIN;
  yield* PATH.split(delimiter).filter(isAbsolute);
  yield* outputOf('pg_config', ['--bindir']).split('\n').filter(Boolean);
  if (CONDA_PREFIX) yield join(CONDA_PREFIX, 'bin');
  // Where scripts/setup puts conda's build: for root, outside its home, which the server's user cannot enter.
  yield* versionsIn('/opt/daybook', 'postgres-');
  yield* versionsIn(join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'daybook'), 'postgres-');
  yield* versionsIn('/usr/lib/postgresql', '');
  yield* versionsIn('/usr', 'pgsql-');
  for (const homebrew of ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew']) {
    yield* versionsIn(join(homebrew, 'opt'), 'postgresql');
  }
}

/** The `bin` of each installation in a folder, newest first. */
function versionsIn(parent: string, prefix: string): string[] {
  try {
    return readdirSync(parent)
      .filter((name) => name.startsWith(prefix))
      .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin'));
  } catch {
    return [];
  }
}

/** Zero where there is no server that runs. */
function majorIn(folder: string, owner: Owner): number {
  if (!existsSync(join(folder, 'initdb'))) return 0;
  const version = outputOf(join(folder, 'postgres'), ['--version'], owner);
  return Number(/\(PostgreSQL\) (\d+)/.exec(version)?.[1] ?? 0);
}

function outputOf(program: string, args: string[], owner?: Owner): string {
  const { status, stdout } = spawnSync(program, args, { ...owner, encoding: 'utf8' });
  return status === 0 ? stdout : '';
}

function shellWord(text: string): string {
  return /^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
