import { Option, type Command } from 'commander';
import { ROLES } from '../../operations/roles.js';
import { jsonOption, lazy } from './options.js';

export function declareAccess(program: Command): void {
  program.commandsGroup('Access:');
  const token = program.command('token').description('create, list and revoke tokens for the HTTP API');
  token
    .command('create')
    .description('print a new token, once')
    .argument('<person>', 'who it stands for; recorded on all that they do')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).makeOptionMandatory())
    .option('--bank <name>', 'for this bank alone')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/token.js'), 'create'));
  token
    .command('list')
    .description('list tokens')
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/token.js'), 'list'));
  token
    .command('revoke')
    .description('revoke a token; it stops working within seconds')
    .argument('<which>', "the token, its id, or a person's name for all of theirs")
    .addOption(jsonOption())
    .action(lazy(() => import('../actions/token.js'), 'revoke'));
}
