import type { Command } from 'commander';

export function declareFleet(program: Command): void {
  program.commandsGroup('Processes:');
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
}
