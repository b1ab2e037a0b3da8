/**
 * The process that runs the private cluster for as long as anyone uses it. Each user holds a connection to
 * it, which the kernel closes however that user ends.
 */

import { createServer, type Socket } from 'node:net';
import { takePost } from './post.js';
import { Server, type ServerOptions } from './server.js';

/** The one line that a user is sent: with no failure, the server is ready. */
export interface Greeting {
  readonly failure?: string;
}

/** How often a server that has died under its users is started again. */
const WATCH_MS = 1000;

// The folder is the working directory, which keeps socket paths short and follows the folder if it is moved.
const server = new Server('.', JSON.parse(process.argv[2] ?? '{}') as ServerOptions);
const users = new Set<Socket>();
let turn: Promise<unknown> = Promise.resolve();
let isAwaitingFirstUser = true;

/** Starts and stops happen one at a time, in the order asked. */
function inTurn(step: () => Promise<unknown>): void {
  turn = turn.then(step);
}

async function ensureStarted(): Promise<Greeting> {
  try {
    await server.start();
    return {};
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}

async function retireIfIdle(): Promise<void> {
  const isIdle = (): boolean => users.size === 0 && !isAwaitingFirstUser;
  if (isIdle()) await server.stop();
  if (!isIdle()) return;
  leavePost?.();
  process.exit();
}

function admit(user: Socket): void {
  users.add(user);
  isAwaitingFirstUser = false;
  inTurn(async () => user.write(`${JSON.stringify(await ensureStarted())}\n`));
  const dismiss = (): void => {
    if (!users.delete(user)) return;
    // The last user is kept waiting until the server has stopped.
    inTurn(() => retireIfIdle().then(() => user.destroy()));
  };
  user.on('end', dismiss).on('error', dismiss).resume();
}

const leavePost = await takePost('.', createServer({ allowHalfOpen: true }, admit));
if (!leavePost) process.exit();

// Whoever started this process may die before calling, which closes its input.
process.stdin.resume().on('close', () => {
  isAwaitingFirstUser = false;
  inTurn(retireIfIdle);
});
process.stdout.on('error', () => undefined).write('on duty\n');
setInterval(() => inTurn(async () => users.size > 0 && ensureStarted()), WATCH_MS);
