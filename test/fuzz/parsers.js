/**
 * Each parser, with sound samples of its input. `read` throws InvalidInput, or checks that what was read is sound.
 * One with a `cost` gets so many times fewer inputs.
 */

import assert from 'node:assert/strict';
import { duration } from '#src/analysis/fork/advance.js';
import { readCurve } from '#src/analysis/risk/curve-input.js';
import { parseTenor } from '#src/analysis/risk/curve.js';
import { parsed } from '#src/operations/input.js';
import { parsePeriod } from '#src/values/calendar/period.js';
import { readDocument } from '#src/scenario/document.js';
import { cleanDate, parseDateFormat } from '#src/scenario/files/dates.js';
import { cleanCount, cleanNumber, percentOf } from '#src/scenario/files/numbers.js';
import { Calendar } from '#src/values/calendar/calendar.js';
import { formatDay, formatInstant, parseDay } from '#src/values/calendar/day.js';
import { readWith } from '#src/values/fields.js';
import { formatAmount, parseAmount } from '#src/values/money/amount.js';
import { formatRate, parseRate } from '#src/values/money/rate.js';
import { loadFile, save } from '../support/scenario-files.js';

const POUNDS = { code: 'GBP', decimals: 2 };
const SANTIAGO = new Calendar('America/Santiago');

/** Reads one value as a request's field is read. */
function field(samples, parse, isSound) {
  const schema = typeof parse === 'function' ? readWith(parse) : parse;
  return { samples, read: (text) => assert(isSound(parsed(schema, text)), 'what was read is not sound') };
}

const instant = (text) => SANTIAGO.parseInstant(text);
const amount = (text) => parseAmount(text, POUNDS);
const isInstant = (at) => Number.isSafeInteger(at) && Date.parse(formatInstant(at)) === at;
const isAmount = (pence) => amount(formatAmount(pence, POUNDS)) === pence;
const isRate = (rate) => parseRate(formatRate(rate)) === rate;
const isLength = (period) => Object.values(period).every((count) => Number.isInteger(count) && count >= 0);

const INSTANTS = ['2026-09-06', '2026-09-06T00:30', '2250-12-31 23:59:59.999-23:59', '1600-01-01T00:00:00Z'];
const WRITTEN_DATES = [
  '31/01/2026',
  '1.2.26 9:30 pm',
  'Sat, 31st Jan 2026',
  'Feb 29, 2024 00:00 GMT+1',
  '20260131',
];
const WRITTEN_AMOUNTS = ['£1,234.50', '(1.234,50)', "1'234.50 DR", '1.5E+03', '−12,34,567.00 GBP'];

function file(section, samples, isSound) {
  const read = async (csv) => assert(isSound(await loadFile(section, csv)), 'what was read is not sound');
  return { samples, read, cost: 20 };
}

async function curve(yaml, files) {
  const { points } = await readCurve(await readDocument(save(yaml, files)), parseDay('2026-05-06'));
  const isInOrder = ({ years }, n) => years >= 0 && years > (points[n - 1]?.years ?? -1);
  assert(points.length > 0 && points.every(isInOrder) && points.every(({ rate }) => Math.abs(rate) <= 100));
}

export const PARSERS = {
  dates: {
    day: field(['2026-01-31', '2024-02-29'], parseDay, (day) => parseDay(formatDay(day)) === day),
    instant: field(INSTANTS, instant, isInstant),
    'written date': field(WRITTEN_DATES, (text) => instant(cleanDate(text)), isInstant),
    'date with its year first': field(
      ['26-01-31', '260131'],
      (text) => instant(cleanDate(text, 'ymd')),
      isInstant,
    ),
    'date format': field(
      ['DD/MM/YYYY', '%m/%d/%y', 'day-first'],
      parseDateFormat,
      (order) => order.length === 3,
    ),
  },
  amounts: {
    amount: field(['1234.50', '-0.01', '+.5'], amount, isAmount),
    rate: field(['3.65', '-0.000001', '2000'], parseRate, isRate),
    'written amount': field(
      WRITTEN_AMOUNTS,
      (text) => amount(cleanNumber(text, '.', ['gbp', '£'])),
      isAmount,
    ),
    'amount with a comma': field(
      WRITTEN_AMOUNTS,
      (text) => amount(cleanNumber(text, ',', ['gbp'])),
      isAmount,
    ),
    'rate as a fraction': field(['0.045', '4,5 %', '4.5E-02'], (text) => parseRate(percentOf(text)), isRate),
  },
  periods: {
    period: field(['2 weeks', 'month', '5 years'], parsePeriod, isLength),
    length: field(['30d', '12 months', '5y'], duration, isLength),
    tenor: field(['O/N', '18 months', '1,5y'], parseTenor, (years) => years >= 0 && years <= 150),
    term: field(
      ['36 months', '3 Jahre', '3.6E+01'],
      (text) => cleanCount(text, 'months'),
      (text) => typeof text === 'string',
    ),
  },
  headers: {
    accounts: file(
      'accounts',
      [
        'Account No,Product,Balance (£),Opened\nA1,saver,"1,200.50",31/01/2025\nA2,saver,3,01/02/2025\n',
        'Extract\n\naccount;product;balance;rate %;term (years)\nL1;mortgage;9.000,00;4,5;25\n',
      ],
      ({ openings }) => openings.every(({ balance }) => isAmount(balance)),
    ),
    payments: file(
      'payments',
      [
        'at,from,to,amount,reference\n2026-01-02T09:30,a,b,12.50,Rent\n',
        'Date\tAccount\tPaid out\tPaid in\tBalance\n13 Jan 2026\ta\t\t10.00\t10.00\n14 Jan 2026\ta\t4.00\t\t6.00\n',
      ],
      ({ payments }) => payments.every((payment) => isInstant(payment.at) && isAmount(payment.amount)),
    ),
    series: file(
      'market',
      [
        '"Date Changed","Rate"\n18 Dec 25,3.75\n07 Aug 25,4.00\n',
        'observation_date,DFF\n2025-12-01,3.89\n2025-12-02,.\n',
      ],
      ({ publications }) => publications.every(({ at, rate }) => isInstant(at) && isRate(rate)),
    ),
  },
  curves: {
    map: { samples: ['curve: { 1y: 4, 18m: 4.25%, 10y: -0.5 }'], read: (yaml) => curve(yaml), cost: 10 },
    file: {
      samples: [
        'tenor,rate\n1y,4\n10y,4.5\n',
        'years;spot (%)\n0,5;4,1\n2;4\n',
        'Date,1 Mo,2 Yr\n05/05/2026,4.3,3.9\n04/30/2026,4.2,\n',
      ],
      read: (csv) => curve('curve: c.csv', { 'c.csv': csv }),
      cost: 10,
    },
  },
};
