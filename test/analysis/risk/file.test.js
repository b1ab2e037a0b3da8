import { expect } from 'chai';
import { listRisks } from '#src/analysis/risk/risk.js';
import { FIRST_DAY, useRisk } from '../../support/risk.js';
import { expectErrors } from '../../support/scenario-files.js';

const PRODUCTS = {
  saver: { rules: 'savings', rate: '1' },
  bond: { rules: 'term_deposit', rate: '4', term_months: 12 },
  loan: { rules: 'loan', rate: '6', term_months: 12 },
};

const BOOK = {
  products: PRODUCTS,
  accounts: Object.keys(PRODUCTS).map((product) => ({ account: product, product, balance: '100' })),
};

const SOUND = { pass_through: { saver: '0' }, behaviour: { loan: { reprices: 'never' } } };

const behaving = (more) => ({ behaviour: { ...SOUND.behaviour, ...more } });
const core = (kind, percent, years) => behaving({ saver: { kind, core: percent, life_years: years } });

const FAULTS = [
  [{ behaviour: {} }, 'behaviour.loan: has loans at a rate that tracks nothing'],
  [{ pass_through: {} }, 'pass_through.saver: is required'],
  [core('transactional', '91', '5'), "behaviour.saver.core: is past Basel's cap of 90"],
  [core('retail', '70', '4.6'), "behaviour.saver.life_years: is past Basel's cap of 4.5"],
  [core('wholesale', '50.1', '4'), "is past Basel's cap of 50"],
  [behaving({ saver: { core: '50', life_years: '2' } }), 'behaviour.saver.kind: is required with core'],
  [behaving({ saver: { kind: 'retail', life_years: '2' } }), 'behaviour.saver.core: is required'],
  [
    behaving({ bond: { kind: 'retail', core: '5', life_years: '2' } }),
    'behaviour.bond.core: is for a deposit with no term',
  ],
  [behaving({ bond: { prepayment: '5' } }), 'behaviour.bond.prepayment: is for a loan'],
  [behaving({ saver: { reprices: 'never' } }), 'behaviour.saver.reprices: is for a loan'],
  [behaving({ savr: { attrition: '5' } }), 'behaviour.savr: is not a product; there are bond, loan, saver'],
  [behaving({ bond: { attrition: '101' } }), 'is not a percent from 0 to 100'],
  [{ series: { bsae: '1d' } }, 'series.bsae: is not a series; there are base'],
  [
    { shocks: { parallel: '275', short: '4', long: '2' } },
    'shocks.parallel: "275" is not a number of percentage points',
  ],
  [{ shocks: 'basle' }, 'shocks: must be basel'],
  [{ floor: 'uk' }, 'floor: must be one of'],
  [{ tier_1: '0' }, 'tier_1: "0" is not more than zero'],
  [{ teir_1: '5' }, 'teir_1: is an unknown key'],
  [{ treasury: { cash_rate: { tracks: 'bsae' } } }, 'bsae'],
  [{ curve: null }, 'curve'],
  [{}, 'Basel gives no sizes for NOK', { currency: 'NOK' }],
  [{}, 'series.base: is required', { market: { ...FIRST_DAY.market, swap5: { '2025-01-01': '4' } } }],
];

describe('a risk file', () => {
  const { place, ask, packOf } = useRisk();

  it('is refused, leaving nothing, where it is wrong or leaves out what would decide the answer', async () => {
    for (const [file, cause, book] of FAULTS)
      await expectErrors(ask({ ...BOOK, ...book }, { ...SOUND, ...file }), cause);
    expect(await listRisks(place.banks)).to.eql([]);
    expect(await ask(BOOK, { ...SOUND, ...core('retail', '70', '4.5') })).to.have.property('name');
  });

  it('gets a note on each percent that may have been meant as a fraction', async () => {
    const { notes } = await packOf(
      { products: PRODUCTS, accounts: [{ account: 's', product: 'saver', balance: '1000000' }] },
      {
        curve: { '1y': '0.044', '5y': '0.04' },
        shocks: { parallel: '0.02', short: '0.03', long: '0.01' },
        pass_through: { saver: '0.4' },
        behaviour: { saver: { kind: 'retail', core: '0.6', life_years: '2', attrition: '1' } },
      },
    );
    expect(notes).to.eql([
      "The curve's highest rate is read as 0.044%. If it means 4.4%, write that.",
      'The largest shock is read as 0.03%. If it means 3%, write that.',
      'The pass-through of saver is read as 0.4%. If it means 40%, write that.',
      'The core of saver is read as 0.6%. If it means 60%, write that.',
    ]);
  });
});
