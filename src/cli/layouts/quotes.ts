/** How a terminal shows a quote, a schedule and the report of arrears. */

import type { Quote } from '../../memory/quotes/quote.js';
import type { Schedule } from '../../memory/quotes/schedule.js';
import type { ArrearsReport } from '../../postgres/quotes/arrears.js';
import { decimalsIn, formatDecimal, parseDecimal } from '../../values/money/decimal.js';
import { grouped, pageLines, tabulate } from '../output.js';

export function scheduleLines({ schedule, total_payable }: Schedule): string[] {
  if (schedule.length === 0) return ['Nothing more is to be collected.'];
  const rows = schedule.map(({ date, amount, interest, principal, balance }) => [
    date,
    ...[amount, interest, principal, balance].map((each) => grouped(each)),
  ]);
  const head = ['Date', 'Amount', 'Interest', 'Principal', 'Balance'];
  const decimals = decimalsIn(total_payable);
  const fee = schedule.reduce(
    (left, { amount }) => left - parseDecimal(amount, decimals),
    parseDecimal(total_payable, decimals),
  );
  const withFee = fee > 0n ? `, with a fee of ${grouped(formatDecimal(fee, decimals))} at the opening` : '';
  return [...tabulate(head, rows), '', `Total payable: ${grouped(total_payable)}${withFee}`];
}

export function quoteLines(quote: Quote): string[] {
  if ('schedule' in quote) return [...scheduleLines(quote), ...(quote.apr ? [`APR: ${quote.apr}%`] : [])];
  const { aer, aer_without_bonus: plain, at_maturity, matures } = quote;
  return [
    `AER: ${aer}%${plain === aer ? '' : `, or ${plain}% without its bonus`}`,
    `${matures ? `On ${matures}` : 'After a year'}: ${grouped(at_maturity)}`,
  ];
}

export function arrearsLines({ day, products, total, accounts, next }: ArrearsReport): string[] {
  if (total.accounts === 0) return [`No account is in arrears on ${day}.`];
  const rows = [...products, { ...total, product: 'All' }].map((each) => [
    each.product,
    grouped(each.accounts),
    ...[...each.bands, each].map(({ arrears }) => grouped(arrears)),
    grouped(each.balance),
  ]);
  const bands = total.bands.map(({ days }) => `${days} days`);
  return [
    ...tabulate(['Product', 'Accounts', ...bands, 'Arrears', 'Owed'], rows),
    '',
    ...pageLines(
      { data: accounts, next },
      ['Account', 'Product', 'Days past due', 'Arrears', 'Owed'],
      (each) => [
        each.account,
        each.product,
        each.days_past_due,
        grouped(each.arrears),
        grouped(each.balance),
      ],
      'No more accounts follow.',
    ),
  ];
}
