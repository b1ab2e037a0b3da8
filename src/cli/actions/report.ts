import type { Income, IncomeFigures, IncomeQuery, IncomeSpan } from '../../core/ledger/income.js';
import { asCsv, type Sheet } from '../../postgres/exports/exports.js';
import { readIncome } from '../../postgres/ledger/income.js';
import { incomeSheet, TREASURY, trialSheet } from '../../postgres/exports/report-sheets.js';
import { readTrialBalance, type TrialBalance } from '../../postgres/ledger/trial-balance.js';
import { readDay } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { jsonText, prepareOutput, sheetRenderers } from '../files.js';
import { grouped, isZero, pour, show, tabulate, tell } from '../output.js';
import { withBank } from '../with-bank.js';

export interface ReportOptions extends BankOptions {
  readonly format: 'table' | 'csv' | 'json';
  readonly output?: string;
}

export async function printReport<T>(
  options: ReportOptions,
  name: string,
  report: T,
  sheetOf: (report: T) => Sheet,
  linesOf: (report: T) => string[],
): Promise<void> {
  if (options.output !== undefined) {
    const write = await prepareOutput(options.output, { ...sheetRenderers(name, sheetOf), json: jsonText });
    await write(report);
  } else if (options.format === 'csv') await pour(asCsv(sheetOf(report)));
  else show({ json: options.json || options.format === 'json' }, report, linesOf);
}

export async function income(
  options: ReportOptions & Pick<IncomeQuery, 'period'> & { from?: string; to?: string },
): Promise<void> {
  const { period = 'month' } = options;
  const question = { from: readDay('--from', options.from), to: readDay('--to', options.to), period };
  const report = await withBank(options, (bank) => readIncome(bank, question));
  await printReport(options, 'income', report, () => incomeSheet(report, period), incomeLines);
}

function incomeLines(report: Income): string[] {
  const { bank, currency, from, to, periods } = report;
  if (from === null) return [`${bank} has closed no day in that time.`];
  const spans = periods.length > 1 ? [...periods, { ...report, period: 'All' }] : periods;
  const hasArrears = periods.some(({ total }) => !isZero(total.arrears));
  const head = ['', 'Product', 'Avg balance', 'Closing', 'Arrears', 'Earned', 'Paid', 'Net income', 'Margin'];
  const shown = (row: string[]): string[] => (hasArrears ? row : row.toSpliced(head.indexOf('Arrears'), 1));
  const rows = spans.flatMap((span) => [head.map(() => ''), ...spanRows(span.period, span)]).slice(1);
  return [
    `Net interest income of ${bank}, as accrued from ${from} to ${to}, in ${currency}`,
    '',
    ...tabulate(shown(head), rows.map(shown)),
    ...otherLines(spans),
    ...report.notes.flatMap((note) => ['', note]),
  ];
}

function otherLines(spans: Income['periods']): string[] {
  const rows = spans.flatMap(({ period, other_income: other }) =>
    (other ? [...other.lines, { ledger_account: 'Net', amount: other.net }] : []).map(
      ({ ledger_account, amount }, index) => [index === 0 ? period : '', ledger_account, grouped(amount)],
    ),
  );
  return rows.length > 0 ? ['', ...tabulate(['', 'Other income and expense', 'Amount'], rows)] : [];
}

function spanRows(period: string, { products, total }: IncomeSpan): string[][] {
  const cells = (line: IncomeFigures): string[] => [
    ...[line.average_balance, line.closing_balance].map(grouped),
    ...[line.arrears, line.interest_earned, line.interest_paid].map(unlessZero),
    grouped(line.net_interest_income),
    line.margin === null ? '' : `${line.margin}%`,
  ];
  const rows = [
    ...products.map((line) => [line.product, ...cells(line)]),
    ...(isZero(total.treasury) ? [] : [[TREASURY, '', '', '', '', '', grouped(total.treasury), '']]),
    ['Total', ...cells(total)],
  ];
  return rows.map((row, index) => [index === 0 ? period : '', ...row]);
}

export async function trialBalance(options: ReportOptions & { day?: string }): Promise<void> {
  const day = readDay('--day', options.day);
  const report = await withBank(options, (bank) => readTrialBalance(bank, day));
  await printReport(options, 'trial balance', report, trialSheet, trialLines);
  if (report.balanced) return;
  tell('The ledger does not balance. daybook verify shows why.');
  process.exitCode = 1;
}

function trialLines({ bank, currency, day, lines, debit, credit }: TrialBalance): string[] {
  const rows = lines.map((line) => [
    line.ledger_account,
    line.product,
    unlessZero(line.debit),
    unlessZero(line.credit),
  ]);
  return [
    `Trial balance of ${bank} at the close of ${day}, in ${currency}`,
    '',
    ...tabulate(
      ['Ledger account', 'Product', 'Debit', 'Credit'],
      [...rows, ['Total', '', grouped(debit), grouped(credit)]],
    ),
  ];
}

function unlessZero(amount: string): string {
  return isZero(amount) ? '' : grouped(amount);
}
