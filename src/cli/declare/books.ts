import { Argument, Option, type Command } from 'commander';
import { bankCommand, firstWord, lazy, limitOption } from './options.js';

export function declareBooks(program: Command): void {
  program.commandsGroup('Reading the books:');
  bankCommand(program, 'status', 'where a bank stands, what it owes and what it waits on')
    .option('--check', 'exit 1 if there is a warning')
    .action(lazy(() => import('../actions/status.js'), 'status'));
  bankCommand(program, 'verify', 'audit the books from the stored facts, and print their digest')
    .option('--recompute', 'also work out all interest again')
    .action(lazy(() => import('../actions/verify.js'), 'verify'));
  bankCommand(program, 'export', 'write a whole table, as CSV by default')
    .addArgument(
      new Argument('<table>', 'what to write').choices([
        'postings',
        'balances',
        'events',
        'payments',
        'refusals',
        'holds',
        'journal',
      ]),
    )
    .addOption(outputOption())
    .action(lazy(() => import('../actions/export.js'), 'exportTable'));
  bankCommand(program, 'why', "an account's postings, each with its arithmetic and its chain of causes")
    .argument('<account>')
    .option('--posting <id>', 'this posting alone, by its number or its id in an export')
    .option('--from <date>', 'with this value date or later')
    .option('--to <date>', 'with this value date or earlier')
    .addOption(new Option('--what-if <name>', 'in a what-if, in place of a bank').conflicts('bank'))
    .option('--variant <name>', 'which variant of the what-if')
    .addOption(limitOption())
    .action(lazy(() => import('../actions/why.js'), 'why'));
  firstWord(program, 'events', 'list events, and show one with all that it caused');
  declareLedger(program);
  declareReports(firstWord(program, 'report', "income, arrears, customers' interest, and the trial balance"));
}

function outputOption(): Option {
  const description = 'write a .xlsx, .csv or .json file, in place of printing';
  return new Option('--output <file>', description).conflicts(['json', 'format']);
}

function formatted(parent: Command, name: string, description: string): Command {
  return bankCommand(parent, name, description)
    .addOption(
      new Option('--format <format>', 'how to print it')
        .choices(['table', 'csv', 'json'])
        .default('table')
        .conflicts('json'),
    )
    .addOption(outputOption());
}

function declareLedger(program: Command): void {
  const ledger = firstWord(program, 'ledger', "a ledger account's statement");
  bankCommand(ledger, 'export', "write a ledger account's whole statement, as CSV by default")
    .argument('<ledger-account>', 'such as cash')
    .option('--from <date>', 'the first day')
    .option('--to <date>', 'the last day')
    .addOption(outputOption())
    .action(lazy(() => import('../actions/ledger.js'), 'exportLedger'));
  formatted(program, 'reconcile', 'match an outside statement to the payments, and exit 1 on a break')
    .argument('<file>', 'the statement, as a CSV file or a workbook')
    .requiredOption('--ledger-account <name>', 'the ledger account that it is a statement of')
    .option('--from <date>', "the first day; by default, the statement's")
    .option('--to <date>', "the last day; by default, the statement's")
    .option('--with <option...>', "how to read the file, as in a scenario: 'date_format: DD/MM/YYYY'")
    .action(lazy(() => import('../actions/ledger.js'), 'reconcile'));
}

function declareReports(report: Command): void {
  formatted(report, 'income', 'net interest income as accrued, by month and product')
    .option('--from <date>', 'the first day to count')
    .option('--to <date>', 'the last day to count')
    .addOption(
      new Option('--period <length>', 'what to sum by')
        .choices(['month', 'quarter', 'year'])
        .default('month'),
    )
    .action(lazy(() => import('../actions/report.js'), 'income'));
  formatted(report, 'interest', "each customer's interest in a tax year")
    .requiredOption('--tax-year <year>', 'the year in which it starts')
    .option('--starts <MM-DD>', 'its first day; by default 04-06 for GBP, and otherwise 01-01')
    .option('--customer <id>', 'this customer alone')
    .action(lazy(() => import('../actions/interest.js'), 'interest'));
  formatted(report, 'trial-balance', 'the ledger at the close of a day')
    .option('--day <date>', 'by default, the last day closed')
    .action(lazy(() => import('../actions/report.js'), 'trialBalance'));
}
