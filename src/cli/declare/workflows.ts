import type { Command } from 'commander';
import { bankCommand, lazy, limitOption, sendingCommand, serialId } from './options.js';

export function declareWorkflows(program: Command): void {
  const actions = (): Promise<typeof import('../actions/workflow.js')> => import('../actions/workflow.js');
  const workflow = program
    .command('workflow')
    .description('start, list, show and cancel instances of workflows');
  sendingCommand(workflow, 'start', 'start an instance')
    .argument('<workflow>', 'kyc, lending, dormancy, promotion, or one from a plugin')
    .argument('<account>', 'the account that it is about')
    .argument('[input...]', 'its input, as key=value')
    .action(lazy(actions, 'start'));
  bankCommand(workflow, 'list', 'list instances, the newest first')
    .option('--workflow <name>', 'of this workflow')
    .option('--account <account>', 'about this account')
    .option('--running', 'that have not ended')
    .addOption(limitOption())
    .option('--after <id>', 'go on from this instance', serialId)
    .action(lazy(actions, 'list'));
  bankCommand(workflow, 'show', 'show an instance and its steps')
    .argument('<id>', 'the instance', serialId)
    .action(lazy(actions, 'showOne'));
  sendingCommand(workflow, 'cancel', 'end an instance, and withdraw its questions')
    .argument('<id>', 'the instance', serialId)
    .option('--reason <text>', 'for the record')
    .action(lazy(actions, 'cancel'));
}
