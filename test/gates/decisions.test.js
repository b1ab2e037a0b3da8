import { expect } from 'chai';
import { consoleRouter } from '#src/console/router.js';
import { Links } from '#src/console/links.js';
import { ask, continueAt, defineWorkflow, post } from '#src/rules/index.js';
import { command, rows } from '../support/bank.js';
import { signedIn } from '../support/console.js';
import { balanceOf } from '../support/facts.js';
import { gatedBank, hold, proposePayment, statesOf } from '../support/gates.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { daybook, openWeb, outcome } from '../support/web.js';

const HOUR = 3_600_000;

/** Pays on anything but a rejection, at once or an hour later, and so leans on the bank's own check. */
const careless = defineWorkflow({
  name: 'careless',
  version: 1,
  parameters: (kinds) => ({ hours: kinds.count(0, 1).default(0) }),
  unchecked: () => ({}),
  start: () => [ask({ step: 'decide', question: 'Pay goodwill?' })],
  resume({ at, input }, { answer }) {
    if (answer?.outcome === 'rejected') return [];
    if (answer && input.hours > 0) return [continueAt(at + HOUR, 'later')];
    return [post({ step: 'goodwill', amount: 500n, ledgerAccount: 'interest_expense' })];
  },
});

describe('deciding a gate', () => {
  let web;
  after(() => web.stop());
  const place = useBanks({ plugins: [careless] });
  before(async () => (web = await openWeb(place.url, { pages: consoleRouter, plugins: [careless] })));

  const cli = (bank, ...words) => daybook({ DATABASE_URL: place.url }, ...words, '--bank', bank.name);
  const start = async (bank, input) => {
    await command(bank, 'instance', input);
    return Number((await rows(bank, 'select max(id) as id from bank.gates'))[0].id);
  };
  const bankWith = (names) =>
    settledBank(
      place.banks,
      {
        start: '2026-04-01',
        approvals: { settings: true },
        products: {
          saver: { rules: 'savings', rate: '0' },
          loan: { rules: 'loan', rate: '5', term_months: 12 },
        },
        accounts: names.map((account) => ({ account, product: 'saver' })),
      },
      { until: '2026-04-01' },
    );

  it('refuses a decision whose words disagree with it, and pays out no loan', async () => {
    const bank = await bankWith(['a']);
    const gate = await start(bank, {
      workflow: 'lending',
      account: 'l',
      product: 'loan',
      amount: '900',
      linked_account: 'a',
    });
    const [api, checker] = [await web.as(bank, 'checker'), await signedIn(web, 'checker')];
    const page = new Links(bank.name).gate(gate);
    for (const words of [
      { intent: 'approve', answer: 'no' },
      { intent: 'approve', answer: 'Not on this income' },
      { intent: 'approve', note: 'No.' },
      { intent: 'answer', answer: 'yes', note: 'no' },
      { intent: 'reject', answer: 'Yes' },
      { intent: 'dismiss', note: 'approved' },
    ]) {
      const { status, html } = await checker.post(page, { do: 'resolve', ...words });
      expect(
        [status, /Nothing was done.*id="fault-(answer|note)"/s.test(html)],
        JSON.stringify(words),
      ).to.eql([400, true]);
      expect(outcome(await api.post(`/gates/${gate}/resolution`, words))).to.equal('400 invalid_input');
    }
    const refused = await cli(
      bank,
      'gates',
      'approve',
      gate,
      '--by',
      'checker',
      '--answer',
      '{ approved: false }',
    );
    expect([refused.code, refused.stderr]).to.eql([
      2,
      'answer: says no, but this would approve. Change one of them\n',
    ]);
    expect(await balanceOf(bank, 'a')).to.equal(0);
    await checker.post(page, { do: 'resolve', intent: 'approve', answer: 'Yes.', note: 'no concerns' });
    expect(await balanceOf(bank, 'a')).to.equal(900_00);
    expect((await api.get(`/gates/${gate}`)).body).to.include({ answer: 'Yes.', note: 'no concerns' });
  });

  it("counts only an approval as a check on a plugin's workflow, at once or at a later step", async () => {
    const cases = [
      ['No.', 0],
      [{ approved: false }, 0],
      ['ask the branch', 0],
      [{ limit: 5 }, 0],
      ['Yes!', 500],
      [{ approved: true, limit: 5 }, 500],
    ];
    for (const hours of [0, 1]) {
      const bank = await bankWith(cases.map((_, index) => `a${index}`));
      const api = await web.as(bank, 'checker');
      const gates = [];
      for (const index of cases.keys())
        gates.push(await start(bank, { workflow: 'careless', account: `a${index}`, hours }));
      for (const [index, [answer]] of [...cases.entries()].reverse())
        expect(
          outcome(await api.post(`/gates/${gates[index]}/resolution`, { intent: 'answer', answer })),
        ).to.equal('200');
      await settle(bank, '2026-04-01T02:00');
      for (const [index, [answer, paid]] of cases.entries())
        expect(await balanceOf(bank, `a${index}`), JSON.stringify(answer)).to.equal(paid);
    }
  });

  it('lets a failed gate be given up from every surface, after which it can never pay', async () => {
    const bank = await gatedBank(place.banks);
    const to = new Links(bank.name);
    const [api, other] = [await web.as(bank, 'checker'), await web.as(bank, 'maker', 'other')];
    const maker = await signedIn(web, 'maker', { person: 'tester' });
    const ways = {
      checker: (gate) => api.post(`/gates/${gate}/give-up`),
      operator: async (gate) =>
        expect((await cli(bank, 'gates', 'give-up', gate, '--by', 'operator')).code).to.equal(0),
      async tester(gate) {
        expect(await maker.read(to.page('inbox'))).to.include('Give up');
        await maker.post(to.gate(gate), { do: 'give_up' });
      },
    };
    const gates = [];
    for (const [by, giveUp] of Object.entries(ways)) {
      const gate = await proposePayment(bank, '1200');
      expect(outcome(await api.post(`/gates/${gate}/give-up`))).to.equal('409 not_failed');
      await api.post(`/gates/${gate}/resolution`, { intent: 'approve' });
      expect(outcome(await other.post(`/gates/${gate}/give-up`))).to.equal('403 not_awaited');
      await giveUp(gate);
      expect((await api.get(`/gates/${gate}`)).body).to.include({ outcome: 'failed', given_up_by: by });
      gates.push(gate);
    }
    await command(bank, 'payment', { to: 'a', amount: '200' });
    const checker = await signedIn(web, 'checker');
    for (const gate of gates) {
      expect(outcome(await api.post(`/gates/${gate}/retry`))).to.equal('409 already_resolved');
      expect(await checker.read(to.gate(gate)))
        .to.include('Given up by')
        .and.not.include('Retry');
    }
    expect(await checker.read(to.page('inbox'))).not.to.include('Retry');
    expect(await balanceOf(bank, 'b')).to.equal(0);
  });

  it('discards the unsent messages of a gate that is given up', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await hold(bank, 'action');
    await rows(bank, "update bank.gates set status = 'resolved', applied_at = now(), outcome = 'failed'");
    await (await web.as(bank, 'checker')).post(`/gates/${gate}/give-up`);
    expect(await statesOf(bank)).to.eql(['discarded']);
  });

  it('takes every spelling of a name for one person, in decisions, the inbox and token revoke', async () => {
    const bank = await gatedBank(place.banks);
    const own = await proposePayment(bank, '600', { by: 'alice' });
    await start(bank, { workflow: 'kyc', account: 'new', product: 'saver', reviewer: 'Alice' });
    const spellings = ['ALICE', 'alice\u200B', 'al\u00ADice', '\uFF41lice', ' alice\u3164', '\u202Ealice'];
    for (const person of spellings) {
      const api = await web.as(bank, 'checker', person);
      expect(outcome(await api.post(`/gates/${own}/resolution`, { intent: 'approve' }))).to.equal(
        '403 own_request',
      );
      const inbox = await (
        await signedIn(web, 'checker', { person })
      ).read(new Links(bank.name).page('inbox'));
      expect(inbox.split('Your requests')[0])
        .to.include('Inbox 1 ')
        .and.include('holder of new')
        .and.not.include('Pay 600');
    }
    await web.token('checker', { person: 'alicia' });
    const { stdout } = await daybook({ DATABASE_URL: place.url }, 'token', 'revoke', 'alice');
    expect(stdout).to.equal(`Revoked ${2 * spellings.length} tokens.\n`);
  });
});
