import type { Command } from 'commander';
import { bankCommand, firstWord, jsonOption, lazy, repeated, workersOption } from './options.js';

const actions = (): Promise<typeof import('../actions/risk.js')> => import('../actions/risk.js');

function writing(command: Command): Command {
  return command
    .option('--output <file>', 'also write a .xlsx, .html or .json file; may be repeated', repeated)
    .option('--cashflows <file>', "also write every account's repricing cash flows, as .csv");
}

export function declareRisk(program: Command): void {
  writing(
    bankCommand(
      program,
      'risk',
      "value and income under Basel's six rate shocks, with the gap and the ladder",
    ),
  )
    .argument('<file>', 'a YAML or JSON file')
    .option('--name <name>', "the pack's name; by default, the file's")
    .addOption(workersOption())
    .action(lazy(actions, 'risk'));
  const packs = firstWord(
    program,
    'risk-packs',
    'list and show the risk packs, and the accounts behind their figures',
  );
  writing(packs.command('show'))
    .description('a risk pack, again')
    .argument('<name>')
    .addOption(jsonOption())
    .action(lazy(actions, 'showAgain'));
}
