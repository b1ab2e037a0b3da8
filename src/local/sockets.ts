/** Unix sockets in a folder whose path may be longer than a socket's address can be. */

import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';

/** An address holds 107 bytes on Linux and 103 on macOS; the rest is for names inside the folder. */
const MAX_FOLDER_BYTES = 70;

export interface ShortPath {
  readonly path: string;
  remove(): void;
}

/** The folder itself or, when its path is too long, a link to it that only this user can follow or change. */
export function shortPathTo(folder: string): ShortPath {
  // libpq reads a comma as the end of a host.
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES && !folder.includes(',')) {
    return { path: folder, remove: () => undefined };
  }
  // Not TMPDIR, which may itself be too long.
  const parent = mkdtempSync('/tmp/daybook-');
  const path = join(parent, 'postgres');
  symlinkSync(folder, path);
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(parent, { recursive: true, force: true });
  };
  process.on('exit', remove);
  return { path, remove };
}

/** A connection, or nothing when no process listens there. */
export async function tryConnect(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK')) return undefined;
    throw error;
  }
  // A reset ends in `close`, which is all that callers need to hear.
  return socket.on('error', () => undefined);
}

export async function isListening(path: string): Promise<boolean> {
  return (await tryConnect(path))?.destroy() !== undefined;
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
