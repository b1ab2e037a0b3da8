import { expect } from 'chai';
import { why } from '#src/cli/actions/why.js';
import { command, rows } from '../support/bank.js';
import { gatedBank, messagesOf, proposePayment, queue } from '../support/gates.js';
import { printing, typing } from '../support/printed.js';
import { useProcesses } from '../support/processes.js';
import { useBanks } from '../support/stepping.js';

describe('daybook gates and daybook outbox', () => {
  const place = useBanks();
  const start = useProcesses(place);
  const printed = printing(place, { by: 'checker', limit: 100 });
  const typed = typing(place);
  let bank;
  before(async () => (bank = await gatedBank(place.banks)));

  it('exit 1 on a failed consequence, retry it, and lead from the posting back to the decision', async () => {
    const gate = await proposePayment(bank, '1100');
    expect(await typed('gates --status open')).to.match(
      /proposal +tester +waits on checker +Pay 1100.00 from a to b/,
    );
    const { status, stdout } = await start(['gates', 'approve', gate, '--by', 'checker', '--note', 'seen'])
      .ended;
    expect(status).to.equal(1);
    expect(stdout).to.include('but not paid.\ninsufficient_funds');
    await command(bank, 'payment', { to: 'a', amount: '100' });
    expect(await typed('gates retry --by other', gate)).to.include('approved by checker, and paid');
    expect(await typed('gates show', gate))
      .to.include('Note: seen')
      .and.match(/account a +balance +1,100.00 GBP +0.00 GBP/)
      .and.match(/other +succeeded/);
    expect(await printed(why, 'b', {})).to.include(`by tester, approved by checker at gate ${gate}`);
  });

  it("redeliver and discard failed messages, in the sender's name", async () => {
    await queue(bank, 2);
    await rows(bank, "update bank.outbox set state = 'failed', error = 'HTTP 500'");
    expect(await typed('outbox list --state failed --limit 1'))
      .to.include('HTTP 500')
      .and.include('--after 2');
    await typed('outbox redeliver 1 --by checker');
    await typed('outbox discard 2 --by other');
    expect((await messagesOf(bank)).map(({ state, handled_by }) => [state, handled_by])).to.eql([
      ['queued', 'checker'],
      ['discarded', 'other'],
    ]);
  });
});
