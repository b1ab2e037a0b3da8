import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import * as rules from 'daybook/rules';
import { checkPromises, TestBank } from 'daybook/testing';
import { blocksOf } from '../support/manual.js';
import { settledBank, useBanks } from '../support/stepping.js';

const RULES = JSON.stringify(import.meta.resolve('daybook/rules'));

function moduleOf(code) {
  return import(`data:text/javascript,${encodeURIComponent(code.replace("'daybook/rules'", RULES))}`);
}

/** A product made of the members that an example shows, and any that it leaves out. */
async function productWith(members, rest) {
  const shown = await moduleOf(`
    import { ${Object.keys(rules).join(', ')} } from 'daybook/rules';
    export default { ${members} };`);
  return rules.defineProduct({ name: 'shown', version: 1, ...rest, ...shown.default });
}

function scenarioOn(name) {
  return {
    start: '2027-12-01',
    end: '2028-02-02',
    products: { saver: { rules: name, rate: '3.65' } },
    accounts: [{ account: 'a', product: 'saver', balance: '10000' }],
  };
}

// The plugins' tutorial is run by test/rules/plugins.test.js, in a project of its own.
describe("the manual's programs", () => {
  const place = useBanks();
  const [, , action, quietDays] = blocksOf('docs/plugins.md', 'js');
  const parameters = (kinds) => ({ rate: kinds.rate });

  it('declare an action that pays', async () => {
    const bank = new TestBank(scenarioOn('shown'), [
      await productWith(action, { parameters, day: () => [] }),
    ]);
    bank.act('a', 'reward', { amount: '5' });
    expect(bank.account('a').balance).to.equal('10005.00');
  });

  it('promise quiet days truly', async () => {
    const product = await productWith(quietDays, { parameters });
    checkPromises(scenarioOn('shown'), [product]);
    const bank = new TestBank(scenarioOn('shown'), [product]).runUntil('2028-01-01');
    expect(bank.account('a').balance).to.equal('10031.00');
  });

  it('define a workflow that pays once it is approved', async () => {
    const { goodwill } = await moduleOf(blocksOf('docs/workflows.md', 'js')[0]);
    const bank = new TestBank(scenarioOn('savings'), [goodwill]);
    bank.start({ workflow: 'goodwill', account: 'a', amount: '25' });
    expect(bank.account('a').balance).to.equal('10000.00');
    bank.answer('a', 'yes');
    expect(bank.account('a').balance).to.equal('10025.00');
  });

  it("use the library, also in the program's own transaction", async () => {
    const accounts = [{ account: 'takings', product: 'saver' }];
    await settledBank(place.banks, { name: 'shop', end: '2026-01-02', accounts });
    const [opening, joining] = blocksOf('docs/library.md', 'js');
    const [beforeClosing, closing] = opening.split(/(?=await daybook\.close)/);
    const program = `
      import pg from 'pg';
      ${beforeClosing}
      const [pool, seat] = [new pg.Pool({ connectionString: process.env.DATABASE_URL }), 'A1'];
      await pool.query('create table orders (seat text, payment bigint)');
      {
        ${joining}
        client.release();
      }
      const [{ rowCount }, after] = [await pool.query('table orders'), await bank.getAccount({ account: 's1' })];
      console.log(balance, after.balance, rowCount);
      await pool.end();
      ${closing}`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
      env: { ...process.env, DATABASE_URL: place.url, FORCE_COLOR: '0' },
    });
    expect(stdout).to.equal('250.00 230.00 1\n');
  });
});
