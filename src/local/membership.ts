/** A process's use of a private cluster, which runs for as long as it has a user. */

import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DatabaseAddress } from './address.js';
import type { Greeting } from './keeper.js';
import { callKeeper } from './post.js';
import { socketUrl, type ServerOptions } from './server.js';
import { shortPathTo } from './sockets.js';

const KEEPER = fileURLToPath(new URL('keeper.js', import.meta.url));

/** An attempt fails only when a keeper retires or dies just as it is called. */
const MAX_ATTEMPTS = 20;

export type ClusterOptions = Pick<ServerOptions, 'disposable'>;

/** Makes and starts the cluster in a folder, as far as is needed, and counts this process as a user. */
export async function joinCluster(folder: string, options: ClusterOptions = {}): Promise<DatabaseAddress> {
  makePrivate(folder);
  const short = shortPathTo(folder);
  let isReleased = false;
  const hold = async (): Promise<Socket> => {
    const keeper = await reachKeeper(short.path, options);
    // A killed keeper leaves the server running, and its successor must know who still uses it.
    return keeper.unref().on('close', () => {
      if (!isReleased) held = hold().catch(() => undefined);
    });
  };
  let held: Promise<Socket | undefined> = hold();
  await held;
  return {
    url: socketUrl(short.path),
    async release() {
      isReleased = true;
      const keeper = await held;
      if (keeper && !keeper.closed) await new Promise((resolve) => keeper.ref().end().on('close', resolve));
      short.remove();
    },
  };
}

/** The folder's permissions are all that guards the server, which trusts whoever reaches its socket. */
function makePrivate(folder: string): void {
  if (!process.getuid) throw new Error('The private database needs Linux or macOS. Set DATABASE_URL.');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (statSync(folder).uid !== process.getuid()) {
    throw new Error(
      `${folder} belongs to another user. Run as that user, or set DAYBOOK_HOME to your own folder.`,
    );
  }
  chmodSync(folder, 0o700);
  writeFileSync(join(folder, '.gitignore'), '*\n');
}

async function reachKeeper(folder: string, options: ClusterOptions): Promise<Socket> {
  let summoned: ChildProcessWithoutNullStreams | undefined;
  try {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const keeper = await callKeeper(folder);
      if (!keeper) {
        dismiss(summoned);
        summoned = await summonKeeper(folder, options);
        continue;
      }
      const greeting = await greetingOf(keeper);
      if (!greeting) continue;
      if (greeting.failure === undefined) return keeper;
      keeper.destroy();
      throw new Error(greeting.failure);
    }
    throw new Error('The private database keeps stopping as it starts.');
  } finally {
    dismiss(summoned);
  }
}

/** Returns when the new keeper is on duty, or has found that another is. */
function summonKeeper(folder: string, options: ClusterOptions): Promise<ChildProcessWithoutNullStreams> {
  // In a session of its own, so that Ctrl-C does not take the server from a command that is finishing its work.
  const child = spawn(process.execPath, [KEEPER, JSON.stringify(options)], {
    cwd: folder,
    detached: true,
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => (complaint += text.toString()));
  return new Promise((resolve, reject) => {
    child.stdout.once('data', () => resolve(child));
    child.on('error', reject).on('close', (status) => {
      if (status) reject(new Error(`The private database could not start:\n${complaint}`));
      else resolve(child);
    });
  });
}

function dismiss(child: ChildProcessWithoutNullStreams | undefined): void {
  for (const stream of child?.stdio ?? []) stream?.destroy();
  child?.unref();
}

/** Nothing, if the keeper goes away first. */
function greetingOf(keeper: Socket): Promise<Greeting | undefined> {
  let line = '';
  return new Promise((resolve) => {
    keeper.setEncoding('utf8').on('data', (text: string) => {
      line += text;
      if (line.endsWith('\n')) resolve(JSON.parse(line) as Greeting);
    });
    keeper.on('close', () => resolve(undefined));
  });
}
