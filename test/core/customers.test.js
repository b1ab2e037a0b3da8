import { expect } from 'chai';
import { scenarioOf } from '../support/scenario-files.js';
import { useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';

describe("a scenario's customers", () => {
  const place = useBanks();

  it('are judged alike in memory and in Postgres, and their names are no part of the digest', async () => {
    const at = '2026-01-03';
    const scenario = (name) => ({
      start: '2026-01-01',
      end: '2026-01-04',
      require_kyc: true,
      products: {
        saver: { rules: 'savings', rate: '1' },
        loan: { rules: 'loan', rate: '5', term_months: 12 },
      },
      accounts: [
        { account: 'a', product: 'saver', customer: '007', name },
        { account: 'b', product: 'saver', name },
      ],
      workflows: [
        { at: '2026-01-01', workflow: 'kyc', customer: '007' },
        { at: '2026-01-01', workflow: 'kyc', account: 'c', product: 'saver', name },
        { at, workflow: 'lending', account: 'l', product: 'loan', amount: '5', name },
      ],
      staff: [{ name: 'reviewer', after: '1 day' }],
      commands: [
        { at, command: 'customer', customer: 'new', name },
        { at, command: 'open', account: 'd', product: 'saver', holders: ['007', 'new'] },
        { at, command: 'open', account: 'd', product: 'saver', holders: ['007', 'account:c'] },
        { at, command: 'erase', customer: 'account:b' },
        { at, command: 'holders', account: 'b', holders: ['007'] },
        { at, command: 'erase', customer: 'account:b' },
        { at, command: 'correct', customer: 'account:b', name },
      ],
    });
    const digests = [];
    for (const name of ['One', 'Other']) {
      const both = await runInBoth(place.banks, await scenarioOf({ ...scenario(name), name }));
      await expectAgreement(both);
      expect(both.memory.store.refusals.map(({ kind, refusal }) => `${kind} ${refusal.code}`)).to.eql([
        'instance kyc_required',
        'opening kyc_required',
        'erasure accounts_open',
        'customer_correction customer_erased',
      ]);
      digests.push(both.memory.digest());
    }
    expect(digests[0]).to.equal(digests[1]);
  });
});
