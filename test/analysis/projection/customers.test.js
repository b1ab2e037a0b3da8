import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { snapshotOfScenario } from '#src/analysis/projection/memory-snapshot.js';
import { begin, expectEqualToForks, figuresOf } from '../../support/projections.js';
import { catalogue, scenarioOf } from '../../support/scenario-files.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';

const [BEFORE, AFTER, UNTIL] = ['2026-01-03T12:00', '2026-01-05', '2026-01-09'];

const loanTo = (customer, amount, at = AFTER) => {
  return { at, workflow: 'lending', account: `loan-${amount}`, product: 'loan', amount, customer };
};

/** It ends between the checks of `passed` and `late`. Nobody checks `never`. */
const BOOK = {
  start: '2026-01-01',
  end: '2026-01-04',
  require_kyc: true,
  retain_years: 1,
  products: { saver: { rules: 'savings', rate: '1' }, loan: { rules: 'loan', rate: '5', term_months: 12 } },
  accounts: [
    ...['passed', 'late', 'never', 'left'].map((customer) => ({
      account: customer,
      product: 'saver',
      customer,
    })),
    { account: 'ahead', product: 'saver', customer: 'saving', opened: AFTER },
  ],
  staff: [{ name: 'reviewer', after: '1 day' }],
  workflows: [
    { at: '2026-01-01', workflow: 'kyc', customer: 'passed' },
    { at: BEFORE, workflow: 'kyc', customer: 'late' },
    loanTo('passed', '100', BEFORE),
    loanTo('late', '200'),
    loanTo('never', '400'),
    loanTo('nobody', '800'),
    loanTo('new', '1600', '2026-01-06'),
  ],
  commands: [
    { at: '2026-01-03', command: 'holders', account: 'left', holders: ['passed'] },
    { at: AFTER, command: 'customer', customer: 'new', name: 'A name' },
    { at: AFTER, command: 'open', account: 'both', product: 'saver', holders: ['passed', 'never'] },
    ...['never', 'saving', 'left', 'new'].map((customer) => ({ at: AFTER, command: 'erase', customer })),
  ],
};

describe("a projection's customers", () => {
  const place = useBanks();

  it("are judged as a fork's are, though their checks and their accounts fall in different parts", async () => {
    const banks = seenWith(place.banks, { shardSize: 1 });
    await startProjections(banks);
    const { figures } = await expectEqualToForks(banks, await settledBank(banks, BOOK), [{}], UNTIL);
    const [{ closes, refusals }] = figures;
    expect(closes.at(-1).products[0]).to.include({ product: 'loan', balance: -30_000n });
    expect(Object.keys(refusals).map((key) => key.split(' ')[2])).to.have.members([
      'kyc_required',
      'kyc_required',
      'unknown_customer',
      'customer_erased',
      'accounts_open',
      'retention_period',
    ]);
    const inMemory = await snapshotOfScenario(await scenarioOf(BOOK), catalogue, 0);
    expect(await figuresOf(banks, await begin(banks, inMemory, [{}], UNTIL))).to.eql(figures);
  });
});
