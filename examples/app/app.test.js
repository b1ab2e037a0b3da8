import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { freshDatabase } from '../../test/support/database.js';

// At 3.65%, 100.00 earns a penny a day: for 1 day of January, 27 + 2 × 1 in February, and 2 × 31 in March.
const PRINTED = `Notifications
  2026-01-02  Your spending account is open
  2026-01-02  Your savings account is open
  2026-01-02  250.00 was paid into spending
  2026-01-31  100.00 was paid into savings
  2026-02-01  You earned 0.01 on savings
  2026-02-28  100.00 was paid into savings
  2026-03-01  You earned 0.29 on savings
  2026-03-31  Your standing order of 100.00 could not be paid
  2026-04-01  You earned 0.62 on savings

First Customer
  savings     200.92
  spending     50.00
`;

describe('the savings app', () => {
  let database;
  before(async () => (database = await freshDatabase()));
  after(() => database.drop());

  it('tells a customer what happened and shows their accounts, and does nothing twice when it is run again', async () => {
    const main = fileURLToPath(new URL('main.js', import.meta.url));
    const options = { env: { ...process.env, DATABASE_URL: database.url }, timeout: 100_000 };
    for (const run of ['first', 'second'])
      expect((await promisify(execFile)(process.execPath, [main], options)).stdout, run).to.equal(PRINTED);
  });
});
