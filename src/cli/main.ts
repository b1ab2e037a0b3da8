#!/usr/bin/env node
/** The `daybook` command. Exit 0 is success, 1 a failed run or check, and 2 bad usage or input. */

import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InvalidInput } from '../values/errors.js';
import { declareAccess } from './declare/access.js';
import { declareBanking } from './declare/banking.js';
import { declareBooks } from './declare/books.js';
import { declareFleet } from './declare/fleet.js';
import { declareForking } from './declare/forking.js';
import { declareGates } from './declare/gates.js';
import { declareOperating } from './declare/operating.js';
import { declareRunning } from './declare/running.js';
import { declareScheduling } from './declare/scheduling.js';
import { declareWorkflows } from './declare/workflows.js';
import { failureOf } from './failure.js';

const { version, description } = createRequire(import.meta.url)('../../../package.json') as {
  version: string;
  description: string;
};

const program = new Command('daybook')
  .description(description)
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

declareRunning(program);
declareBooks(program);
declareForking(program);
declareScheduling(program);
declareBanking(program);
declareGates(program);
declareWorkflows(program);
declareFleet(program);
declareOperating(program);
declareAccess(program);

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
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
