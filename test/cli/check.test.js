import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { save } from '../support/scenario-files.js';

function check(balance, ...options) {
  const path = save({ accounts: 'a.csv' }, { 'a.csv': `account,product,balance\na,saver,${balance}\n` });
  const env = { ...process.env, DATABASE_URL: 'no database' };
  return spawnSync(process.execPath, ['dist/src/cli/main.js', 'check', path, ...options], {
    env,
    encoding: 'utf8',
  });
}

describe('daybook check', () => {
  it('prints totals by product, with no database', () => {
    const { status, stdout } = check('1234.5');
    expect(status).to.equal(0);
    expect(stdout).to.match(/^saver +savings@1 +1 +1,234\.50 +1\.5%$/m);
  });

  it('exits 1 and names each account that would be refused', () => {
    const { status, stdout } = check('-5');
    expect(status).to.equal(1);
    expect(stdout).to.include('a (saver), negative_balance: a cannot open overdrawn');
  });

  it('exits 2 with the errors, as JSON too if asked', () => {
    const { status, stdout, stderr } = check('10.005', '--json');
    expect(status).to.equal(2);
    expect(stderr).to.include('a.csv: line 2, column 3 (balance): "10.005" has more than 2 decimals');
    expect(JSON.parse(stdout)).to.deep.equal({ ok: false, errors: [stderr.trim()] });
  });
});
