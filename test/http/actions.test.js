import { expect } from 'chai';
import { consoleRouter } from '#src/console/router.js';
import { Links } from '#src/console/links.js';
import { runBank } from '../support/bank.js';
import { signedIn } from '../support/console.js';
import { daybook, outcome, useWeb } from '../support/web.js';

const BOOK = {
  start: '2026-04-01',
  end: '2026-04-02',
  products: {
    loan: { rules: 'loan', rate: '12', day_count: '30/360', term_months: 6 },
    bond: { rules: 'term_deposit', rate: '3.65', term_months: 12, break_penalty_days: 10 },
  },
  accounts: [
    ...['a', 'b', 'c'].map((account) => ({ account, product: 'loan', balance: '1000' })),
    { account: 'bond', product: 'bond', balance: '10000' },
  ],
};

describe("a product's actions", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let bank;
  let maker;
  before(async () => {
    bank = await runBank(fleet.banks, { ...BOOK, approvals: { payments_over: '5000' } });
    maker = await web.as(bank, 'maker');
  });

  it('are listed with their fields, and refuse any other action or field', async () => {
    const { actions } = (await maker.get('/accounts/a/actions')).body;
    expect(actions.map(({ action }) => action)).to.eql([
      'holiday',
      'waive',
      'reschedule',
      'switch',
      'write_off',
    ]);
    expect(actions[0].input.required).to.eql(['instalments']);
    expect(outcome(await maker.post('/accounts/a/actions/constructor'))).to.match(/^4\d\d unknown_action$/);
    expect((await maker.post('/accounts/nobody/actions/write_off')).status).to.equal(404);
    for (const body of [{}, { instalments: 0 }, { instalments: 1, months: 1 }])
      expect((await maker.post('/accounts/a/actions/holiday', body)).status).to.equal(400);
  });

  it('act once for a key, and the account shows what was written off', async () => {
    const first = await maker.post('/accounts/a/actions/write_off', {}, 'once');
    expect(first.body).to.include({ balance: '0.00', written_off: '1000.33' });
    expect((await maker.post('/accounts/a/actions/write_off', {}, 'once')).body.cause_id).to.equal(
      first.body.cause_id,
    );
    await maker.pay({ to: 'a', amount: '40' });
    const shown = { balance: '0.00', written_off: '1000.33', recovered: '40.00' };
    expect((await maker.get('/accounts/a')).body).to.include(shown);
  });

  it('are on the command line and in the console', async () => {
    const words = ['accounts', 'act', 'b', 'reschedule', 'instalments=9', '--bank', bank.name, '--json'];
    expect(JSON.stringify(await daybook({ DATABASE_URL: fleet.url }, ...words))).to.contain('2027-01-01');
    const [person, path] = [await signedIn(web, 'maker'), new Links(bank.name).account('c')];
    expect(JSON.stringify(await person.get(path))).to.contain('How many to skip');
    const send = (instalments) => person.post(path, { do: 'act', action: 'holiday', instalments });
    expect([(await send('5')).status, (await send('1')).status]).to.eql([303, 422]);
  });

  it('wait for approval where they would pay out a large sum', async () => {
    expect((await maker.post('/accounts/bond/actions/break')).status).to.equal(202);
    expect((await maker.get('/accounts/bond')).body.status).to.equal('open');
  });

  it('wait under approvals.settings, with the schedule before and after', async () => {
    const gated = await runBank(fleet.banks, { ...BOOK, approvals: { settings: true } });
    const [asker, checker] = await Promise.all([web.as(gated, 'maker'), web.as(gated, 'checker')]);
    const { id } = (await asker.post('/accounts/a/actions/holiday', { instalments: 2 })).body.gate;
    const { before, after } = (await checker.get(`/gates/${id}`)).body.payload.schedule;
    const paid = (rows) =>
      rows.map(({ date, amount }) => `${date} ${amount}`).filter((row) => !row.endsWith(' 0.00'));
    expect([paid(before)[0], paid(after)[0]]).to.eql(['2026-05-01 172.55', '2026-07-01 261.43']);
    const page = await (await signedIn(web, 'checker')).get(new Links(gated.name).gate(id));
    expect(JSON.stringify(page)).to.contain('261.43');
    expect((await asker.get('/accounts/a/schedule')).body.schedule).to.eql(before);
    await checker.post(`/gates/${id}/resolution`, { intent: 'approve' });
    expect((await asker.get('/accounts/a/schedule')).body.schedule).to.eql(after);
  });
});
