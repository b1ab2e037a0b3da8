import { Option, type Command } from 'commander';
import {
  bankCommand,
  byOption,
  firstWord,
  jsonOption,
  lazy,
  limitOption,
  wholeNumber,
  workersOption,
} from './options.js';

export function declareOperating(program: Command): void {
  program.commandsGroup('Operating:');
  program
    .command('doctor')
    .description('check that Node and Postgres are fit to keep a bank')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/doctor.js'), 'doctor'));
  declareQueue(firstWord(program, 'queue', "inspect the workers' jobs"));
  bankCommand(program, 'prune', "drop old daily positions by whole months, keeping each month's last day")
    .option('--before <date>', 'the months that end before this day')
    .addOption(
      new Option('--keep-months <count>', 'all but this month and so many before it')
        .argParser(wholeNumber(0, 1200))
        .conflicts('before'),
    )
    .option('--dry-run', 'only list the months')
    .action(lazy(() => import('../actions/prune.js'), 'prune'));
  bankCommand(program, 'restored', 'after a restore: take every bank, or one, past the ids that were lost')
    .option('--confirm', 'this database is now the bank, so let it send messages')
    .addOption(byOption())
    .action(lazy(() => import('../actions/restored.js'), 'restored'));
  const clock = firstWord(program, 'clock', 'pause, resume, step or pace a simulated clock');
  bankCommand(clock, 'step', 'run the next event, and pause')
    .addOption(workersOption().default(1))
    .action(lazy(() => import('../actions/clock.js'), 'step'));
}

function declareQueue(queue: Command): void {
  queue
    .command('list', { isDefault: true })
    .description("each queue's depth and age, with its active and failed jobs")
    .option('--bank <name>', "list only this bank's jobs")
    .addOption(
      new Option('--state <state>', 'list the jobs in this state').choices([
        'queued',
        'active',
        'failed',
        'completed',
      ]),
    )
    .addOption(limitOption().default(20))
    .option('--watch', 'show it again every second')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/queue.js'), 'list'));
}
