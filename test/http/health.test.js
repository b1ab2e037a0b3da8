import { expect } from 'chai';
import { rows, runBank } from '../support/bank.js';
import { holdOpen } from '../support/held-lock.js';
import { until } from '../support/waiting.js';
import { client, outcome, SHOP, useWeb } from '../support/web.js';

describe('health and whole reads over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  let api;
  let root;

  before(async () => {
    bank = await runBank(fleet.banks, { ...SHOP, name: 'shop' });
    api = await web.as(bank);
    root = client(web.url, await web.token('viewer'));
  });

  it('shows a day that is stuck in the status, in about.json and in the metrics, and then rest', async () => {
    await api.pay({ from: 'a', to: 'b', amount: '1' });
    const stuck = await holdOpen(fleet.url, `lock table ${bank.schema}.close_ledger in share mode`);
    await api.post('/clock/advance', { until: '2026-01-03' });
    await stuck.awaited();
    await until(async () => (await api.get('/status')).body.oldest_owed_seconds > 0);
    expect((await root.get('/about.json')).body.at_rest).to.equal(false);
    expect((await root.get('/metrics')).body)
      .to.contain('daybook_owed{bank="shop",what="days"} 1\n')
      .and.to.contain('daybook_payment_seconds_count{bank="shop"} 1\n')
      .and.to.contain('daybook_http_replies_total{route="pay",status="201"} 1\n')
      .and.to.match(/daybook_oldest_owed_seconds\{bank="shop"\} (?!0\n)/);
    await stuck.release();
    await until(async () => (await root.get('/about.json')).body.at_rest);
    expect((await root.get('/metrics')).body).to.contain('daybook_at_rest{bank="shop"} 1\n');
  });

  it('lists blocked accounts, and has them tried again', async () => {
    await rows(bank, `insert into bank.blocks (account, reason, retry_at) values ('b', 'why', '2200-01-01')`);
    expect((await api.get('/blocks')).body.data.map(({ reason }) => reason)).to.eql(['why']);
    expect((await api.post('/blocks/retry', undefined, 'retry')).body).to.eql({ accounts: 1 });
    await until(async () => (await api.get('/blocks')).body.data.length === 0);
    expect((await api.post('/blocks/retry', undefined, 'retry')).body).to.eql({ accounts: 1 });
  });

  it("retries a failed job, and gives its key's first reply again", async () => {
    const [{ id }] = await rows(
      bank,
      `insert into daybook_jobs.job (name, state, data, policy, completed_on)
        values ('schedule', 'failed', '{}', 'short', now()) returning id`,
    );
    const admin = client(`${web.url}/v1/jobs/${id}`, await web.token('admin'));
    const retry = async (key) => outcome(await admin.post('/retry', undefined, key));
    expect([await retry('a'), await retry('a'), await retry('b')]).to.eql(['202', '202', '409 not_failed']);
  });

  it('reads two whole banks at a time, while payments go on', async () => {
    const slow = await holdOpen(fleet.url, `lock table ${bank.schema}.refusals`);
    const download = async () => {
      const headers = { authorization: `Bearer ${await web.token('viewer')}` };
      return fetch(`${web.url}/v1/banks/shop/exports/refusals`, { headers });
    };
    const begun = await Promise.all([download(), download()]);
    expect(outcome(await api.get('/exports/balances'))).to.equal('503 overloaded');
    expect(outcome(await api.get('/verification'))).to.equal('503 overloaded');
    expect(outcome(await api.pay({ from: 'a', to: 'b', amount: '1' }))).to.equal('201');
    await begun[0].body.cancel();
    await slow.release();
    expect(await begun[1].text()).to.equal('at,from,to,amount,reason\n');
    const [balances, verdict] = await until(async () => {
      const replies = await Promise.all([api.get('/exports/balances'), api.get('/verification')]);
      return replies.every(({ status }) => status === 200) && replies;
    });
    expect(balances.body).to.contain('\na,saver,open,98.00,0.000000,');
    expect(verdict.body.ok).to.equal(true);
  });
});
