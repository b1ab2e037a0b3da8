/** Makes a command of each operation, from its declaration: its words, arguments, options and help. */

import { Option, type Command } from 'commander';
import { inputFields, type InputField } from '../../operations/input.js';
import type { Operation, Spelling } from '../../operations/operation.js';
import { NAMED_OPERATIONS } from '../../operations/table.js';
import { readTextOrNested, readValue } from '../../scenario/yaml.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { readPairs } from '../arguments.js';
import { bankOption, byOption, jsonOption, keyOption, limitOption, type SendOptions } from './options.js';

/** What was typed for a field, once the command line has been parsed. */
type Typed = () => unknown;

export function spellingsOf({ cli }: Operation): readonly Spelling[] {
  return 'absent' in cli ? [] : [cli, ...(cli.also ?? [])];
}

/** Declares every operation whose spelling begins with this command's name. */
export function declareOperations(first: Command): void {
  for (const [name, operation] of NAMED_OPERATIONS) {
    for (const spelling of spellingsOf(operation)) {
      const [word, second] = spelling.words.split(' ');
      if (word !== first.name() || spelling.byHand !== undefined) continue;
      const command = second ? first.command(second, { isDefault: spelling.isDefault }) : first;
      const readInput = declareInput(command, operation, spelling);
      if (operation.scope === 'bank') command.addOption(bankOption());
      command.addOption(jsonOption());
      if (operation.kind !== 'read') command.addOption(byOption()).addOption(keyOption());
      command.description(asHelp(spelling.summary ?? operation.summary)).action(async () => {
        const given = readInput();
        await (await import('../send.js')).send(name, operation, given, command.opts<SendOptions>());
      });
    }
  }
}

/** Returns what reads the operation's input from the parsed command. */
function declareInput(command: Command, operation: Operation, spelling: Spelling): () => Values {
  const { arguments: positions = [], fixed = {}, rest, forNull, options } = spelling;
  const fields = inputFields(operation).filter(({ name }) => !(name in fixed));
  const inOrder = [
    ...positions.flatMap((name) => fields.filter((field) => field.name === name)),
    ...fields.filter(({ name }) => !positions.includes(name)),
  ];
  const typed = inOrder.map((field): [InputField, Typed] => [
    field,
    positions.includes(field.name)
      ? declareArgument(command, field, field.name === positions.at(-1) ? forNull : undefined)
      : declareOption(command, field, options?.[field.name] ?? dashed(field.name)),
  ]);
  if (rest) command.argument(`[${rest.name}...]`, `${rest.help}, each as KEY=VALUE`);
  return () => {
    const pairs = rest ? takePairs(command, rest.inPlaceOfLast) : [];
    const taken = fields.map(({ name }) => name);
    const entries = [
      ...Object.entries(readPairs(pairs, taken, rest?.isText ? readTextOrNested : readValue)),
      ...Object.entries(fixed),
      ...typed.map(([field, text]) => [field.name, valueOf(field, text())] as const),
    ];
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Values;
  };
}

/** Where the last argument was left out, the first KEY=VALUE has been parsed as that argument, and is taken back. */
function takePairs({ processedArgs }: Command, inPlaceOfLast: string | undefined): string[] {
  const [last = '', pairs] = processedArgs.slice(-2) as [string | undefined, string[]];
  const all = [last, ...pairs];
  if (!inPlaceOfLast || !last.includes('=') || !all.some((pair) => pair.startsWith(`${inPlaceOfLast}=`)))
    return pairs;
  processedArgs.splice(-2, 2, undefined, all);
  return all;
}

function declareArgument(command: Command, field: InputField, forNull: string | undefined): Typed {
  const index = command.registeredArguments.length;
  const name = dashed(field.name) + (field.type === 'list' ? '...' : '');
  const typed: Typed = () => command.processedArgs[index];
  const help = asHelp(field.description);
  if (!forNull?.startsWith('--')) {
    command.argument(
      field.isRequired || forNull ? `<${name}>` : `[${name}]`,
      forNull ? `${help}, or ${forNull}` : help,
    );
    return () => (forNull !== undefined && typed() === forNull ? null : typed());
  }
  const flag = new Option(forNull, `leave it with no ${field.label.toLowerCase()}`);
  command.argument(`[${name}]`, help).addOption(flag);
  return () => {
    if ((typed() === undefined) !== (command.getOptionValue(flag.attributeName()) === true))
      throw new InvalidInput(`Name the ${field.label.toLowerCase()}, or else give ${forNull}`);
    return typed() ?? null;
  };
}

function declareOption(command: Command, field: InputField, name: string): Typed {
  const { type, choices, description, isRequired } = field;
  const flags = type === 'flag' ? `--${name}` : `--${name} <value${type === 'list' ? '...' : ''}>`;
  const option = field.name === 'limit' ? limitOption() : new Option(flags, asHelp(description));
  if (choices && type === 'text') option.choices(choices);
  command.addOption(option.makeOptionMandatory(isRequired));
  return () => command.getOptionValue(option.attributeName()) as unknown;
}

function valueOf({ name, type }: InputField, typed: unknown): Json | undefined {
  return type === 'json' && typeof typed === 'string' ? readValue(name, typed) : (typed as Json | undefined);
}

function dashed(name: string): string {
  return name.replaceAll('_', '-');
}

function asHelp(sentence = ''): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}
