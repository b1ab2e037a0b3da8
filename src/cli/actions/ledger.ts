import { reconcile as compare, type Break, type Reconciliation } from '../../analysis/reconcile/reconcile.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { asCsv, asJson, type Sheet } from '../../postgres/exports/exports.js';
import { ledgerSheet } from '../../postgres/exports/ledger-sheets.js';
import { isLedgerAccount } from '../../postgres/ledger/ledger-statement.js';
import { readOutsideStatement } from '../../scenario/outside-statement.js';
import { readValue } from '../../scenario/yaml.js';
import type { Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { isValues } from '../../values/json.js';
import { readDay } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { prepareOutput, sheetRenderers } from '../files.js';
import { counted, grouped, pour, tabulate, tell } from '../output.js';
import { withBank } from '../with-bank.js';
import { printReport, type ReportOptions } from './report.js';

interface Days {
  readonly from?: string;
  readonly to?: string;
}

function readDays({ from, to }: Days): { from: Day | undefined; to: Day | undefined } {
  return { from: readDay('--from', from), to: readDay('--to', to) };
}

async function requireKnown(bank: Bank, name: string): Promise<void> {
  if (!(await isLedgerAccount(bank, name))) throw new InvalidInput(`There is no ledger account ${name}.`);
}

export async function exportLedger(
  name: string,
  options: BankOptions & Days & { output?: string },
): Promise<void> {
  const days = readDays(options);
  const write =
    options.output === undefined
      ? (sheet: Sheet) => pour((options.json ? asJson : asCsv)(sheet))
      : await prepareOutput(
          options.output,
          sheetRenderers('statement', (sheet: Sheet) => sheet),
        );
  await withBank(options, async (bank) => {
    await requireKnown(bank, name);
    await write(await ledgerSheet(bank, name, days));
  });
}

export async function reconcile(
  file: string,
  options: ReportOptions & Days & { ledgerAccount: string; with?: readonly string[] },
): Promise<void> {
  const days = readDays(options);
  const given = readValue('--with', `{ ${(options.with ?? []).join(', ')} }`);
  if (!isValues(given) || 'file' in given || Object.values(given).includes(null))
    throw new InvalidInput(
      "--with: give a file's options as a scenario does, such as 'date_format: DD/MM/YYYY'",
    );
  const report = await withBank(options, async (bank) => {
    await requireKnown(bank, options.ledgerAccount);
    const { lines, notes } = await readOutsideStatement(
      bank,
      file,
      given,
      (option) => `--with ${option}`,
    ).catch((error: unknown) => {
      if (!(error instanceof InvalidInput && /\b(?:give|with|as) \w+: /.test(error.message))) throw error;
      throw new InvalidInput(...error.message.split('\n'), "Give such an option as --with 'NAME: VALUE'.");
    });
    for (const note of notes) tell(note);
    return compare(bank, options.ledgerAccount, lines, days);
  });
  await printReport(options, 'breaks', report, breakSheet, reconciliationLines);
  if (!report.reconciled) process.exitCode = 1;
}

const COLUMNS = {
  kind: 'plain',
  day: 'day',
  external_id: 'text',
  statement: 'amount',
  bank: 'amount',
  line: 'id',
  cause_id: 'id',
  account: 'text',
  reference: 'text',
} as const satisfies Record<keyof Break, string>;

function cellsOf(each: Break): Break[keyof Break][] {
  return Object.keys(COLUMNS).map((key) => each[key as keyof Break]);
}

function breakSheet({ breaks }: Reconciliation): Sheet {
  return { columns: COLUMNS, chunks: [breaks.map(cellsOf)] };
}

const BREAKS_SHOWN = 100;

function reconciliationLines(report: Reconciliation): string[] {
  const { ledger_account, from, to, currency, lines, left_out, breaks } = report;
  const head = ['Break', 'Day', 'External id', 'Statement', 'Bank', 'Line', 'Event', 'Account', 'Reference'];
  return [
    `${ledger_account} from ${from} to ${to}, in ${currency}`,
    `Of ${counted(lines, 'line')}, ${grouped(report.matched_by_id)} matched by id and ${grouped(report.matched_by_amount_and_day)} by amount and day.`,
    ...(left_out > 0 ? [`Left out: ${counted(left_out, 'line')} of other days.`] : []),
    '',
    ...(breaks.length > 0 ? [...tabulate(head, breaks.slice(0, BREAKS_SHOWN).map(cellsOf)), ''] : []),
    breaks.length > 0 ? `${counted(breaks.length, 'break')}.` : 'It reconciles.',
    ...(breaks.length > BREAKS_SHOWN ? [`These are the first ${BREAKS_SHOWN}; --format csv has all.`] : []),
  ];
}
