import { expect } from 'chai';
import { originOf } from '#src/analysis/fork/origin.js';
import { banksOfSet, beginVariants } from '#src/analysis/fork/variants.js';
import { documentOf } from '#src/scenario/document.js';
import { forkOf, SMALL } from '../../support/forks.js';
import { expectErrors } from '../../support/scenario-files.js';
import { settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

const SET = {
  for: '2d',
  treasury: { cash_rate: 0 },
  variants: [{ name: 'base' }, { name: 'up', market: { base: { shift: 1 } } }],
};

describe('a set of variants', () => {
  const place = useBanks();
  const namesIn = async (set) => (await banksOfSet(place.banks, set)).map(({ name }) => name);
  const idsOf = ({ forks }) => forks.map(({ id }) => id);

  it('is taken up again after a crash, at the instant that it began from, and replaced for another run', async () => {
    const source = await settledBank(place.banks, SMALL);
    const begin = (run, told) =>
      beginVariants(place.banks, source, documentOf(SET), { set: 'rates', run, told });
    await failureOf(begin('1', (text) => expect(text).not.to.contain('rates.up')));
    const { id } = await place.banks.find('rates.base');
    await settle(source, '2026-01-31');
    const resumed = await begin('1');
    expect(resumed.forks.map((fork) => [originOf(fork).source, originOf(fork).at])).to.eql(
      Array(2).fill([source.name, Date.parse('2026-01-30')]),
    );
    expect([resumed.forks[0].id, resumed.until]).to.eql([id, Date.parse('2026-02-01')]);
    expect(idsOf(await begin('1'))).to.eql(idsOf(resumed));
    const next = await begin('2');
    expect(idsOf(next)).not.to.include.members([id]);
    expect([next.until, await namesIn('rates')]).to.eql([
      Date.parse('2026-02-02'),
      ['rates.base', 'rates.up'],
    ]);
  });

  it('never replaces a bank that it did not make, and names what is wrong with it', async () => {
    const source = await settledBank(place.banks, { ...SMALL, name: 'mine.up' });
    const other = await forkOf(place.banks, source);
    const begin = (variants, set = 'bad') =>
      beginVariants(place.banks, other, documentOf(variants), { set, run: '' });
    expect((await failureOf(begin(SET, 'mine'))).code).to.equal('bank_exists');
    await expectErrors(
      begin({ variants: [{ name: 'a' }, { name: 'a' }] }),
      'for: give one of',
      'variants.1.name: is given twice',
    );
    await expectErrors(
      begin({ variants: SET.variants, until: '2026-01-30T09:00' }),
      'until: must reach a day after',
    );
    await expectErrors(
      begin({ for: '1d', variants: [{ name: 'a', payments: 'file.csv' }] }),
      'variants.0.payments: must be given in full',
    );
    await expectErrors(
      begin({ for: '1d', variants: [{ name: 'a', products: { quick: { rat: 1 } } }] }),
      'a: products.quick.rat',
    );
    expect([await namesIn('bad'), await namesIn('mine')]).to.eql([[], []]);
  });
});
