import { InvalidInput } from '../../rules/errors.js';
import { loadCatalogue } from '../../rules/plugins.js';
import { checkScenario, type ScenarioTotals } from '../../simulation/check.js';
import type { BankOptions } from '../declare/options.js';
import { counted, grouped, show, tabulate } from '../output.js';

export async function check(path: string, options: BankOptions): Promise<void> {
  try {
    show(options, { ok: true, ...(await checkScenario(path, await loadCatalogue())) }, linesOf);
  } catch (error) {
    if (options.json && error instanceof InvalidInput)
      show(options, { ok: false, errors: error.lines }, () => []);
    throw error;
  }
}

function linesOf({ name, currency, products, payments, series, settings, notes }: ScenarioTotals): string[] {
  const span =
    payments.count > 0 ? ` of ${grouped(payments.amount)} in all, ${payments.first} to ${payments.last}` : '';
  return [
    `${name} has no errors.`,
    '',
    ...tabulate(
      ['Product', 'Rules', 'Accounts', `Balance (${currency})`],
      products.map(({ product, rules, accounts, balance }) => [
        product,
        rules,
        grouped(accounts),
        grouped(balance),
      ]),
    ),
    '',
    counted(payments.count, 'payment') + span,
    counted(settings, 'setting'),
    ...series.map(
      (each) =>
        `${each.series}: ${counted(each.publications, 'rate')} from ${each.first}, the last ${each.last_rate}% at ${each.last}`,
    ),
    ...notes.map((note) => `Note: ${note}`),
  ];
}
