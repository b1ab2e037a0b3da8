import type { Command } from 'commander';
import { bankCommand, firstWord, jsonOption, lazy, sendingCommand } from './options.js';

export function declareBanking(program: Command): void {
  program.commandsGroup('Banks, accounts and payments:');
  declareBanks(program.command('banks').description('list and drop banks'));
  const accounts = firstWord(program, 'accounts', 'list, show, open, link, close, freeze and retry accounts');
  bankCommand(accounts, 'retry', 'have the workers try blocked accounts again now')
    .argument('[accounts...]', 'by default, all of them')
    .action(lazy(() => import('../actions/retry-blocks.js'), 'retry'));
  firstWord(program, 'customers', 'add, find, show, correct and erase customers');
  firstWord(program, 'pay', 'make a payment');
  firstWord(program, 'payments', 'list payments, and find one by its id or its key');
  firstWord(program, 'reverse', 'take back a payment, or a part of it');
  firstWord(program, 'holds', 'place, capture, adjust, void and list holds');
  firstWord(program, 'standing-orders', 'create, skip, cancel and list standing orders');
  firstWord(program, 'adjust', 'post to an account against a ledger account');

  program.commandsGroup('Rates and terms:');
  firstWord(program, 'products', 'list and show products, with their rates');
  bankCommand(program, 'quote', "a loan's schedule and APR, or a deposit's AER")
    .argument('<product>')
    .argument('<amount>', 'to lend, or to deposit')
    .argument('[values...]', "its own values for the product's parameters, each as KEY=VALUE")
    .option('--opened <date>', 'the day that it would open; by default, today')
    .option('--scenario <file>', 'quote its product as at its start, with no database')
    .action(lazy(() => import('../actions/quote.js'), 'quote'));
  firstWord(program, 'publish', 'publish a market rate');
  firstWord(program, 'set', 'set a parameter of a product, a policy, an account or the treasury');
  firstWord(program, 'settings', 'list settings, and withdraw those still ahead');
  sendingCommand(program, 'apply', 'add products, policies, holidays and settings to a bank')
    .argument('<file>', 'YAML or JSON, with those keys of a scenario')
    .option('--dry-run', 'list the changes, and make none')
    .action(lazy(() => import('../actions/apply.js'), 'apply'));

  program.commandsGroup('Approvals, messages and workflows:');
  firstWord(program, 'gates', 'list, show and resolve the decisions that people owe');
  firstWord(program, 'outbox', 'list and redeliver outgoing messages');
  firstWord(program, 'changes', 'list what has happened, in order');
  firstWord(program, 'endpoints', 'show the backlog of webhooks, and redeliver or discard them');
  firstWord(program, 'workflow', 'start, list, show and cancel instances of workflows');
}

function declareBanks(banks: Command): void {
  banks
    .command('list', { isDefault: true })
    .description('list the banks in the database')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/banks.js'), 'list'));
  banks
    .command('drop')
    .description('delete a bank and all its books')
    .argument('<name>')
    .option('--live', 'even though it runs on the wall clock')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/banks.js'), 'drop'));
}
