import { Option, type Command } from 'commander';
import { jsonOption, lazy, workersOption } from './options.js';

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
}
