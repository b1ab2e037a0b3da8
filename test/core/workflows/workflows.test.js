import { expect } from 'chai';
import { resolveGate } from '#src/gates/decisions.js';
import { listGates } from '#src/postgres/gates/views.js';
import { readDigest } from '#src/postgres/audit/digest.js';
import { verify } from '#src/postgres/audit/verify.js';
import { readInstance } from '#src/postgres/history/instances.js';
import { ask, call, cancel, continueAt, defineWorkflow, post, savings, send, z } from '#src/rules/index.js';
import { command } from '../../support/bank.js';
import { balanceOf, blocksOf, column, expectSameFacts, statusOf } from '../../support/facts.js';
import { rebuilt, seenWith, settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

const HOUR = 3_600_000;

const gift = post({ step: 'gift', amount: 500n, ledgerAccount: 'goodwill' });

const PLANS = {
  gift: [gift],
  throws: undefined,
  keeps: [{ kind: 'keep', state: {} }],
  repeats: [send({ step: 'hello', type: 'test.again' })],
  letters: [
    send({ step: 'offer', type: 'test.offer', draft: true }),
    call({ step: 'check', type: 'test.check' }),
  ],
};

/** Carries out one of the plans after an hour. It claims that approvals have nothing to cover. */
const later = defineWorkflow({
  name: 'later',
  version: 1,
  parameters: () => ({ plan: z.enum(Object.keys(PLANS)) }),
  unchecked: () => ({}),
  start: ({ at }) => [send({ step: 'hello', type: 'test.hello' }), continueAt(at + HOUR, 'act')],
  resume: ({ input }) => [...PLANS[input.plan]],
});

const undeclared = { ...later, name: 'undeclared', unchecked: undefined };

const asksFirst = {
  ...later,
  name: 'asks_first',
  start: () => [ask({ step: 'act', question: 'Shall we?', person: 'checker-2' })],
};

/** Each deposit cancels its own step `act`, and tells of itself. */
const chatty = {
  ...savings,
  name: 'chatty',
  postPosting: () => [cancel('act'), send({ step: 'paid', type: 'test.paid' })],
};

const plugins = [later, undeclared, asksFirst, chatty];

const BOOK = {
  start: '2026-04-01',
  end: '2026-04-01',
  products: {
    saver: { rules: 'savings', rate: '0' },
    chatty: { rules: 'chatty', rate: '0' },
    loan: { rules: 'loan', rate: '5', term_months: 12 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '100' },
    { account: 'b', product: 'chatty' },
  ],
};

const KYC = { workflow: 'kyc', account: 'n', product: 'saver' };
const LENDING = { workflow: 'lending', account: 'l', product: 'loan', amount: '5' };
const PROMOTION = { workflow: 'promotion', account: 'a', bonus: '1', days: 5 };
const CHECKER = { by: 'checker-1', role: 'checker' };

const start = async (bank, input) => (await command(bank, 'instance', input)).cause_id;
const openGates = async (bank) => (await listGates(bank, { status: 'open', limit: 100 })).data;
const sent = (bank) => column(bank, `select type || ' ' || state from bank.outbox order by at, type`);
const codeOf = async (work) => (await failureOf(work)).code;

async function expectSound(bank) {
  expect((await verify(bank)).checks.filter(({ ok }) => !ok)).to.eql([]);
}

describe('workflows in a bank', () => {
  const place = useBanks({ plugins });
  const bankWith = (more) => settledBank(place.banks, { ...BOOK, ...more });

  it("waits on a person with no instant, and takes one answer, which is never its own maker's", async () => {
    const bank = await bankWith();
    const id = await start(bank, KYC);
    const [{ id: gate }] = await openGates(bank);
    const [review] = (await readInstance(bank, id)).steps;
    expect(review).to.include({ step: 'review.1', status: 'waiting', at: null, waiting_on: 'checker' });
    expect(await statusOf(bank, id)).to.equal('waiting');
    expect(await codeOf(command(bank, 'payment', { to: 'n', amount: '1' }))).to.equal('account_pending');
    const answer = (acting) => resolveGate(bank, gate, { intent: 'answer', answer: 'Yes' }, acting);
    expect(await codeOf(answer({ by: 'tester', role: 'admin' }))).to.equal('own_request');

    await answer(CHECKER);
    expect(await codeOf(answer(CHECKER))).to.equal('already_resolved');
    await command(bank, 'payment', { to: 'n', amount: '1' });
    expect(await statusOf(bank, id)).to.equal('done');
    expect(await sent(bank)).to.eql(['kyc.approved queued']);
    await expectSound(bank);
  });

  it("hears a deadline's rejection, and withdraws a question that it no longer needs", async () => {
    const bank = await bankWith();
    await start(bank, { ...KYC, expire_after_days: 1 });
    await start(bank, {
      ...LENDING,
      expire_after_days: 1,
    });
    await settle(bank, '2026-04-02');
    expect(await sent(bank)).to.eql(['kyc.expired queued', 'lending.expired queued']);
    expect(await column(bank, 'select status from bank.gates order by id')).to.eql(['withdrawn', 'resolved']);
    await expectSound(bank);
  });

  it("ends with its account, gates and all, but is out of reach of the product's own cancel", async () => {
    const bank = await bankWith();
    const ids = [
      await start(bank, { workflow: 'later', account: 'b', plan: 'letters' }),
      await start(bank, { workflow: 'asks_first', account: 'b', plan: 'gift' }),
    ];
    await command(bank, 'payment', { to: 'b', amount: '1' });
    await settle(bank, '2026-04-01T02:00');
    expect((await openGates(bank)).map(({ kind }) => kind)).to.eql(['action', 'draft', 'question']);
    await command(bank, 'closing', { account: 'b', outside: true });
    expect(await openGates(bank)).to.eql([]);
    for (const id of ids) expect(await statusOf(bank, id)).to.equal('done');
    expect(await sent(bank)).to.eql([
      'test.hello queued',
      'test.paid queued',
      'test.check discarded',
      'test.offer discarded',
    ]);
    await expectSound(bank);
  });

  it('is cancelled once, with its question, and runs only one of a workflow on an account', async () => {
    const bank = await bankWith();
    const [promotion, kyc] = [await start(bank, PROMOTION), await start(bank, KYC)];
    expect(await codeOf(start(bank, PROMOTION))).to.equal('already_running');
    const loan = await start(bank, LENDING);
    for (const instance of [promotion, kyc, loan]) await command(bank, 'cancellation', { instance });
    expect(await codeOf(command(bank, 'cancellation', { instance: kyc }))).to.equal('not_running');
    expect(await openGates(bank)).to.eql([]);
    expect(
      await column(bank, `select value::text from bank.settings where scope = 'account' order by id`),
    ).to.eql(['"1"', 'null']);
    await start(bank, PROMOTION);
    await expectSound(bank);
  });

  it('names what is wrong with its input', async () => {
    const bank = await bankWith();
    const wrong = async (input) => (await failureOf(start(bank, input))).message;
    expect(await wrong({ ...KYC, workflow: 'constructor' })).to.match(/is not a workflow; there are .*kyc@1/);
    expect(await wrong({ ...PROMOTION, days: 0, dais: 1 })).to.match(/^days: .*\n.*dais/);
    expect(await wrong({ ...KYC, name: 'a\0' })).to.match(/^name: /);
    expect(await codeOf(start(bank, { ...KYC, reviewer: 'Tester' }))).to.equal('own_request');
  });

  it('blocks its account with the reason when it fails or is missing, and goes on after a fix', async () => {
    const accounts = ['throws', 'keeps', 'repeats', 'gift'].map((account) => ({ account, product: 'saver' }));
    const workflows = accounts.map(({ account }) => ({
      at: BOOK.start,
      workflow: 'later',
      account,
      plan: account,
    }));
    const bank = await bankWith({ accounts, workflows });
    await settle(await rebuilt(bank, []), '2026-04-01T02:00');
    expect((await blocksOf(bank)).gift).to.match(/this build lacks the workflow later@1/);

    const blocks = await blocksOf(await settle(await rebuilt(bank, plugins)));
    expect(blocks).to.have.keys('throws', 'keeps', 'repeats');
    expect(blocks.throws).to.match(/^later@1 resume: .*not iterable/);
    expect(blocks.keeps).to.equal('later@1 resume: it may not return a keep intent');
    expect(blocks.repeats).to.match(/step hello is repeated/);

    await settle(await rebuilt(bank, [{ ...later, resume: () => [gift] }]));
    for (const { account } of accounts) expect(await balanceOf(bank, account)).to.equal(500);
  });

  describe('under approvals', () => {
    const approvals = { settings: true, payments_over: '1' };

    it('holds a large loan whose maker has chosen who is to approve it', async () => {
      const bank = await bankWith({ approvals });
      expect(await command(bank, 'instance', { ...LENDING, reviewer: 'maker-2' })).to.have.keys('gate');
      const small = { ...LENDING, account: 'm', amount: '1', reviewer: 'maker-2' };
      expect(await command(bank, 'instance', { ...small, rate: '0' })).to.have.keys('gate');
      expect(await command(bank, 'instance', small)).to.include({ status: 'running' });
    });

    it('holds an instance that could change terms unasked, and its cancellation', async () => {
      const bank = await bankWith({ approvals });
      const { gate } = await command(bank, 'instance', PROMOTION);
      expect(await column(bank, `select id from bank.settings where scope = 'account'`)).to.eql([]);
      const { result } = await resolveGate(bank, gate.id, { intent: 'approve' }, CHECKER);
      expect(await command(bank, 'cancellation', { instance: result.cause_id })).to.have.keys('gate');
      expect((await readInstance(bank, result.cause_id)).status).to.equal('running');
      expect(
        await command(bank, 'instance', { workflow: 'undeclared', account: 'a', plan: 'gift' }),
      ).to.have.keys('gate');
    });

    it('lets a workflow that was not held post only after its own question is answered', async () => {
      const bank = await bankWith({ approvals });
      await start(bank, { workflow: 'later', account: 'a', plan: 'gift' });
      await start(bank, { workflow: 'asks_first', account: 'b', plan: 'gift' });
      const [{ id }] = await openGates(bank);
      const approve = (acting) => resolveGate(bank, id, { intent: 'approve' }, acting);
      expect(await codeOf(approve(CHECKER))).to.equal('not_awaited');
      await approve({ ...CHECKER, by: 'checker-2' });
      await settle(bank, '2026-04-01T02:00');
      expect([await balanceOf(bank, 'a'), await balanceOf(bank, 'b')]).to.eql([10_000, 500]);
      expect((await blocksOf(bank)).a).to.match(/its post intent needs approval/);
    });
  });

  describe('with staff', () => {
    const at = (index) => new Date(Date.parse(BOOK.start) + (index % 5) * HOUR).toISOString();
    const crowd = (count) => ({
      end: '2026-04-02T12:00',
      workflows: Array.from({ length: count }, (_, index) => [
        { at: at(index), ...KYC, account: `n${index}`, expire_after_days: 1 },
        {
          at: at(index),
          workflow: 'lending',
          account: `l${index}`,
          product: 'loan',
          amount: '5',
          linked_account: 'a',
        },
        { at: at(index + 2), workflow: 'later', account: `n${index}`, plan: 'letters' },
        { at: at(index), ...PROMOTION, days: 1 },
      ]).flat(),
      payments: Array.from({ length: count }, (_, index) => ({
        at: at(index + 3),
        to: `n${index}`,
        amount: '1',
      })),
      staff: [
        { kind: 'action', after: '30 minutes', approves: 0 },
        { workflow: 'lending', after: '1 day', approves: 75 },
        { after: '2h', approves: 50 },
      ],
    });

    it('gives the same facts for any batch size', async () => {
      const [whole, single] = await Promise.all([
        bankWith(crowd(5)),
        settledBank(seenWith(place.banks, { batchSize: 1 }), { ...BOOK, ...crowd(5) }),
      ]);
      await expectSameFacts(single, whole);
      expect(await readDigest(single)).to.equal(await readDigest(whole));
      expect(await sent(whole)).to.include.members([
        'kyc.approved queued',
        'kyc.rejected queued',
        'lending.drawn queued',
        'test.offer queued',
        'test.check discarded',
      ]);
      await expectSound(whole);
    });

    it('approves about its share after its delay, and which ones depends on the seed', async () => {
      const workflows = Array.from({ length: 200 }, (_, index) => ({
        at: BOOK.start,
        ...LENDING,
        account: `l${index}`,
      }));
      const { staff } = crowd(0);
      const banks = await Promise.all(
        [1, 2].map((seed) => bankWith({ workflows, staff, end: '2026-04-02', seed })),
      );
      const lent = await Promise.all(
        banks.map((bank) => column(bank, `select name from bank.accounts where product = 'loan' order by 1`)),
      );
      for (const names of lent) expect(names.length).to.be.within(130, 170);
      expect(lent[0]).not.to.eql(lent[1]);
      const delays = `select distinct (closed_at - opened_at)::text from bank.gates where step = 'decision.1'`;
      expect(await column(banks[0], delays)).to.eql(['1 day']);
    });

    it('is refused on the wall clock', async () => {
      const scenario = { clock: 'wall', start: undefined, end: undefined, staff: { after: '1 day' } };
      expect((await failureOf(bankWith(scenario))).message).to.match(/\(staff\): is for simulations/);
    });
  });
});
