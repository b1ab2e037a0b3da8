import { Option, type Command } from 'commander';
import { jsonOption, lazy, repeated, workersOption } from './options.js';

export function declareRunning(program: Command): void {
  program.commandsGroup('Running a scenario:');
  program
    .command('run')
    .description("create a scenario's bank and run it to its end; run again, it resumes")
    .argument('<scenario>', 'a YAML or JSON file')
    .addOption(new Option('--bank <name>', "the bank's name, in place of the scenario's"))
    .option('--until <date>', 'stop here, before the end')
    .addOption(workersOption())
    .option('--replace', 'start again in place of the simulated bank of that name')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/run.js'), 'run'));
  program
    .command('check')
    .description("list a scenario's errors, or its totals; needs no database")
    .argument('<scenario>', 'a YAML or JSON file')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/check.js'), 'check'));
  program
    .command('import')
    .description('print a scenario for an extract or a statement, marking what is left to settle')
    .argument('<file>', 'a CSV file or an .xlsx workbook')
    .option('--sheet <name>', 'which sheet, where several could be read; may be repeated', repeated)
    .option('--encoding <name>', "a CSV file's, if it is not UTF-8")
    .option(
      '--column <field=header>',
      'the column that gives a field, such as product="Loan Type"; may be repeated',
      repeated,
    )
    .addOption(
      new Option('--as <kind>', 'what the file is, where its header misleads').choices([
        'accounts',
        'statement',
      ]),
    )
    .action(lazy(() => import('../actions/import.js'), 'importFile'));
}
