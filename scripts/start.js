/** `npm start`: runs the example bank, then shows that its books verify, what it earned, and what it would earn under other rates. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { databaseAddress } from '#src/local/address.js';

const BANK = ['--bank', 'building-society'];
const COMMANDS = [
  ['run', 'examples/building-society.yaml', '--replace'],
  ['verify'],
  ['report', 'income', '--period', 'year'],
  ['what-if', 'examples/what-if.yaml'],
];

/** Held throughout, so that the commands share one start of the private database. */
const address = await databaseAddress().catch((error) => {
  console.error(error.message);
  process.exit(1);
});

let child;
let interruption;
// The terminal sends Ctrl-C to the command too, which needs the database until it has finished its work.
process.on('SIGINT', (signal) => (interruption = signal));
process.on('SIGTERM', (signal) => child?.kill((interruption = signal)));

for (const command of COMMANDS) {
  const args = [...command, ...BANK];
  console.log(`\n$ daybook ${args.join(' ')}`);
  child = spawn(process.execPath, ['dist/src/cli/main.js', ...args], {
    env: { ...process.env, DATABASE_URL: address.url },
    stdio: 'inherit',
  });
  const [status, signal] = await once(child, 'exit');
  process.exitCode = (interruption ?? signal) ? 128 + constants.signals[interruption ?? signal] : status;
  if (process.exitCode !== 0) break;
}
await address.release();

if (process.exitCode === 0) {
  console.log(
    '\nTo see this bank in the console, run this and open the link that it prints:\n\n  npx daybook serve',
  );
}
