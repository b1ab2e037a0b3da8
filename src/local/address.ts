import { resolve } from 'node:path';

export interface DatabaseAddress {
  /** Child processes may be given it as `DATABASE_URL`. It holds until the release. */
  readonly url: string;
  /** Says that this process is done with the database. Exiting, in any way, says the same. */
  release(): Promise<void>;
}

/** `DATABASE_URL`, or else the private cluster under `DAYBOOK_HOME`, which is started if need be. */
export async function databaseAddress(): Promise<DatabaseAddress> {
  const { DATABASE_URL, DAYBOOK_HOME } = process.env;
  if (DATABASE_URL) return { url: DATABASE_URL, release: () => Promise.resolve() };
  const { joinCluster } = await import('./membership.js');
  return joinCluster(resolve(DAYBOOK_HOME || '.daybook', 'postgres'));
}
