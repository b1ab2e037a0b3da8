import { expect } from 'chai';
import { typing } from '../support/printed.js';
import { seenWith, settledBank, useBanks } from '../support/stepping.js';

describe("a lender's commands", () => {
  const place = useBanks();
  const typed = typing(place, '--bank', 'lender');
  const fix = { rules: 'loan', rate: '0', term_months: 12, fee: '99' };
  before(() =>
    settledBank(place.banks, {
      name: 'lender',
      end: '2026-01-02',
      market: { base: { '2025-01-01': '4' } },
      products: { fix, tracker: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 12 } },
    }),
  );

  it("name the fee that is in a quote's total and not in its rows", async () => {
    expect(await typed('quote fix 1200')).to.include('1,299.00, with a fee of 99.00 at the opening');
    expect(await typed('quote tracker 1200')).to.not.include('fee');
  });

  it('sum each product once in a report of arrears that is longer than a page', async () => {
    const loan = { product: 'fix', balance: '-1200', arrears: '1' };
    const accounts = Array.from({ length: 1001 }, (_, index) => ({ ...loan, account: `l${index}` }));
    await settledBank(seenWith(place.banks, { shardSize: 2000 }), {
      name: 'behind',
      end: '2026-01-02',
      products: { fix },
      accounts,
    });
    const report = JSON.parse(await typing(place)('report arrears --limit 2000 --json --bank behind'));
    expect([report.products.map(({ arrears }) => arrears), report.accounts.length]).to.eql([
      ['1001.00'],
      1001,
    ]);
  });

  it("show a product's rates, now and ahead", async () => {
    await typed('publish base 5 --at 2026-02-01');
    await typed('set late_fee 25 --product tracker --at 2026-03-01');
    const shown = await typed('products show tracker');
    expect(shown).to.match(/^rate +now +6 +base at 4% plus 2\nrate +2026-02-01\S+ +7 +base at 5% plus 2$/m);
    expect(shown).to.match(/^term_months +12$/m);
    expect(shown).to.match(/^late_fee +2026-03-01\S+ +25 /m);
  });

  it('list actions on lines of their own, and say how each left the account', async () => {
    await typed('accounts open a --product fix --amount 1200');
    expect(await typed('accounts show a')).to.match(/^next_payment +100\.00 on 2026-02-02$/m);
    expect(await typed('accounts actions a')).to.match(/^holiday instalments=\n {2}Skip/);
    expect(await typed('accounts act a holiday instalments=2')).to.match(/Balance -1,200\.00, rate 0%\.$/);
    expect(await typed('accounts act a reschedule instalments=10')).to.include(
      'Balance -1,200.00, rate 0%, instalment 120.00.',
    );
    expect(await typed('accounts act a write_off')).to.include('1,200.00 stands written off.');
  });

  it('name the new loan that owes a payment reversed from a closed one', async () => {
    await typed('accounts open b --product fix --amount 1200');
    const { id } = JSON.parse(await typed('pay 1200 --to b --json'));
    expect(await typed('reverse', id)).to.match(/^Paid back 1,200\.00 .* a new one, b-2, owes it\.$/);
  });
});
