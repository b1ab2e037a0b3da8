import { variantsIn } from '../../analysis/fork/spec.js';
import { beginRun, isMadeFrom } from '../../analysis/run.js';
import type { Source } from '../../analysis/what-if/projected.js';
import { ask, comparisonOf, listAll, lookUp, type WhatIf } from '../../analysis/what-if/what-if.js';
import type { Blueprint } from '../../core/blueprint.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { readScenario } from '../../scenario/read.js';
import { InvalidInput } from '../../values/errors.js';
import {
  checkOutputs,
  readComparing,
  showComparison,
  type Comparing,
  type ComparisonOptions,
} from '../comparison.js';
import type { BankOptions } from '../declare/options.js';
import { withFleet, type DriveOptions } from '../drive.js';
import { show, tabulate, tell } from '../output.js';
import { readQuestionFile } from '../question-file.js';
import { withRegistry } from '../with-bank.js';
import { asBadInput } from './forks.js';

export async function whatIf(
  path: string,
  options: ComparisonOptions & DriveOptions & { name?: string; keep?: boolean },
): Promise<void> {
  await checkOutputs(options);
  const { name, document: given, named } = await readQuestionFile(path, options);
  const document = { ...given, values: { ...given.values, ...(options.keep && { keep: true }) } };
  const { keep, title } = variantsIn(document);
  const comparison = await withRegistry((banks) =>
    withFleet(banks, options, async (runAll, project) => {
      const sourceOf = async (scenario: string): Promise<Source> => {
        const blueprint = await readScenario(scenario, banks.host.catalogue);
        if (!keep) return blueprint;
        const bank = await begin(banks, blueprint, scenario);
        await runAll([bank]);
        return bank;
      };
      const source = await (named.scenario === undefined
        ? banks.choose(named.bank)
        : sourceOf(named.scenario));
      const { view, forks } = await ask(banks, source, document, { name, told: tell }).catch(asBadInput);
      await (view.keep ? runAll(forks) : project(name));
      return comparisonOf(await whatIfNamed(banks, name), { title });
    }),
  );
  await showComparison(comparison, options);
}

export async function list(options: BankOptions): Promise<void> {
  const data = await withRegistry(listAll);
  const rows = data.map((each) => [
    each.name,
    each.status === 'done' ? 'done' : `${each.status} at ${each.percent}%`,
    each.source,
    each.at,
    each.until,
    each.variants.length,
    each.keep ? 'banks' : 'totals',
    each.error ?? each.title,
  ]);
  show(options, { data, next: null }, () =>
    rows.length === 0
      ? ['There is no what-if. Ask one with: daybook what-if FILE']
      : tabulate(
          ['What-if', 'Status', 'Of', 'From', 'Until', 'Variants', 'Keeps', 'Title, or the error'],
          rows,
        ),
  );
}

export async function showAgain(name: string, options: Comparing & { baseline?: string }): Promise<void> {
  const question = { ...(await readComparing(options)), baseline: options.baseline };
  await showComparison(
    await withRegistry(async (banks) => comparisonOf(await whatIfNamed(banks, name), question)),
    options,
  );
}

export async function whatIfNamed(banks: Banks, name: string): Promise<WhatIf> {
  const found = await lookUp(banks, name);
  if (found) return found;
  throw new InvalidInput(
    `There is no what-if named ${name}. daybook what-ifs list shows those that there are.`,
  );
}

async function begin(banks: Banks, scenario: Blueprint, path: string): Promise<Bank> {
  const existing = await banks.find(scenario.name);
  if (existing && !isMadeFrom(existing, scenario)) {
    throw new InvalidInput(
      `${scenario.name} was made from a different scenario. Start it again with: daybook run ${path} --replace`,
    );
  }
  tell(`Running ${scenario.name}`);
  return beginRun(banks, scenario);
}
