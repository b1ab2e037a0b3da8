import { dirname, resolve } from 'node:path';
import { askRetry } from '../../postgres/accounts/blocks.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { readClock } from '../../postgres/clock/clock.js';
import { fieldsOf } from '../../core/commands/command.js';
import { bankName, shortText } from '../../values/names.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { compareBanks } from '../../analysis/compare/comparison.js';
import { Findings } from '../../scenario/files/findings.js';
import { beginAdvance, duration, endOfDuration } from '../../analysis/fork/advance.js';
import { readChanges } from '../../analysis/fork/changes.js';
import { forkWith } from '../../analysis/fork/fork.js';
import { forkView, originOf } from '../../analysis/fork/origin.js';
import { beginVariantsIn, readMoment, variantsIn } from '../../analysis/fork/variants.js';
import { beginRun } from '../../analysis/run.js';
import { documentOf, readDocument, section, type Document } from '../../scenario/document.js';
import { nameFrom, readScenario } from '../../scenario/read.js';
import { readArgument, readDay } from '../arguments.js';
import { checkOutputs, showComparison, type ComparisonOptions } from '../comparison.js';
import type { BankOptions } from '../declare/options.js';
import { drive, withFleet, type DriveOptions } from '../drive.js';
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
    const changes = await readChanges(document, source, (await readClock(source.database.pool, source)).now);
    for (const note of changes.notes) tell(`Note: ${note}`);
    show(options, forkView(await forkWith(banks, source, name, changes, { replaces })), (view) => [
      `${name} is a fork of ${view.source} at ${view.at}. Its balance sheet ${view.balance_sheet === 'constant' ? 'is constant' : 'runs off'}.`,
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

export async function compare(
  names: readonly string[],
  options: ComparisonOptions & { from?: string; to?: string; title?: string },
): Promise<void> {
  await checkOutputs(options);
  const question = {
    from: readDay('--from', options.from),
    to: readDay('--to', options.to),
    title: readArgument('--title', shortText.optional(), options.title),
  };
  const comparison = await withRegistry(async (banks) => {
    const chosen: Bank[] = [];
    for (const name of names) chosen.push(await banks.choose(name));
    return compareBanks(chosen, question);
  });
  await showComparison(comparison, options);
}

export async function whatIf(
  path: string,
  options: ComparisonOptions & DriveOptions & { name?: string },
): Promise<void> {
  await checkOutputs(options);
  const set = readArgument('--name', bankName, options.name ?? nameFrom(path));
  const whole = await readDocument(path);
  const { bank: _bank, scenario: _scenario, ...values } = whole.values;
  const document = { ...whole, values };
  variantsIn(document);
  const named = options.bank === undefined ? sourceIn(whole) : { bank: options.bank };
  const comparison = await withRegistry((banks) =>
    withFleet(banks, options, async (runAll) => {
      const source =
        named.scenario === undefined
          ? await banks.choose(named.bank)
          : await begin(banks, resolve(dirname(path), named.scenario));
      if (named.scenario !== undefined) await runAll([source]);
      const { forks, ...wording } = await beginVariantsIn(banks, source, document, {
        set,
        run: await readMoment(source),
        told: tell,
      }).catch(asBadInput);
      await runAll(forks);
      return compareBanks(forks, { ...wording, to: source.calendar.dayOf(wording.until) - 1 });
    }),
  );
  await showComparison(comparison, options);
}

/** A file may name its bank, or a scenario to run first. */
function sourceIn(document: Document): { bank?: string | undefined; scenario?: string | undefined } {
  const context = { document, findings: new Findings() };
  const bank = section(context, ['bank'], bankName.optional());
  const scenario = section(context, ['scenario'], shortText.optional());
  if (bank !== undefined && scenario !== undefined)
    context.findings.error(document.placeOf(['scenario']), 'cannot be given with bank');
  context.findings.throwIfFailed();
  return { bank, scenario };
}

async function begin(banks: Banks, path: string): Promise<Bank> {
  const scenario = await readScenario(path, banks.host.catalogue);
  const existing = await banks.find(scenario.name);
  if (existing && existing.fingerprint !== scenario.fingerprint) {
    throw new InvalidInput(
      `${scenario.name} was made from a different scenario. Start it again with: daybook run ${path} --replace`,
    );
  }
  tell(`Running ${scenario.name}`);
  return beginRun(banks, scenario);
}

/** These refusals come of what was typed, and so exit as bad usage. */
function asBadInput(error: unknown): never {
  const isTyped =
    error instanceof Refusal && ['in_the_past', 'wall_clock', 'bank_exists'].includes(error.code);
  throw isTyped ? new InvalidInput(error.message) : error;
}
