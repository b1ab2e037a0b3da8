import { askRetry } from '../../postgres/accounts/blocks.js';
import { readClock } from '../../postgres/clock/clock.js';
import { fieldsOf } from '../../core/commands/command.js';
import { bankName } from '../../values/names.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { compareSides } from '../../analysis/compare/comparison.js';
import { sidesNamed } from '../../analysis/what-if/what-if.js';
import { beginAdvance, duration, endOfDuration } from '../../analysis/fork/advance.js';
import { readForkChanges } from '../../analysis/fork/changes.js';
import { forkWith } from '../../analysis/fork/fork.js';
import { forkView, originOf } from '../../analysis/fork/origin.js';
import { documentOf, readDocument } from '../../scenario/document.js';
import { readArgument } from '../arguments.js';
import { readComparing, showComparison, type Comparing } from '../comparison.js';
import type { BankOptions } from '../declare/options.js';
import { drive, type DriveOptions } from '../drive.js';
import { show, tell } from '../output.js';
import { withBank, withRegistry } from '../with-bank.js';

export async function fork(
  sourceName: string,
  given: string,
  options: BankOptions & { with?: string; replace?: boolean },
): Promise<void> {
  const name = readArgument('new', bankName, given);
  const document = options.with === undefined ? documentOf({}) : await readDocument(options.with);
  await withBank({ bank: sourceName }, async (source, banks) => {
    const replaces = await banks.find(name);
    if (replaces && !originOf(replaces))
      throw new InvalidInput(`There is already a bank named ${name}, and it is no fork.`);
    if (replaces && !options.replace)
      throw new InvalidInput(`There is already a fork named ${name}. Add --replace, or choose another name.`);
    const changes = await readForkChanges(
      document,
      source,
      (await readClock(source.database.pool, source)).now,
    );
    for (const note of changes.notes) tell(`Note: ${note}`);
    show(options, forkView(await forkWith(banks, source, name, changes, { replaces })), (view) => [
      `${name} is a fork of ${view.source} at ${view.at}. Its balance sheet ${{ constant: 'is constant', growth: 'grows as given', run_off: 'runs off' }[view.balance_sheet]}.`,
      ...view.changes.map((change) => `  ${change}`),
    ]);
  });
}

export async function advance(options: DriveOptions & { until?: string; for?: string }): Promise<void> {
  if (options.until === undefined && options.for === undefined)
    throw new InvalidInput('Say how far, with --until DATE or --for 12m');
  const length = readArgument('--for', duration.optional(), options.for);
  await withBank(options, async (bank, banks) => {
    const until = length
      ? await endOfDuration(bank, length)
      : readArgument('--until', fieldsOf(bank).instant(), options.until);
    await drive(banks, options, async () => {
      await beginAdvance(bank, until).catch(asBadInput);
      await askRetry(bank.database.pool, bank);
      return bank;
    });
  });
}

export async function compare(names: readonly string[], options: Comparing): Promise<void> {
  const question = await readComparing(options);
  const sides = await withRegistry((banks) => sidesNamed(banks, names, (name) => banks.choose(name)));
  await showComparison(compareSides(sides, question), options);
}

/** These refusals come of what was typed, and so exit as bad usage. */
export function asBadInput(error: unknown): never {
  const isTyped =
    error instanceof Refusal &&
    ['in_the_past', 'wall_clock', 'bank_exists', 'what_if_exists'].includes(error.code);
  throw isTyped ? new InvalidInput(error.message) : error;
}
