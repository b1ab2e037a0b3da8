import { expect } from 'chai';
import * as banks from '#src/cli/actions/banks.js';
import * as report from '#src/cli/actions/report.js';
import { why } from '#src/cli/actions/why.js';
import { printable, printableJson } from '#src/cli/printable.js';
import { beginBank, command } from '../support/bank.js';
import { column } from '../support/facts.js';
import { MIXED_BOOK } from '../support/mixed-book.js';
import { printing, typing } from '../support/printed.js';
import { useProcesses } from '../support/processes.js';
import { save } from '../support/scenario-files.js';
import { settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

describe('the banking commands', () => {
  const place = useBanks();
  const start = useProcesses(place);
  let bank;
  before(async () => {
    bank = await settledBank(place.banks, { ...MIXED_BOOK, name: 'mixed' });
  });

  const printed = printing(place, { bank: 'mixed', by: 'maker', limit: 100 });
  const typed = typing(place, '--bank', 'mixed');

  it('print reports and causes for people', async () => {
    expect(await printed(report.income, {})).to.match(
      /^ +saver +15,000\.00 +20,000\.00 +6\.00 +-6\.00 +0\.00%$/m,
    );
    expect(await printed(report.trialBalance, {})).to.match(/^Total +([\d,.]+) +\1$/m);
    expect(await printed(why, 'loan', {})).to.include('because series base: published at 7.3%');
  });

  it('pay in legs, by force, and take it all back', async () => {
    const legs = '[{ from: saver, to_ledger: fee_income, amount: 1.50 }, { to: saver, amount: 1 }]';
    const paid = await typed('pay --force --external-id x1 --by scheme --legs', legs);
    expect(paid).to.include('Paid 2.50 in 2 legs');
    expect(await typed('reverse --reason recalled --by scheme', /payment (\d+)/.exec(paid)[1])).to.include(
      'in 2 legs',
    );
  });

  it("take an account through its life, in the sender's name", async () => {
    await typed('accounts open new --product saver --by maker', 'rate={ tracks: base }');
    const { id } = JSON.parse(await typed('pay 12.50 --to new --json --by maker'));
    expect(await typed('reverse --by maker', id)).to.include('Paid back 12.50 from new to outside the bank');
    await typed('adjust new 2 --ledger-account waivers --reason sorry --by maker');
    expect(await typed('accounts freeze new --by maker')).to.include('new is frozen');
    await typed('accounts unfreeze new --by maker');
    expect(await typed('accounts list --prefix ne')).to.match(/^new +saver +open +2\.00 /m);
    expect(await typed('accounts close new --to saver --by maker')).to.include('new is closed');
    const kinds = await column(bank, "select kind from bank.events where raised_by = 'maker' order by id");
    expect(kinds).to.eql(['opening', 'payment', 'reversal', 'adjustment', 'freeze', 'unfreeze', 'closing']);
  });

  it("say what is wrong with an account's own values", async () => {
    const fault = async (...values) =>
      (await failureOf(typed('accounts open other --product saver', ...values))).message;
    expect(await fault('rate')).to.include('"rate" is not KEY=VALUE');
    expect(await fault('rate=1', 'rate=2')).to.equal('rate: is given twice');
    expect(await fault('name=Ann')).to.include('name: has an argument or option of its own');
  });

  it('set, list and withdraw a setting', async () => {
    const set = await typed('set rate 1.10 --product saver --at 2026-03-01 --json --by maker');
    expect(await typed('settings list --upcoming')).to.match(
      /upcoming +maker +product saver +rate +1\.10?$/m,
    );
    await typed('settings withdraw', JSON.parse(set).cause_id);
    expect(await typed('settings list --upcoming')).to.equal('No setting matches.');
    expect(await typed('publish base 5 --at 2026-03-01')).to.include('2026-03-01T12:00:00.000Z');
  });

  it('apply a file once, and not at all in a dry run', async () => {
    const path = save(
      'products: { isa: { rules: savings, rate: 2 } }\nsettings: [{ at: 2026-04-01, product: isa, key: rate, value: 3 }]',
    );
    expect(await typed('apply --dry-run', path)).to.include('Would make 3 changes');
    expect(await typed('apply', path)).to.include('Made 3 changes');
    expect(await typed('apply', path)).to.equal('The bank has all of that already.');
  });

  it('give null by a flag or a word, and never by leaving something out', async () => {
    await typed('accounts open linked --product saver');
    expect(await typed('accounts link linked saver')).to.include('linked is linked to saver');
    expect((await failureOf(typed('accounts link linked'))).message).to.include('or else give --none');
    expect(await typed('accounts link linked --none')).to.include('linked to no account');
    expect(await typed('clock pace 2')).to.include('at 2 s a day');
    expect(JSON.parse(await typed('clock pace off --json')).seconds_per_day).to.equal(null);
  });

  it('read payments, statements, events and products, past the end of a page', async () => {
    const { id } = JSON.parse(await typed('pay 1 --to saver --key once --json'));
    expect(await typed('payments by-key once')).to.match(new RegExp(`^id +${id}$`, 'm'));
    expect(await typed('accounts statement saver')).to.match(/ payment +1\.00 /);
    expect(await typed('events show', id)).to.match(/^kind +payment$/m);
    expect(await typed('products list')).to.match(/^saver +savings/m);
    await Promise.all(
      Array.from({ length: 1100 }, () => command(bank, 'payment', { to: 'saver', amount: '1' })),
    );
    const { data, next } = JSON.parse(await typed('payments list --limit 1050 --json'));
    expect([new Set(data.map((each) => each.id)).size, next]).to.eql([1050, String(data.at(-1).id)]);
  });

  it('drop a wall-clock bank only when told that it is live', async () => {
    await beginBank(place.banks, { name: 'real', clock: 'wall', end: undefined });
    expect((await failureOf(printed(banks.drop, 'real', {}))).message).to.include('--live');
    expect(await printed(banks.list, {})).to.match(/^real +wall/m);
    await printed(banks.drop, 'real', { live: true });
    expect(await place.banks.find('real')).to.equal(undefined);
  });

  it('exit 1 with the code of a refusal, and 2 on bad input', async () => {
    const [refused, mistyped] = await Promise.all([
      start(['pay', '999999', '--from', 'saver', '--json', '--bank', 'mixed']).ended,
      start(['why', 'no\u001B[2Jbody', '--bank', 'mixed']).ended,
    ]);
    expect([refused.status, JSON.parse(refused.stdout).code]).to.eql([1, 'insufficient_funds']);
    expect([mistyped.status, mistyped.stdout]).to.eql([2, '']);
    expect(mistyped.stderr).to.include('There is no account no\\u001b[2Jbody');
  });

  it('say plainly that the database is out of reach, and keep its password', async () => {
    const DATABASE_URL = `postgres://user:hunter2@/daybook?host=${encodeURIComponent(save({}))}.missing`;
    const { status, stderr } = await start(['status'], { DATABASE_URL }).ended;
    expect(status).to.equal(1);
    expect(stderr).to.match(/^Cannot reach the database: .*Check DATABASE_URL.*\n$/);
    expect(stderr).to.not.include('hunter2');
  });

  it('escape what could drive a terminal, and leave JSON its meaning', () => {
    const text = 'a\u001B]0;x\u0007\r\n\u009B\u202E£';
    expect(printable(text)).to.equal('a\\u001b]0;x\\u0007\\u000d\\u000a\\u009b\\u202e£');
    expect(printableJson({ text })).to.match(/^[ -~£]+$/);
    expect(JSON.parse(printableJson({ text }, 2))).to.eql({ text });
  });
});
