import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { tick } from '#src/postgres/timeline/tick.js';
import { asCsv, asJson, readExport } from '#src/postgres/exports/exports.js';
import { readIncome } from '#src/postgres/ledger/income.js';
import { readTrialBalance } from '#src/postgres/ledger/trial-balance.js';
import { explainAccount, explainPosting } from '#src/postgres/why/explanation.js';
import { postingId } from '#src/values/posting-id.js';
import { parseDay } from '#src/values/calendar/day.js';
import { beginBank, command, rows } from '../../support/bank.js';
import { MIXED_BOOK } from '../../support/mixed-book.js';
import { settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

const csvOf = async (bank, name) => (await text(asCsv(readExport(bank, name)))).trimEnd().split('\n');
const jsonOf = async (bank, name) => JSON.parse(await text(asJson(readExport(bank, name))));

describe('reading the books', () => {
  const place = useBanks();
  let bank;
  before(async () => {
    bank = await settledBank(place.banks, MIXED_BOOK);
  });

  describe('export', () => {
    it('keeps text from being a formula, and a negative amount a number', async () => {
      const lines = (await csvOf(bank, 'postings')).map((line) => line.replaceAll(/,\d+,/g, ',ID,'));
      expect(lines[0]).to.equal(
        'at,value_date,account,amount,balance,step,cause_id,cause_kind,reference,id,booked_on,ledger_account,counterparty',
      );
      expect(lines).to.include.members([
        "2026-01-30T09:00:00.000Z,2026-01-30,current,-10000.00,0.00,payment,ID,payment,'=SUM(A1:A9),current~2,2026-01-30,transfers,saver",
        '2026-01-30T10:00:00.000Z,2026-01-30,current,-1000.00,-1000.00,payment,ID,payment,"rent, ""flat 2""",current~3,2026-01-30,cash,',
      ]);
      expect(await csvOf(bank, 'refusals')).to.eql([
        'at,from,to,amount,reason',
        "2026-01-31T11:00:00.000Z,'@nobody,saver,5.00,unknown_account",
      ]);
    });

    it('gives JSON the text as it is, and null for what is missing', async () => {
      expect((await jsonOf(bank, 'refusals'))[0].from).to.equal('@nobody');
      expect((await jsonOf(bank, 'events'))[0]).to.include({ id: 1, parent_id: null, raised_by: 'scenario' });
    });

    it('lists every account in the middle of a pass, whatever its status', async () => {
      const accounts = ['closed', 'frozen', 'paid', 'waiting'].map((account) => ({
        account,
        product: 'saver',
        balance: '10000',
      }));
      const scenario = { products: { saver: MIXED_BOOK.products.saver }, accounts };
      const small = await settledBank(place.banks, scenario, { until: '2026-01-02' });
      await command(small, 'closing', { account: 'closed', outside: true });
      await command(small, 'freeze', { account: 'frozen' });
      await rows(small, "update bank.clock set target = '2026-01-03'");
      await tick(small);
      await command(small, 'payment', { to: 'paid', amount: '1' });
      expect((await csvOf(small, 'balances')).slice(1)).to.eql([
        'closed,saver,closed,0.00,0.000000,,,0.00,',
        'frozen,saver,frozen,10000.00,1.000000,3.65,,0.00,',
        'paid,saver,open,10001.00,2.000000,3.65,,0.00,',
        'waiting,saver,open,10000.00,1.000000,3.65,,0.00,',
      ]);
      expect(await jsonOf(small, 'refusals')).to.eql([]);
    });

    it('joins its chunks with no row lost', async () => {
      const empty = await beginBank(place.banks, {});
      await rows(
        empty,
        "insert into bank.refusals select now(), n, n, 'payment', 'a', 'b', 'no', '' from generate_series(1, 10001) n",
      );
      const amounts = (await jsonOf(empty, 'refusals')).map(({ amount }) => amount);
      expect([amounts.length, new Set(amounts).size, amounts.at(-1)]).to.eql([10_001, 10_001, '100.01']);
    });
  });

  describe('report income', () => {
    it('counts interest in the month that it accrued, by product', async () => {
      const { periods, from, to } = await readIncome(bank);
      expect([from, to, ...periods.map(({ period, days }) => `${period} ${days}`)]).to.eql([
        '2026-01-28',
        '2026-02-03',
        '2026-01 4',
        '2026-02 3',
      ]);
      const january = Object.fromEntries(periods[0].products.map((line) => [line.product, line]));
      expect(january.saver).to.include({
        average_balance: '15000.00',
        closing_balance: '20000.00',
        interest_paid: '6.00',
        margin: '0.00',
      });
      expect(january.current).to.include({ interest_paid: '2.00', interest_earned: '2.00' });
      expect(january.loan).to.include({ interest_earned: '12.00', margin: '7.30' });
      // Net cash is 20,500 for two days and 19,500 for two, so with the loan and the overdraft, earning assets average 30,500.
      expect(periods[0].total).to.include({ treasury: '8.00', net_interest_income: '10.00', margin: '2.99' });
    });

    it('narrows to days, sums by longer periods, and is empty where nothing has closed', async () => {
      const report = await readIncome(bank, {
        from: parseDay('2026-01-31'),
        to: parseDay('2026-02-01'),
        period: 'quarter',
      });
      expect(report.periods.map(({ period, days }) => [period, days])).to.eql([['2026-Q1', 2]]);
      expect(report.products.find(({ product }) => product === 'bond').interest_paid).to.equal('2.00');
      expect(await readIncome(bank, { from: parseDay('2030-01-01') })).to.deep.include({
        from: null,
        days: 0,
        periods: [],
      });
    });
  });

  describe('report trial-balance', () => {
    const linesOf = ({ lines }) => lines.map((line) => Object.values(line).join(' '));

    it('balances on every day, and leaves only fractions to rounding', async () => {
      for (let day = bank.start; day < parseDay(MIXED_BOOK.end); day += 1) {
        const sheet = await readTrialBalance(bank, day);
        expect(sheet).to.include({ balanced: true, debit: sheet.credit });
        const rounding = sheet.lines.filter((line) => line.ledger_account === 'interest_rounding');
        for (const { debit, credit } of rounding) expect(Number(debit) + Number(credit)).to.be.below(0.05);
      }
      expect(linesOf(await readTrialBalance(bank, bank.start))).to.include.members([
        'cash  20500.00 0.00',
        'accrued_interest saver 0.00 28.00',
        'accruals_brought_in  27.00 0.00',
        'treasury_income  0.00 2.05',
      ]);
    });

    it('shows an adjustment to interest beside what accrued, and a break as a break', async () => {
      const own = await settledBank(place.banks, MIXED_BOOK, { until: '2026-01-29' });
      await command(own, 'adjustment', {
        account: 'saver',
        amount: '3',
        ledger_account: 'interest_expense',
        reason: 'late',
      });
      const sheet = await readTrialBalance(await settle(own, '2026-01-30'));
      expect([sheet.balanced, ...linesOf(sheet)]).to.include.members([true, 'interest_expense  3.00 0.00']);
      await rows(own, "update bank.positions set balance = balance + 1 where day = '2026-01-30'");
      expect((await readTrialBalance(await settle(own, '2026-01-31'))).balanced).to.equal(false);
    });

    it('refuses a day that has not closed', async () => {
      expect((await failureOf(readTrialBalance(bank, parseDay(MIXED_BOOK.end)))).message).to.equal(
        'The last day closed is 2026-02-03',
      );
    });
  });

  describe('why', () => {
    const explained = async (account, step) =>
      (await explainAccount(bank, account, { limit: 10 })).postings.find((posting) => posting.step === step);
    const runsOf = ({ interest }) =>
      interest.runs.map(({ days, balance, rate, interest: sum }) => `${days} ${balance} ${rate} ${sum}`);
    const chainOf = ({ rates }) =>
      rates.at(-1).chain.map(({ kind, name, rate }) => `${kind} ${name} ${rate}`);

    it('shows the runs of days that sum to an interest posting', async () => {
      const posting = await explained('saver', 'apply');
      expect(runsOf(posting)).to.eql(['2 10000.00 3.65 2.000000', '2 20000.00 3.65 4.000000']);
      expect(posting.interest).to.include({ brought_forward: '27.004000', accrual: '33.004000' });
      expect(await explainPosting(bank, posting.id)).to.eql(posting);
    });

    it('finds each posting by the id that an export gives it', async () => {
      for (const { id, account, step, balance } of await jsonOf(bank, 'postings'))
        expect(await explainPosting(bank, postingId.parse(id))).to.include({ account, step, balance });
      expect(await explainPosting(bank, postingId.parse('saver~999'))).to.equal(undefined);
      expect(postingId.safeParse('saver~0').success).to.equal(false);
    });

    it('keeps overdraft interest apart from credit interest', async () => {
      expect(runsOf(await explained('current', 'apply'))).to.eql(['2 10000.00 3.65 2.000000']);
      expect(runsOf(await explained('current', 'charge'))).to.eql(['2 -1000.00 36.5 -2.000000']);
    });

    it("keeps a loan's late fees, which earn nothing, apart from what earns its locked rate", async () => {
      const terms = { rate: '7.3', fixed_rate: '3.65', fixed_months: 12, late_fee: '25' };
      const late = await settledBank(place.banks, {
        start: '2026-01-01',
        end: '2026-01-05',
        products: {
          loan: {
            rules: 'loan',
            ...terms,
            instalments: 300,
            every: '2 days',
            collection: 'awaited',
            grace_days: 0,
          },
        },
        accounts: [{ account: 'late', product: 'loan', balance: '10000' }],
        settings: [{ at: '2026-01-02', product: 'loan', key: 'fixed_rate', value: '5' }],
      });
      const { postings } = await explainAccount(late, 'late', { limit: 10 });
      const posting = postings.find(({ step }) => step === 'interest.2');
      expect(posting.interest.runs[0].bands).to.eql([
        { balance: '-10002.00', rate: '3.65', interest: '-2.000400' },
        { balance: '-25.00', rate: '0', interest: '0.000000' },
      ]);
      expect(chainOf(posting)).to.eql(['product loan 3.65']);
    });

    it('leads from an instalment through the policy to the publication', async () => {
      const posting = await explained('loan', 'instalment.1');
      expect(chainOf(posting)).to.eql(['product loan 14.6', 'policy lending 14.6', 'publication base 7.3']);
      expect(posting.rates[0].chain.at(-1)).to.include({
        at: '2026-01-30T12:00:00.000Z',
        raised_by: 'scenario',
      });
      expect(posting.causes.map(({ kind }) => kind)).to.eql(['continuation', 'opening']);
    });

    it("traces a bond's rate to the day that it was fixed", async () => {
      expect(chainOf(await explained('bond', 'apply'))).to.eql([
        'product bond 3.65',
        'publication base 3.65',
      ]);
    });

    it('narrows by value date and to the latest', async () => {
      const steps = async (narrowing) => {
        const { postings, more } = await explainAccount(bank, 'saver', { limit: 10, ...narrowing });
        return [...postings.map(({ step }) => step), more];
      };
      expect(await steps({ limit: 2 })).to.eql(['payment', 'apply', true]);
      expect(await steps({ from: parseDay('2026-01-29'), to: parseDay('2026-01-30') })).to.eql([
        'payment',
        false,
      ]);
    });
  });
});
