import { expect } from 'chai';
import { Declined } from '#src/analysis/projection/declined.js';
import { isLiveBankBusy, runProjectionJob } from '#src/analysis/projection/job.js';
import { readAgain, findWhatIf } from '#src/analysis/projection/record.js';
import { ask } from '#src/analysis/what-if/what-if.js';
import { loadCatalogue } from '#src/rules/plugins.js';
import { documentOf } from '#src/scenario/document.js';
import { command, rows } from '../../support/bank.js';
import { save } from '../../support/scenario-files.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';

const SAVINGS = import.meta.resolve('#src/rules/products/savings.js');
const plugin = (edition) =>
  loadCatalogue(
    save(
      `import { savings } from '${SAVINGS}';\nexport default { ...savings, name: 'own' }; // ${edition}`,
      {},
      'own.mjs',
    ),
  );

const book = (rules) => ({
  start: '2026-01-01',
  end: '2026-01-02',
  products: { p: { rules, rate: '1' } },
  accounts: [{ account: 'a', product: 'p', balance: '100' }],
});

describe('a projection on a mixed fleet', () => {
  const place = useBanks();
  let able, edited, bank;

  async function asked(banks, name) {
    await ask(banks, await banks.find(bank.name), documentOf({ for: '2d', variants: [{ name: 'base' }] }), {
      name,
    });
    return findWhatIf(banks.host.database, name);
  }

  /** Gives the worker each job that is left, and then the what-if as it stands. */
  async function offer(banks, whatIf, declined = new Declined(banks.host, 0)) {
    const jobs = await rows(
      bank,
      `select job::int from daybook.what_if_runs where what_if_id = ${whatIf.id} order by is_last`,
    );
    for (const { job } of jobs)
      if (!(await declined.leaves(whatIf.id)))
        await runProjectionJob(banks, { what_if: whatIf.id, job }, declined);
    return readAgain(banks.host.database, whatIf);
  }

  before(async () => {
    able = seenWith(place.banks, { catalogue: await plugin(1) });
    edited = seenWith(place.banks, { catalogue: await plugin(2) });
    bank = await settledBank(able, book('own'));
  });

  it('is left by a worker that lacks its plugin or has another edition, to one that has it', async () => {
    const whatIf = await asked(able, 'left');
    for (const worker of [place.banks, edited])
      expect(await offer(worker, whatIf)).to.include({ status: 'running', done: 0 });
    expect((await offer(able, whatIf)).status).to.equal('done');
  });

  it('fails with the reason if no worker can run it', async () => {
    await rows(bank, 'delete from daybook.what_ifs');
    for (const [worker, why] of [
      [place.banks, 'base: account a: this build lacks the rules own@1'],
      [edited, 'The product own@1 has been edited'],
    ]) {
      const declined = new Declined(worker.host, 0);
      let whatIf = await asked(able, 'stuck');
      for (let tries = 0; tries < 9 && whatIf.status === 'running'; tries += 1)
        whatIf = await offer(worker, whatIf, declined);
      expect(whatIf.error).to.include(why);
    }
  });

  it('is resumed only under the same code, and with plugins is not shown again once done', async () => {
    const first = await asked(able, 'again');
    expect((await asked(able, 'again')).id).to.equal(first.id);
    const second = await asked(edited, 'again');
    expect(second.id).to.not.equal(first.id);
    await offer(edited, second);
    expect((await asked(edited, 'again')).status).to.equal('running');
  });

  it('gives way to a live bank that is taking payments, and not to a simulated one', async () => {
    const banks = seenWith(able, { wall: () => Date.parse('2026-01-01T12:00Z') });
    const live = await settledBank(banks, { ...book('savings'), end: undefined, clock: 'wall' });
    const pay = async (to) => {
      await command(to, 'payment', { to: 'a', amount: '1' });
      await rows(to, `update bank.events set raised_at = now() + interval '1 hour'`);
      return isLiveBankBusy(able);
    };
    expect([await pay(bank), await pay(live)]).to.eql([false, true]);
  });
});
