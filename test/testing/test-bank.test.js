import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { cancel, continueAt, defineProduct, keep, post, savings } from '#src/rules/index.js';
import { custom } from '../support/products.js';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../support/rules.js';

const DAY = 86_400_000;
const fee = (step) => post({ step, amount: -1n, ledgerAccount: 'fee_income' });

function running(rules) {
  const product = defineProduct({
    name: 'custom',
    version: 1,
    parameters: () => ({}),
    day: () => [],
    ...rules,
  });
  return bankWith({ rules: 'custom' }, {}, {}, [product]);
}

describe('a test bank', () => {
  it('throws where a bank would block the account', () => {
    const bank = running({ day: () => [post({ step: 'fee', amount: 0.5, ledgerAccount: 'fee_income' })] });
    expect(() => bank.runUntil('2026-04-02')).to.throw(
      'custom@1 day: the amount of step fee must be a whole number',
    );
  });

  it('catches a step that a later continuation repeats under the same cause', () => {
    const bank = running({
      open: ({ at }) => [continueAt(at + DAY, 'bill.1'), continueAt(at + 2 * DAY, 'bill.2')],
      resume: () => [fee('fee')],
    });
    expect(() => bank.runUntil('2026-04-03')).to.throw('step fee is repeated');
  });

  it('cancels the continuations parked before a cancellation, and not those after', () => {
    const bank = running({
      open: ({ at }) => [continueAt(at + DAY, 'bill.1'), cancel('bill'), continueAt(at + 2 * DAY, 'bill.2')],
      resume: (_facts, { step }) => [fee(step)],
    });
    expect(rows(bank.runUntil('2026-04-09'), 'bill')).to.deep.equal(['2026-04-03 -0.01']);
  });

  it('tells rules of a change when its lag ends', () => {
    const told = { ...savings, name: 'told', state: undefined, parameterChange: ({ at }) => [keep({ at })] };
    const market = { base: { '2026-01-01': 1, '2026-03-25': 2 } };
    const bank = bankWith({ rules: 'told', rate: { tracks: 'base', rises_after_days: 14 } }, {}, { market }, [
      told,
    ]);
    expect(bank.runUntil('2026-05-01').account('a').state).to.deep.equal({
      at: Date.parse('2026-04-08T12:00Z'),
    });
  });

  it('ends lags for an account that a workflow opened, where the scenario lists none', () => {
    const told = { ...savings, name: 'told', state: undefined, parameterChange: ({ at }) => [keep({ at })] };
    const market = { base: { '2026-01-01': 1, '2026-03-25': 2 } };
    const product = { rules: 'told', rate: { tracks: 'base', rises_after_days: 14 } };
    const bank = bankWith(product, {}, { market, accounts: [] }, [told]);
    bank.start({ workflow: 'kyc', account: 'a', product: 'p' }).answer('a', 'approve');
    expect(bank.runUntil('2026-05-01').account('a').state).to.deep.equal({
      at: Date.parse('2026-04-08T12:00Z'),
    });
  });

  it("takes a setting of the treasury's rate, and no other without exactly one subject", () => {
    const setting = (given) => () =>
      bankWith({ rules: 'current' }, {}, { settings: [{ at: '2026-04-02', value: 1, ...given }] }).runUntil(
        '2026-04-03',
      );
    expect(setting({ key: 'cash_rate' })).to.not.throw();
    expect(setting({ key: 'rate' })).to.throw('settings.0.product: a setting needs one of');
    expect(setting({ key: 'rate', product: 'p', account: 'a' })).to.throw('has only one of');
  });

  it('moves accounts to a new version on a dated setting, closing the old cycle', () => {
    const settings = [{ at: '2026-04-11', product: 'p', key: 'rules', value: 'savings' }];
    const bank = bankWith({ rules: 'savings@1', rate: '3.65' }, { balance: '10000' }, { settings }, [
      { ...savings, version: 2 },
    ]);
    expect(amounts(bank.runUntil('2026-05-01'), 'apply')).to.deep.equal(['10.00', '20.02']);
    expect(bank.account('a').rules).to.equal('savings@2');
  });

  it("runs a scenario's payments in order of time, and lists those refused", () => {
    const payments = [
      { at: '2026-04-03', from: 'a', to: 'pot', amount: '5' },
      { at: '2026-04-02', to: 'a', amount: '5' },
      { at: '2026-04-04', from: 'a', amount: '5' },
      { at: '2026-04-05', from: 'pot', to: 'nobody', amount: '5' },
      { at: '2026-04-06', from: 'pot', to: 'pot', amount: '5' },
    ];
    const bank = bankWith({ rules: 'current' }, {}, { payments }).runUntil('2026-04-06');
    expect(refusalCodes(bank)).to.deep.equal(['insufficient_funds', 'unknown_account', 'same_account']);
  });

  it('names the place of what it cannot use, and never runs backward', () => {
    const current = { rules: 'current' };
    expect(() => bankWith(current, { balance: '1.001' })).to.throw('accounts.1.balance:');
    expect(() => bankWith(current, { limit: 5 })).to.throw('accounts.1.limit: is an unknown key');
    expect(() => bankWith(current, {}, { acounts: [] })).to.throw('acounts');
    expect(() => bankWith(current).runUntil('2026-03-31')).to.throw('before the clock');
  });

  it("throws, as a bank would block, when the end of a lag repeats its publication's step", () => {
    const parameters = ({ rate }) => ({ rate, other: rate });
    const repeating = custom({ parameters, parameterChange: () => [fee('moved')] });
    const product = {
      rules: 'custom',
      rate: { tracks: 'base' },
      other: { tracks: 'base', rises_after_days: 2 },
    };
    const market = { base: { '2026-01-01': '1', '2026-04-02': '2' } };
    const bank = bankWith(product, { balance: '1' }, { market }, [repeating]).runUntil('2026-04-03');
    expect(() => bank.runUntil('2026-04-05')).to.throw('step moved is repeated');
  });

  it('reads a scenario as a bank does, but opens no file', () => {
    const saver = { rules: 'savings', rate: '1' };
    expect(() => bankWith(saver, { linked_account: 'a' })).to.throw('is the account itself');
    expect(() => bankWith(saver, {}, { payments: 'payments.csv' })).to.throw('no file may be named');
    expect(() => bankWith(saver, {}, { clock: 'wall' })).to.throw('is simulated');
  });

  it('gives any command, and replies with what a later one needs', () => {
    const bank = bankWith({ rules: 'savings', rate: '0' }, { balance: '10000' });
    const rise = { product: 'p', key: 'rate', value: '3.65', at: '2026-04-21' };
    const { cause_id } = bank.set(rise).command('set', { ...rise, value: '9', at: '2026-04-25' });
    bank.command('withdrawal', { setting: cause_id });
    expect(amounts(bank.runUntil('2026-05-01'), 'apply')).to.eql(['10.00']);
    expect(bank.income({ from: '2026-04-26' }).total.interest_paid).to.equal('5.00');
    expect(() => bank.income({ period: 'week' })).to.throw('period: must be month, quarter or year');
    expectRefusal(() => bank.command('withdraw', { setting: cause_id }), 'already_withdrawn');
    expectRefusal(() => bank.command('pray', {}), 'unknown_command');
  });

  it("goes on after rules fail in a command, and not after they fail in a day's pass", () => {
    const fail = () => expect.fail('broken');
    const bank = running({ prePosting: (_facts, { amount }) => (amount === 100n ? fail() : []), day: fail });
    expect(() => bank.pay({ to: 'a', amount: '1' })).to.throw('broken');
    expect(bank.pay({ to: 'a', amount: '2' }).account('a').balance).to.equal('2.00');
    expect(() => bank.runUntil('2026-04-02')).to.throw('broken');
    expect(() => bank.pay({ to: 'a', amount: '2' })).to.throw('broken');
  });

  it('generates the same payments whether or not the scenario has an end, however it is run', () => {
    const generate = { accounts: { p: 5 }, payments_per_day: 4 };
    const bankUntil = (end) => bankWith({ rules: 'current' }, {}, { generate, end });
    const inSteps = bankUntil(undefined).runUntil('2026-04-02T12:00');
    const early = inSteps.digest();
    expect(inSteps.runUntil('2026-04-06').digest()).to.not.equal(early);
    expect(inSteps.digest()).to.equal(bankUntil('2026-04-06').runUntil('2026-04-06').digest());
  });

  it('loads no Postgres driver', () => {
    const hook = `export const resolve = (name, context, next) =>
      /^(pg|slonik)/.test(name) ? Promise.reject(new Error('it loads ' + name)) : next(name, context);`;
    const importing = (module) => () => {
      const script = `import { register } from 'node:module';
        register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
        await import('${module}');`;
      execFileSync(process.execPath, ['--input-type=module', '--eval', script], { stdio: 'pipe' });
    };
    expect(importing('daybook/testing')).to.not.throw();
    expect(importing('#src/postgres/driver/pool.js')).to.throw('it loads');
  });
});
