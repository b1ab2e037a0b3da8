#!/usr/bin/env node
/** The `daybook` command. Exit 0 is success, 1 a failed run or check, and 2 bad usage or input. */

import { CommanderError } from 'commander';
import { InvalidInput } from '../values/errors.js';
import { failureOf } from './failure.js';
import { programFor } from './program.js';

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  const program = await programFor(process.argv.slice(2));
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(failureOf(error));
    if (process.env.LOG_LEVEL === 'debug' && error instanceof Error) console.error(error.stack);
    process.exitCode = error instanceof InvalidInput ? 2 : 1;
  }
}
