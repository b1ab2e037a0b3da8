import { expect } from 'chai';
import { useFleet } from '../support/bank.js';
import { save } from '../support/scenario-files.js';
import { daybook } from '../support/web.js';

describe('daybook run', () => {
  const fleet = useFleet();
  const run = (scenario) =>
    daybook({ DATABASE_URL: fleet.url }, 'run', save({ end: '2026-01-03', ...scenario }), '--workers', '0');

  it('exits 1 if it drops part of the opening book, and again when it resumes', async () => {
    const accounts = [{ account: 'ended', product: 'mortgage', balance: 700, opened: '1999-01-01' }];
    for (const _ of ['first', 'again']) {
      const { code, stderr } = await run({ name: 'dropped', accounts });
      expect(stderr).to.include('lacks 1 account of its opening book');
      expect(code).to.equal(1);
    }
  });

  it('exits 0 where only new business and payments are refused', async () => {
    const accounts = [{ account: 'new', product: 'saver', balance: -1, opened: '2026-01-02' }];
    const { code, stdout } = await run({
      name: 'declined',
      accounts,
      payments: [{ at: '2026-01-01', to: 'nobody', amount: 1 }],
    });
    expect(stdout).to.include('1 negative_balance, 1 unknown_account');
    expect(code).to.equal(0);
  });
});
