import { expect } from 'chai';
import { executeAll } from '#src/bank/commands/execute.js';
import { COMMANDS } from '#src/bank/commands/kinds.js';
import { selectUnsettled } from '#src/gates/tick.js';
import { connect, rows } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { balanceOf, column } from '../support/facts.js';
import { approve, CHECKER, gatedBank, inBatch, tick } from '../support/gates.js';
import { useBanks } from '../support/stepping.js';

describe('the gate tick', () => {
  const place = useBanks();

  it('and many resolvers, racing over 1,000 gates, apply each exactly once', async () => {
    const bank = await gatedBank(place.banks, { payments_over: '0' });
    const request = {
      command: COMMANDS.payment.read(bank, { from: 'a', to: 'b', amount: '0.50' }),
      by: 'maker',
    };
    await executeAll(
      bank,
      Array.from({ length: 1000 }, () => request),
    );
    const gates = await rows(bank, 'select id::int, cause_id::int from bank.gates order by id');
    const contested = gates.splice(0, 100).flatMap(({ id }) => [id, id]);
    // The rest are resolved and left unapplied, as a crash leaves them.
    await inBatch(bank, (batch) => {
      for (const { cause_id: cause } of gates)
        batch.resolve({ cause, account: '', step: 'approval' }, { intent: 'approve', ...CHECKER });
    });
    const other = await connect(place.url);
    const views = [bank, await other.byId(bank.id)];
    const replies = [];
    const resolver = async (view) => {
      for (let id = contested.pop(); id; id = contested.pop())
        replies.push(
          await approve(view, id).then(
            ({ status }) => status,
            ({ code }) => code,
          ),
        );
    };
    const each = (count, run) => Array.from({ length: count }, (_, index) => run(views[index % 2]));
    await Promise.all([...each(50, resolver), ...each(4, tick)]);
    await other.host.database.close();
    expect(replies.filter((reply) => reply === 'resolved')).to.have.length(100);
    expect(replies.filter((reply) => reply === 'already_resolved')).to.have.length(100);
    expect(
      await column(bank, "select outcome || ' ' || count(*) from bank.gate_attempts group by outcome"),
    ).to.eql(['succeeded 1000']);
    expect(await balanceOf(bank, 'b')).to.equal(500_00);
  });

  it('reads no more pages beside many settled gates than beside none', async () => {
    const bank = await gatedBank(place.banks);
    const pagesRead = async () => {
      const { sql: text, values } = selectUnsettled(bank, 0);
      const [explained] = await queryOnce(
        place.url,
        `explain (analyze, buffers, format json) ${text.replaceAll('slonik_', '')}`,
        values,
      );
      const [{ Plan: plan }] = explained['QUERY PLAN'];
      return plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
    };
    const withNone = await pagesRead();
    await rows(
      bank,
      `insert into bank.gates (kind, status, opened_at, applied_at, outcome, title, payload)
      select 'round', 'resolved', now(), now(), case when n % 10 = 0 then 'failed' else 'succeeded' end, '', '{}'
      from generate_series(1, 30000) n`,
    );
    expect(await pagesRead()).to.equal(withNone);
    await rows(bank, 'analyze bank.gates');
    expect(await pagesRead()).to.equal(withNone);
  });
});
