import { Option, type Command } from 'commander';
import { bankCommand, firstWord, jsonOption, lazy, repeated, workersOption } from './options.js';

export const FORMATS = ['table', 'csv', 'json', 'html', 'svg'] as const;

const actions = (): Promise<typeof import('../actions/forks.js')> => import('../actions/forks.js');

const whatIfs = (): Promise<typeof import('../actions/what-ifs.js')> => import('../actions/what-ifs.js');

export function comparing(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'what to print').choices(FORMATS).default('table'))
    .option('--monthly', "in the table, each product's figures for each month")
    .option(
      '--output <file>',
      'also write a .html, .svg, .xlsx, .csv or .json file; may be repeated',
      repeated,
    );
}

function narrowing(command: Command): Command {
  return comparing(command)
    .option('--from <day>', 'the first day counted')
    .option('--to <day>', 'the last day counted')
    .option('--title <title>', 'for the page and the chart')
    .addOption(jsonOption());
}

export function declareForking(program: Command): void {
  program.commandsGroup('Asking what if:');
  comparing(
    bankCommand(program, 'what-if', 'run a bank forward under each variant in a file, and compare them'),
  )
    .argument('<variants>', 'a YAML or JSON file')
    .option('--name <name>', "the what-if's name; by default, the file's")
    .option('--keep', 'make a bank of each variant, named NAME.VARIANT, in place of projecting it')
    .addOption(workersOption())
    .action(lazy(whatIfs, 'whatIf'));
  const asked = firstWord(
    program,
    'what-ifs',
    'list, show, cancel and delete the what-ifs that have been asked',
  );
  asked
    .command('list')
    .description('every what-if, with how far it has got')
    .addOption(jsonOption())
    .action(lazy(whatIfs, 'list'));
  narrowing(asked.command('show'))
    .description("a what-if's comparison, again")
    .argument('<name>')
    .option('--baseline <variant>', 'compare the rest with this one; by default, the first')
    .action(lazy(whatIfs, 'showAgain'));
  program
    .command('fork')
    .description('make a simulated copy of a bank as it stands, while it goes on running')
    .argument('<bank>')
    .argument('<new>', "the fork's name")
    .option('--with <changes>', 'a YAML or JSON file of changes, effective at the fork')
    .option('--replace', 'take the place of the fork of that name')
    .addOption(jsonOption())
    .action(lazy(actions, 'fork'));
  bankCommand(program, 'advance', 'run a simulated bank forward; run again, an unfinished advance resumes')
    .addOption(new Option('--until <date>', 'stop here').conflicts('for'))
    .option('--for <length>', 'such as 30d, 6w, 12m or 5y')
    .addOption(workersOption())
    .action(lazy(actions, 'advance'));
  narrowing(program.command('compare'))
    .description('net interest income, balances and arrears, with the difference from the first bank')
    .argument('<banks...>', 'banks, or variants of what-ifs as NAME.VARIANT')
    .action(lazy(actions, 'compare'));
}
