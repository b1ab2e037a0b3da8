/** Three made-up files, each as one kind of system writes it. A cell is its text, and what a workbook would store. */

import { dated, formatted } from './workbook.js';

const cell = (text, stored) => ({ text, stored });

function date(iso, pattern) {
  const [year, month, day] = iso.split('-');
  return cell(
    pattern.replace('YYYY', year).replace('MM', month).replace('DD', day),
    dated(iso, pattern.toLowerCase()),
  );
}

const figure = (value, locale) => value.toLocaleString(locale, { minimumFractionDigits: 2 });

const uk = {
  day: (iso) => date(iso, 'DD/MM/YYYY'),
  money: (value) =>
    cell(`${value < 0 ? '-' : ''}£${figure(Math.abs(value), 'en-GB')}`, formatted(value, '"£"#,##0.00')),
  rate: (value) => cell(`${value}%`, formatted(value / 100, 10)),
  id: (value) => cell(String(value).padStart(8, '0'), formatted(value, '00000000')),
};

function societyRow(id, product, name, opened, matures, balance, rate, more = {}) {
  const { repay = null, dealEnd, arrears = 0, status = 'Live' } = more;
  const [days, money] = [
    [opened, matures, dealEnd].map((iso) => (iso ? uk.day(iso) : null)),
    [balance, arrears].map(uk.money),
  ];
  return [uk.id(id), product, name, ...days, ...money, uk.rate(rate), repay, status, 'Otley', `T${id % 3}`];
}

export const SOCIETY = {
  titles: [['Wharfe Valley Building Society'], ['Balances at close of business, 31 December 2025'], []],
  rows: [
    'Account No,Product Code,Customer Name,Start Date,Maturity Date,Deal End Date,Current Balance,Arrears Balance,Int Rate,Repay Type,Account Status,Branch,Mktg Seg'.split(
      ',',
    ),
    societyRow(4711, 'MTG/FIX', "O'Neill, Zoë", '2021-03-15', '2046-03-15', -150_000, 2.5, {
      repay: 'R',
      dealEnd: '2026-03-15',
    }),
    societyRow(4712, 'MTG/FIX', 'Patel, R', '2024-06-20', '2044-06-20', -50_000, 4.5, {
      repay: 'I',
      dealEnd: '2029-06-20',
    }),
    societyRow(4713, 'MTG SVR', 'Hale, M', '2010-01-25', '2035-01-25', -80_000.55, 7.25, {
      repay: 'R',
      arrears: 812.4,
    }),
    societyRow(4714, 'MTG SVR', 'Gone, A', '2000-02-14', '2020-02-14', 0, 7, {
      repay: 'R',
      status: 'Redeemed',
    }),
    societyRow(9001, 'EASY', 'Lund, K', '2018-11-30', null, 10_000, 3.65),
    societyRow(9002, 'EASY', 'Reed, T', '2025-05-02', null, 30_000, 1.65),
    societyRow(9003, 'BOND2', 'Moss, J', '2025-02-17', '2027-02-17', 20_000, 4.2),
    ['Total', null, null, null, null, null, uk.money(-220_000.55), null, null, null, null, null, null],
  ],
};

function tapeRow(id, program, funded, months, original, balance, rate, payment, state) {
  const figures = [original, balance, rate, payment].map((value) => cell(String(value), value));
  return [id, program, date(funded, 'MM/DD/YYYY'), `${months} months`, ...figures, state];
}

export const TAPE = {
  titles: [],
  rows: [
    'LOAN_NBR,PROGRAM,FUNDING_DT,LOAN_TERM,ORIG_AMT,CURRENT_UPB,NOTE_RATE,MONTHLY_PMT,PROP_ST'.split(','),
    tapeRow('L-1001', 'FRM30', '2020-03-05', 360, 300_000, 265_000.12, 0.0325, 1305.62, 'OH'),
    tapeRow('L-1002', 'FRM30', '2023-10-02', 360, 200_000, 195_500, 0.07125, 1347.44, 'TX'),
    tapeRow('L-1003', 'FRM15', '2022-07-11', 180, 120_000, 99_000.5, 0.045, 917.99, 'OH'),
    tapeRow('L-1004', 'FRM15', '2024-01-08', 180, 90_000, 82_000, 0.06, 759.47, 'CA'),
  ],
};

function statementRow(iso, text, amount, side, balance) {
  const [day, money] = [
    date(iso, 'DD.MM.YYYY'),
    [amount, balance].map((value) => cell(figure(value, 'de-DE'), formatted(value, 4))),
  ];
  return [day, day, text, money[0], side, money[1], 'EUR'];
}

/** The newest line is first, and the two on the 15th can be made in only one order. */
export const STATEMENT = {
  delimiter: ';',
  encoding: 'latin1',
  titles: [['Umsätze Girokonto'], ['Zeitraum', '01.01.2026 - 31.01.2026'], []],
  rows: [
    ['Buchungstag', 'Wertstellung', 'Verwendungszweck', 'Betrag', 'Soll/Haben', 'Saldo', 'Währung'],
    statementRow('2026-01-28', 'Bäckerei Müller', 12.4, 'S', 1187.6),
    statementRow('2026-01-15', 'Miete; Januar', 1450, 'S', 1200),
    statementRow('2026-01-15', 'Gehalt', 2500, 'H', 2650),
    statementRow('2026-01-05', 'Strom', 100, 'S', 150),
  ],
};

const textOf = (each) => each?.text ?? each;

export function csvOf({ titles, rows, delimiter = ',', encoding = 'utf8' }) {
  const quoted = (text) => (text?.includes(delimiter) ? `"${text}"` : text);
  const lines = [...titles, ...rows].map((cells) => cells.map(textOf).map(quoted).join(delimiter));
  return Buffer.from(`${lines.join('\r\n')}\r\n`, encoding);
}

/** `isText` says, from a cell's row and column, whether someone typed it in as text. */
export function cellsOf({ titles, rows }, isText = () => false) {
  const kept = rows.map((cells, row) =>
    cells.map((each, column) => (isText(row, column) ? textOf(each) : (each?.stored ?? each))),
  );
  return [...titles, ...kept];
}
