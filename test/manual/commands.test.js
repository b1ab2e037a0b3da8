import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { failureOf } from '#src/cli/failure.js';
import { runBank, useFleet } from '../support/bank.js';
import { blocksOf } from '../support/manual.js';
import { typing } from '../support/printed.js';
import { save } from '../support/scenario-files.js';

const SOCIETY = parse(readFileSync('examples/building-society.yaml', 'utf8'), { schema: 'failsafe' });
const USES_WORKERS = /^(run|advance|what-if|risk|schedule run) /;

/** Drops the progress and the CSV that a command writes straight to the terminal. */
async function quietly(work) {
  const streams = [process.stdout, process.stderr];
  for (const stream of streams) stream.write = () => true;
  try {
    return await work();
  } finally {
    for (const stream of streams) delete stream.write;
  }
}

// The walk-throughs that use curl or jq are run in a shell, by the tests in test/http.
describe("the manual's commands", () => {
  const fleet = useFleet();
  const typed = typing(fleet);
  let folder;

  before(() => startProjections(fleet.banks));
  beforeEach(() => (folder = dirname(save(''))));
  afterEach(async () => {
    for (const bank of await fleet.banks.list()) await fleet.banks.drop(bank);
  });

  /** Gives what a line prints. It runs on this fleet, and a file that it names with no folder is in the test's own. */
  async function run(line) {
    const [, text, path] = /^echo '(.*)' > (\S+)$/.exec(line) ?? [];
    if (text) return writeFileSync(join(folder, path), text);
    const [, command, isSilenced] = /^daybook (.*?)( > \/dev\/null)?$/.exec(line);
    const words = command
      .match(/"[^"]*"|'[^']*'|\S+/g)
      .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'))
      .map((word) => (/^[\w-]+\.(yaml|csv|html|xlsx)$/.test(word) ? join(folder, word) : word));
    const printed = await quietly(() =>
      typed(...words, ...(USES_WORKERS.test(command) ? ['--workers', 0] : [])),
    );
    const { exitCode = 0 } = process;
    process.exitCode = undefined;
    expect(exitCode, `${line}\n${printed}`).to.equal(0);
    return isSilenced ? '' : printed;
  }

  /** Gives what the last line prints. */
  async function runAll(lines) {
    let printed;
    for (const line of lines) printed = await run(line);
    return printed;
  }

  const linesOf = (page, index) => blocksOf(page, 'sh')[index].split('\n');

  /** Each command prints what follows it, where `…` ends a line early and `...` stands for whole lines. */
  async function expectTranscript(text, blur = (line) => line) {
    for (const exchange of text.split(/^\$ /m).slice(1)) {
      const [line, ...shown] = exchange.trimEnd().split('\n');
      const printed = blur(await run(line).catch(failureOf));
      for (const each of shown)
        expect(printed, `${line}\n${printed}\n`).to.include(blur(each).replace(/ *…$|^\.\.\.$/, ''));
    }
  }

  /** The example bank with few accounts, and only the last days of its two years. */
  function smallSociety() {
    const generate = { accounts: Object.fromEntries(Object.keys(SOCIETY.products).map((name) => [name, 1])) };
    const files = { 'bank-rate.csv': readFileSync('examples/bank-rate.csv') };
    return runBank(fleet.banks, { ...SOCIETY, start: '2023-12-30', generate }, { files });
  }

  it('explain postings of the example as shown, and report on it', async () => {
    await run('daybook run examples/building-society.yaml --until 2022-03-01');
    await expectTranscript(blocksOf('README.md', 'console')[0]);
    // Ids depend on the order in which workers commit.
    await expectTranscript(blocksOf('docs/ledger.md', 'console')[0], (text) =>
      text.replaceAll(/(event|posting) \d+/g, '$1'),
    );
    await runAll([0, 1, 2].flatMap((index) => linesOf('docs/ledger.md', index)));
    expect(readFileSync(join(folder, 'journal.csv'), 'utf8')).to.include('2022-02-28,');
  });

  it('take a change through approval as shown', async () => {
    writeFileSync(join(folder, 'shop.yaml'), blocksOf('docs/gates.md', 'yaml')[0]);
    await expectTranscript(blocksOf('docs/gates.md', 'console')[0]);
  });

  it('change a bank', async () => {
    await smallSociety();
    expect(await runAll(linesOf('docs/cli.md', 0))).to.include('2024-03-01');
  });

  it('date a payment, list it and reconcile it', async () => {
    await runBank(fleet.banks, {
      start: '2026-01-21',
      end: '2026-01-23',
      accounts: [{ account: 's1', product: 'saver' }],
      ...parse(blocksOf('docs/ledger.md', 'yaml')[0]),
    });
    expect(await runAll(linesOf('docs/value-dates.md', 0))).to.include('with value date 2026-01-22');
    await run('daybook pay 5 --to s1 --from-ledger faster_payments');
    writeFileSync(join(folder, 'january.csv'), 'Date,Money In,Paid out\n23/01/2026,5.00,\n');
    await runAll([3, 4].flatMap((index) => linesOf('docs/ledger.md', index)));
    expect(existsSync(join(folder, 'january.xlsx'))).to.equal(true);
  });

  it('start workflows', async () => {
    const [running, ...rest] = linesOf('docs/workflows.md', 0);
    await runAll([`${running} --until 2026-01-02`, 'daybook customers add c-17 Name']);
    await runAll(linesOf('docs/customers.md', 0));
    expect(await run('daybook workflow start dormancy a=b').catch(failureOf)).to.include('account a=b');
    expect(await runAll(rest))
      .to.include('S5')
      .and.include('customer:c-17');
  });

  it('fork a bank, advance the forks and compare them', async () => {
    await smallSociety();
    const lines = linesOf('docs/what-if.md', 1);
    expect(await runAll(lines.slice(0, -1))).to.include('2024-01-01 to 2024-03-31');
    await run(lines.at(-1));
  });

  it('schedule a what-if, run it and show it', async () => {
    await smallSociety();
    await runAll(linesOf('docs/schedules.md', 0).slice(1));
    expect(readFileSync(join(folder, 'nightly.html'), 'utf8')).to.include('up-lower-pass-through');
  });
});
