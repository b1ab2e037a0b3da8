import { interestQuery } from '../../operations/customers.js';
import { parsed } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { interestPages, interestSheet } from '../../postgres/exports/interest-sheet.js';
import type { InterestReport } from '../../postgres/ledger/interest-report.js';
import { grouped, tabulate } from '../output.js';
import { withBank } from '../with-bank.js';
import { printReport, type ReportOptions } from './report.js';

export async function interest(
  options: ReportOptions & { taxYear: string; starts?: string; customer?: string },
): Promise<void> {
  const { taxYear: tax_year, starts, customer } = options;
  const query = parsed(interestQuery, { tax_year, starts, customer });
  const report = await withBank(options, async (bank) => {
    const pages: InterestReport[] = [];
    for await (const page of interestPages(bank, query)) pages.push(page);
    return { ...(pages.at(-1) as InterestReport), data: pages.flatMap(({ data }) => data) };
  });
  if (customer !== undefined) found(report.data[0], 'customer', customer);
  await printReport(options, 'interest', report, () => interestSheet([report]), interestLines);
}

function interestLines({ from, to, currency, data, notes }: InterestReport): string[] {
  if (data.length === 0) return ['This bank has no customers.'];
  const rows = data.map((each) => [
    each.customer,
    each.name,
    grouped(each.interest_paid),
    grouped(each.interest_charged),
  ]);
  return [
    `Interest from ${from} to ${to}, in ${currency}`,
    '',
    ...tabulate(['Customer', 'Name', 'Paid to them', 'Charged'], rows),
    ...notes.flatMap((note) => ['', note]),
  ];
}
