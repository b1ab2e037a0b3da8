import { InvalidInput } from '../../values/errors.js';
import { loadCatalogue } from '../../rules/plugins.js';
import { checkScenario, type ScenarioTotals } from '../../scenario/check.js';
import type { BankOptions } from '../declare/options.js';
import { counted, grouped, show, tabulate } from '../output.js';

export async function check(path: string, options: BankOptions): Promise<void> {
  try {
    const totals = await checkScenario(path, await loadCatalogue());
    show(options, { ok: totals.refused === 0, ...totals }, linesOf);
    if (totals.refused > 0) process.exitCode = 1;
  } catch (error) {
    if (options.json && error instanceof InvalidInput)
      show(options, { ok: false, errors: error.lines }, () => []);
    throw error;
  }
}

function linesOf(totals: ScenarioTotals): string[] {
  const { name, payments, series, settings, notes, refused, refusals } = totals;
  const span =
    payments.count > 0 ? ` of ${grouped(payments.amount)} in all, ${payments.first} to ${payments.last}` : '';
  return [
    refused === 0 ? `${name} has no errors.` : `${name} would refuse to open ${counted(refused, 'account')}:`,
    ...refusals.map(({ account, product, code, detail }) => `  ${account} (${product}), ${code}: ${detail}`),
    ...(refused > refusals.length ? [`  and ${grouped(refused - refusals.length)} more`] : []),
    '',
    ...productLines(totals),
    '',
    counted(payments.count, 'payment') + span,
    ...(payments.count > 0
      ? [`  ${grouped(payments.paid_in)} comes into the bank, and ${grouped(payments.paid_out)} goes out`]
      : []),
    counted(settings, 'setting'),
    ...series.map(
      (each) =>
        `${each.series}: ${counted(each.publications, 'rate')} from ${each.first}, the last ${each.last_rate}% at ${each.last}`,
    ),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

function productLines({ products, currency, refused }: ScenarioTotals): string[] {
  const head = ['Product', 'Rules', 'Accounts', `Balance (${currency})`, 'Avg rate', 'Avg months left'];
  return tabulate(
    refused > 0 ? [...head, 'Refused', 'Their balance'] : head,
    products.map((each) => [
      each.product,
      each.rules,
      grouped(each.accounts),
      grouped(each.balance),
      each.rate && `${each.rate}%`,
      each.months_left,
      ...(refused > 0 ? [grouped(each.refused), grouped(each.refused_balance)] : []),
    ]),
  );
}
