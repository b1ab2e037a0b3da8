import type { Command } from 'commander';
import { bankCommand, jsonOption, lazy, limitOption, sendingCommand } from './options.js';

export function declareBanking(program: Command): void {
  program.commandsGroup('Banks, accounts and payments:');
  declareBanks(program.command('banks').description('list and drop banks'));
  declareAccounts(
    program.command('accounts').description('list, show, open, link, close, freeze and retry accounts'),
  );
  declarePayments(program);
  program.commandsGroup('Rates and terms:');
  declareTerms(program);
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

function declareAccounts(accounts: Command): void {
  const paged = (name: string, description: string): Command =>
    bankCommand(accounts, name, description)
      .option('--after <account>', 'start after this one')
      .addOption(limitOption());
  paged('list', 'list accounts with their balances')
    .option('--product <name>', 'of this product')
    .option('--prefix <text>', 'whose ids start with this')
    .action(lazy(() => import('../actions/accounts.js'), 'list'));
  bankCommand(accounts, 'show', 'show one account')
    .argument('<account>')
    .action(lazy(() => import('../actions/accounts.js'), 'showOne'));
  paged('blocked', 'list the accounts whose rules failed, and why').action(
    lazy(() => import('../actions/accounts.js'), 'blocked'),
  );
  bankCommand(accounts, 'retry', 'have the workers try blocked accounts again now')
    .argument('[accounts...]', 'by default, all of them')
    .action(lazy(() => import('../actions/accounts.js'), 'retry'));
  sendingCommand(accounts, 'open', 'open an account, with no money in it')
    .argument('<account>')
    .argument('[values...]', "its own values for the product's parameters, each as KEY=VALUE")
    .requiredOption('--product <name>', 'its product')
    .option('--name <holder>', "the holder's name")
    .option('--linked-account <account>', 'where it pays out to, and collects from')
    .action(lazy(() => import('../actions/accounts.js'), 'open'));
  sendingCommand(accounts, 'link', 'name the account that it collects from, and pays out to')
    .argument('<account>')
    .argument('[linked-account]')
    .option('--none', 'remove its link')
    .action(lazy(() => import('../actions/accounts.js'), 'link'));
  sendingCommand(accounts, 'close', 'post its interest, pay out what is left, and close it')
    .argument('<account>')
    .option('--to <account>', 'by default, its linked account')
    .option('--outside', 'pay what is left out of the bank')
    .action(lazy(() => import('../actions/accounts.js'), 'close'));
  sendingCommand(accounts, 'set-aside', 'close a blocked account without its rules, into suspense')
    .argument('<account>')
    .requiredOption('--reason <text>', 'for the record')
    .action(lazy(() => import('../actions/accounts.js'), 'setAside'));
  for (const [name, description] of [
    ['freeze', "stop an account's payments; it goes on earning"],
    ['unfreeze', 'lift a freeze'],
  ] as const) {
    sendingCommand(accounts, name, description)
      .argument('<account>')
      .option('--reason <text>', 'for the record')
      .action(lazy(() => import('../actions/accounts.js'), name));
  }
}

function declarePayments(program: Command): void {
  sendingCommand(program, 'pay', 'make a payment')
    .argument('<amount>', 'such as 12.50')
    .option('--from <account>', 'by default, outside the bank')
    .option('--to <account>', 'by default, outside the bank')
    .option('--reference <text>', 'shown on both sides')
    .action(lazy(() => import('../actions/payments.js'), 'pay'));
  sendingCommand(program, 'reverse', 'take a payment back, once')
    .argument('<payment>', 'its id')
    .action(lazy(() => import('../actions/payments.js'), 'reverse'));
  sendingCommand(program, 'adjust', 'post to an account against a ledger account')
    .argument('<account>')
    .argument('<amount>', 'positive credits the account')
    .requiredOption('--ledger-account <name>', 'the other side, such as goodwill or fee_income')
    .requiredOption('--reason <text>', 'for the record')
    .action(lazy(() => import('../actions/payments.js'), 'adjust'));
}

function declareTerms(program: Command): void {
  sendingCommand(program, 'publish', 'publish a market rate')
    .argument('<series>')
    .argument('<rate>', 'percent a year')
    .option('--at <instant>', 'by default, now; a bare date is 12:00')
    .option('--new-series', 'start a series that the bank does not have')
    .action(lazy(() => import('../actions/terms.js'), 'publish'));
  sendingCommand(program, 'set', 'set a parameter of a product, a policy, an account or the treasury')
    .argument('<key>')
    .argument('<value>', "as in a scenario: 2.5, '{ tracks: base }', or null to remove it")
    .option('--product <name>', 'of this product')
    .option('--policy <name>', 'of this policy')
    .option('--account <account>', 'of this account alone')
    .option('--treasury', 'of the treasury')
    .option('--at <instant>', 'when it takes effect; by default, now')
    .action(lazy(() => import('../actions/terms.js'), 'set'));
  const settings = program.command('settings').description('list settings, and withdraw those still ahead');
  bankCommand(settings, 'list', 'list the latest settings of products, policies and the treasury')
    .option('--account <account>', "this account's own instead")
    .option('--upcoming', 'only those that have yet to take effect, of any scope')
    .addOption(limitOption())
    .action(lazy(() => import('../actions/terms.js'), 'list'));
  sendingCommand(settings, 'withdraw', 'withdraw a setting before it takes effect')
    .argument('<event>', 'its event, as settings list shows')
    .action(lazy(() => import('../actions/terms.js'), 'withdraw'));
  sendingCommand(program, 'apply', 'add products, policies and settings to a bank')
    .argument('<file>', 'YAML or JSON, with those keys of a scenario')
    .option('--dry-run', 'list the changes, and make none')
    .action(lazy(() => import('../actions/terms.js'), 'apply'));
}
