/**
 * Options that many commands share. The files in this folder only declare commands, and load each one's
 * action when it is called, so that `--help` and a mistyped command answer at once.
 */

import { availableParallelism } from 'node:os';
import { InvalidArgumentError, Option, type Command, type CommandOptions } from 'commander';

export interface BankOptions {
  readonly bank?: string;
  readonly json?: boolean;
}

export function bankOption(): Option {
  return new Option('--bank <name>', 'which bank, where there is more than one');
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function workersOption(): Option {
  return new Option('--workers <count>', 'worker processes to start; 0 uses the fleet that is running')
    .argParser(wholeNumber(0, 64))
    .default(Math.min(availableParallelism(), 4));
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** Gathers the values of an option that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The id of a row, such as a gate or a posting. */
export const serialId = wholeNumber(1, Number.MAX_SAFE_INTEGER);

/** An action that loads its module, then calls the named export with commander's arguments. */
export function lazy<Name extends string, Arguments extends unknown[]>(
  load: () => Promise<Record<NoInfer<Name>, (...given: Arguments) => Promise<void>>>,
  name: Name,
): (...given: Arguments) => Promise<void> {
  return async (...given) => (await load())[name](...given);
}

/** A subcommand that works on one bank, and can answer in JSON. */
export function bankCommand(
  parent: Command,
  name: string,
  description: string,
  options?: CommandOptions,
): Command {
  return parent
    .command(name, options)
    .description(description)
    .addOption(bankOption())
    .addOption(jsonOption());
}

export interface SendOptions extends BankOptions {
  readonly by?: string;
  readonly key?: string;
  readonly dryRun?: boolean;
}

export function byOption(): Option {
  return new Option('--by <person>', "who is acting, for the record; by default, this machine's user");
}

/** A subcommand that changes a bank, in someone's name. */
export function sendingCommand(parent: Command, name: string, description: string): Command {
  return bankCommand(parent, name, description).addOption(byOption()).addOption(keyOption());
}

export function keyOption(): Option {
  return new Option('--key <key>', 'an idempotency key: sent again, it gets the first reply');
}

export function limitOption(): Option {
  return new Option('--limit <count>', 'at most this many').argParser(wholeNumber(1, 10_000)).default(100);
}

const firstWords = new WeakSet<Command>();

/** Lists a word that begins the spelling of one or more operations. The rest follows from their declarations. */
export function firstWord(program: Command, word: string, summary: string): Command {
  const command = program.command(word).summary(summary).description(summary);
  firstWords.add(command);
  return command;
}

/** Loading the operations takes twice as long as `--help` does, so it waits until the arguments name one. */
export async function declareOperationsNamed(program: Command, given: readonly string[]): Promise<void> {
  const word = given.find((each) => each !== 'help' && !each.startsWith('-'));
  const command = program.commands.find((each) => each.name() === word);
  if (command && firstWords.has(command)) (await import('./operations.js')).declareOperations(command);
}
