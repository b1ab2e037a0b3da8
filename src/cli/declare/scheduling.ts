import type { Command } from 'commander';
import { comparing } from './forking.js';
import { jsonOption, lazy, serialId, wholeNumber, workersOption } from './options.js';

const actions = (): Promise<typeof import('../actions/schedule.js')> => import('../actions/schedule.js');

export function declareScheduling(program: Command): void {
  const schedule = program
    .command('schedule')
    .description("run a scenario, or a bank's variants or risk pack, on a cron");
  const command = (usage: string, description: string): Command =>
    schedule.command(usage).description(description).addOption(jsonOption());
  command(
    'add <name> <file>',
    'store a scenario, a file of variants or a risk file, with the files that it names',
  )
    .requiredOption('--cron <cron>', 'five fields, such as "30 2 * * MON-FRI"')
    .option('--time-zone <zone>', "by default, the bank's or the scenario's")
    .option('--keep <count>', 'how many runs to keep, with their results; by default 7', wholeNumber(1, 100))
    .option('--bank <name>', 'the bank that the variants or the pack are of')
    .action(lazy(actions, 'add'));
  command('list', 'every schedule, with its runs').action(lazy(actions, 'list'));
  comparing(command('run <name>', 'run it now, or resume its run, and print the comparison'))
    .addOption(workersOption())
    .action(lazy(actions, 'run'));
  comparing(command('show <name>', "a run's stored comparison"))
    .option('--run <number>', 'by default, the last that succeeded', serialId)
    .action(lazy(actions, 'showRun'));
  command('pause <name>', 'stop its firings').action(lazy(actions, 'pause'));
  command('resume <name>', 'fire again, from now on').action(lazy(actions, 'resume'));
  command('remove <name>', 'delete it, its runs and the banks that it made').action(lazy(actions, 'remove'));
}
