import { expect } from 'chai';
import { text } from 'node:stream/consumers';
import { prune } from '#src/postgres/audit/prune.js';
import { asJson, readExport } from '#src/postgres/exports/exports.js';
import { readLedgerStatement } from '#src/postgres/ledger/ledger-statement.js';
import { readTrialBalance } from '#src/postgres/ledger/trial-balance.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { expectJournalToSum, minorUnits } from '../../support/journal.js';
import { MIXED_BOOK } from '../../support/mixed-book.js';
import { randomScenario } from '../../support/random-scenarios.js';
import { settledBank, useBanks } from '../../support/stepping.js';

const journalOf = async (bank) => JSON.parse(await text(asJson(readExport(bank, 'journal'))));
const net = (rows) => rows.reduce((sum, row) => sum + minorUnits(row.debit) - minorUnits(row.credit), 0n);

describe('the journal', () => {
  const place = useBanks();

  it('has each day of interest as it accrues, and nothing more when it is posted', async () => {
    const bank = await settledBank(place.banks, {
      start: '2026-01-30',
      end: '2026-02-02',
      treasury: { cash_rate: '0' },
      products: { saver: { rules: 'savings', rate: '3.65' } },
      accounts: [{ account: 'a', product: 'saver', balance: '10000' }],
    });
    expect((await journalOf(bank)).map((row) => Object.values(row).join())).to.eql([
      '2026-01-30,cash,,10000.00,0.00',
      '2026-01-30,customer_balances,saver,0.00,10000.00',
      '2026-01-30,accrued_interest,saver,0.00,1.00',
      '2026-01-30,interest_expense,saver,1.00,0.00',
      '2026-01-31,accrued_interest,saver,0.00,1.00',
      '2026-01-31,interest_expense,saver,1.00,0.00',
      '2026-02-01,customer_balances,saver,0.00,2.00',
      '2026-02-01,accrued_interest,saver,1.00,0.00',
      '2026-02-01,interest_expense,saver,1.00,0.00',
    ]);
  });

  it('is the same once a month has been pruned', async () => {
    const bank = await settledBank(place.banks, MIXED_BOOK);
    const before = await journalOf(bank);
    expect((await prune(bank, parseDay('2026-02-01'))).months).to.have.length(1);
    expect(await journalOf(bank)).to.eql(before);
    await expectJournalToSum(before, (day) => readTrialBalance(bank, parseDay(day)));
  });

  for (const seed of [1, 2]) {
    it(`balances each day and sums to each trial balance, as each ledger account's statement does (seed ${seed})`, async () => {
      const bank = await settledBank(place.banks, randomScenario(seed));
      await expectJournalToSum(await journalOf(bank), (day) => readTrialBalance(bank, parseDay(day)));

      const { day, lines } = await readTrialBalance(bank);
      const period = { from: bank.start + 1, to: parseDay(day), limit: 7 };
      for (const name of new Set(lines.map((line) => line.ledger_account))) {
        let page = await readLedgerStatement(bank, name, period);
        let balance = minorUnits(page.opening_balance);
        for (;;) {
          for (const entry of page.entries) {
            expect(entry.day > formatDay(bank.start) && entry.day <= day, entry.day).to.equal(true);
            expect(minorUnits(entry.balance), name).to.equal((balance += net([entry])));
          }
          if (page.next === null) break;
          page = await readLedgerStatement(bank, name, { ...period, after: Number(page.next), limit: 100 });
        }
        expect(minorUnits(page.closing_balance), name).to.equal(balance);
        expect(balance, name).to.equal(net(lines.filter((line) => line.ledger_account === name)));
      }
    });
  }
});
