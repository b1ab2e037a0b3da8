import type { Command } from 'commander';
import { bankCommand, lazy, workersOption } from './options.js';

export function declareOperating(program: Command): void {
  program.commandsGroup('Operating:');
  declareClock(program.command('clock').description('pause, resume, step or pace a simulated clock'));
}

function declareClock(clock: Command): void {
  const actions = (): Promise<typeof import('../actions/clock.js')> => import('../actions/clock.js');
  bankCommand(clock, 'pause', 'hold the clock at its instant').action(lazy(actions, 'pause'));
  bankCommand(clock, 'resume', 'let it go on to its target').action(lazy(actions, 'resume'));
  bankCommand(clock, 'step', 'run the next event, and pause')
    .addOption(workersOption().default(1))
    .action(lazy(actions, 'step'));
  bankCommand(clock, 'pace', 'give each simulated day at least this long on the wall')
    .argument('<seconds>', 'or off, for as fast as the fleet can go')
    .action(lazy(actions, 'pace'));
}
