import { createRequire } from 'node:module';
import { Command } from 'commander';
import { declareAccess } from './declare/access.js';
import { declareBanking } from './declare/banking.js';
import { declareBooks } from './declare/books.js';
import { declareFleet } from './declare/fleet.js';
import { declareForking } from './declare/forking.js';
import { declareOperating } from './declare/operating.js';
import { declareOperationsNamed } from './declare/options.js';
import { declareRisk } from './declare/risk.js';
import { declareRunning } from './declare/running.js';
import { declareScheduling } from './declare/scheduling.js';

const { version, description } = createRequire(import.meta.url)('../../../package.json') as {
  version: string;
  description: string;
};

/** The command line, declared as far as these arguments need. */
export async function programFor(given: readonly string[]): Promise<Command> {
  const program = new Command('daybook')
    .description(description)
    .version(version)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();

  declareRunning(program);
  declareBooks(program);
  declareForking(program);
  declareRisk(program);
  declareScheduling(program);
  declareBanking(program);
  declareFleet(program);
  declareOperating(program);
  declareAccess(program);

  // Only the command that is asked for has its arguments declared, so the list shows none.
  program.configureHelp({ subcommandTerm: (command) => command.name() });

  await declareOperationsNamed(program, given);
  return program;
}
