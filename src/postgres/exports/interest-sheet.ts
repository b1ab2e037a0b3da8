/** The interest certificate as plain rows: one for each customer, through every page. */

import type { Bank } from '../bank/bank.js';
import { readInterestReport, type InterestQuery, type InterestReport } from '../ledger/interest-report.js';
import type { Cell, Sheet } from './exports.js';

const CUSTOMERS_AT_ONCE = 2000;

export async function* interestPages(
  bank: Bank,
  query: Omit<InterestQuery, 'limit'>,
): AsyncGenerator<InterestReport> {
  for (let { after } = query; ;) {
    const page = await readInterestReport(bank, { ...query, after, limit: CUSTOMERS_AT_ONCE });
    yield page;
    if (page.next === null) return;
    after = page.next;
  }
}

export function interestSheet(pages: AsyncIterable<InterestReport> | Iterable<InterestReport>): Sheet {
  async function* chunks(): AsyncGenerator<Cell[][]> {
    for await (const { from, to, data } of pages)
      yield data.map((each) => [
        each.customer,
        each.name,
        from,
        to,
        each.interest_paid,
        each.interest_charged,
      ]);
  }
  return {
    columns: {
      customer: 'text',
      name: 'text',
      from: 'day',
      to: 'day',
      interest_paid: 'amount',
      interest_charged: 'amount',
    },
    chunks: chunks(),
  };
}
