/**
 * The keeper's post: a folder that holds the socket of the one keeper on duty. It is a lock that a dead
 * process cannot keep. A folder can be renamed only onto an empty one, so one claim wins; and no socket's
 * name is used twice, so clearing a dead one can never clear a live one.
 */

import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { basename, join } from 'node:path';
import { hasCode, tryConnect } from './sockets.js';

const POST = 'keeper';

/** Connects to the keeper on duty, if there is one, and clears the post of a dead one. */
export async function callKeeper(folder: string): Promise<Socket | undefined> {
  const post = join(folder, POST);
  mkdirSync(post, { recursive: true });
  for (const name of readdirSync(post)) {
    const socket = await tryConnect(join(post, name));
    if (socket) return socket;
    rmSync(join(post, name), { force: true });
  }
  return undefined;
}

/** Listens at the post and returns the way to leave it; or returns nothing, if another keeper has it. */
export async function takePost(folder: string, listener: Server): Promise<(() => void) | undefined> {
  const claim = mkdtempSync(join(folder, `${process.pid}-`));
  const name = basename(claim);
  await once(listener.listen(join(claim, name)), 'listening');
  try {
    renameSync(claim, join(folder, POST));
    return () => rmSync(join(folder, POST, name), { force: true });
  } catch (error) {
    rmSync(claim, { recursive: true });
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST')) return undefined;
    throw error;
  }
}
