import type { Command } from 'commander';
import { jsonOption, lazy, workersOption } from './options.js';

export function declareFleet(program: Command): void {
  program.commandsGroup('Processes:');
  program
    .command('serve')
    .description('run the HTTP API, the console, a coordinator and workers on this machine')
    .addOption(workersOption())
    .action(lazy(() => import('../actions/serve.js'), 'serve'));
  program
    .command('web')
    .description('serve the HTTP API and the console at HOST and PORT, by default 127.0.0.1:3000')
    .action(async () => {
      await import('../../../workers/web.js');
    });
  program
    .command('worker')
    .description('take jobs for every bank in the database')
    .action(async () => {
      await import('../../../workers/worker.js');
    });
  program
    .command('coordinator')
    .description("move every bank's clock, and send again any work that stalls")
    .action(async () => {
      await import('../../../workers/coordinator.js');
    });
  program
    .command('migrate')
    .description("bring the job queue, the registry and every bank up to this build's schema")
    .option('--check', 'change nothing, and exit 1 if a migration is due')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/migrate.js'), 'migrate'));
}
