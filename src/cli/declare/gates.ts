import { Option, type Command } from 'commander';
import { bankCommand, byOption, lazy, limitOption, sendingCommand, serialId } from './options.js';

export function declareGates(program: Command): void {
  program.commandsGroup('Approvals and messages:');
  declareDecisions(
    program.command('gates').description('list, show and resolve the decisions that people owe'),
  );
  declareOutbox(program.command('outbox').description('list and redeliver outgoing messages'));
}

function listing(parent: Command, description: string): Command {
  return bankCommand(parent, 'list', description, { isDefault: true })
    .option('--after <id>', 'start below this one', serialId)
    .addOption(limitOption());
}

function declareDecisions(gates: Command): void {
  const actions = (): Promise<typeof import('../actions/gates.js')> => import('../actions/gates.js');
  listing(gates, 'list gates, the newest first')
    .addOption(new Option('--status <status>').choices(['open', 'resolved', 'superseded', 'withdrawn']))
    .addOption(new Option('--kind <kind>').choices(['proposal', 'draft', 'question', 'round', 'action']))
    .addOption(new Option('--outcome <outcome>').choices(['succeeded', 'failed', 'in_doubt']))
    .option('--account <account>', 'about this account')
    .action(lazy(actions, 'list'));
  bankCommand(gates, 'show', 'show a gate, with what it would change and each attempt')
    .argument('<gate>', 'its id', serialId)
    .action(lazy(actions, 'showOne'));
  const deciding = (name: string, description: string): Command =>
    sendingCommand(gates, name, description).argument('<gate>', 'its id', serialId);
  const resolving = (name: string, description: string): Command =>
    deciding(name, description).option('--note <text>', 'why, for the record');
  resolving('approve', 'agree, and run the consequence')
    .option('--answer <value>', "a figure or a map, for a question's workflow")
    .action(lazy(actions, 'resolve'));
  resolving('reject', 'refuse').action(lazy(actions, 'resolve'));
  resolving('dismiss', 'close it as needing no decision; nothing is carried out').action(
    lazy(actions, 'resolve'),
  );
  resolving('answer', 'answer a question')
    .argument('<answer>', 'a value, as a scenario would have it')
    .action(lazy(actions, 'answer'));
  deciding('retry', 'run a failed consequence again').action(lazy(actions, 'retry'));
  deciding('give-up', 'end a failed gate, so that nobody can retry it').action(lazy(actions, 'giveUp'));
  deciding('acknowledge', 'end the warning about a gate in doubt').action(lazy(actions, 'acknowledge'));
}

function declareOutbox(outbox: Command): void {
  const actions = (): Promise<typeof import('../actions/outbox.js')> => import('../actions/outbox.js');
  const states = ['held', 'queued', 'sending', 'delivered', 'failed', 'in_doubt', 'discarded'];
  listing(outbox, 'list messages, the newest first')
    .addOption(new Option('--state <state>').choices(states))
    .option('--endpoint <name>', 'for this endpoint')
    .option('--gate <id>', 'that this gate holds, or held', serialId)
    .action(lazy(actions, 'list'));
  const handling = (name: string, description: string): Command =>
    bankCommand(outbox, name, description).argument('<message>', 'its id', serialId).addOption(byOption());
  handling('redeliver', 'send a message that failed or is in doubt again').action(lazy(actions, 'redeliver'));
  handling('discard', 'give up a message that failed or is in doubt').action(lazy(actions, 'discard'));
  bankCommand(outbox, 'enable', 'send again to an endpoint that answered 410, or that asked for a pause')
    .argument('<endpoint>', 'its name')
    .action(lazy(actions, 'enable'));
}
