import { Argument, type Command } from 'commander';
import { bankCommand, lazy } from './options.js';

export function declareBooks(program: Command): void {
  program.commandsGroup('Reading the books:');
  bankCommand(program, 'status', 'where a bank stands, what it owes and what it waits on')
    .option('--check', 'exit 1 if there is a warning')
    .action(lazy(() => import('../actions/status.js'), 'status'));
  bankCommand(program, 'verify', 'audit the books from the stored facts, and print their digest')
    .option('--recompute', 'also work out all interest again')
    .action(lazy(() => import('../actions/verify.js'), 'verify'));
  bankCommand(program, 'export', 'write a whole table as CSV')
    .addArgument(
      new Argument('<table>', 'what to write').choices(['postings', 'balances', 'events', 'refusals']),
    )
    .action(lazy(() => import('../actions/export.js'), 'exportTable'));
}
