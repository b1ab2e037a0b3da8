import { expect } from 'chai';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { applyGate } from '#src/gates/consequence.js';
import { selectUnsettled, tickGates } from '#src/gates/tick.js';
import { consequencesOf } from '#src/gates/bank-consequences.js';
import { execute } from '#src/postgres/batch/writer.js';
import { connect, rows } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { balanceOf, column } from '../support/facts.js';
import { approve, gatedBank } from '../support/gates.js';
import { useBanks } from '../support/stepping.js';

describe('the gate tick', () => {
  const place = useBanks();

  it('and many resolvers, racing over 1,000 gates, apply each exactly once', async () => {
    const bank = await gatedBank(place.banks, { payments_over: '0' });
    const request = {
      command: COMMANDS.payment.read(bank, { from: 'a', to: 'b', amount: '0.50' }),
      by: 'maker',
    };
    const held = await Promise.all(Array.from({ length: 100 }, () => execute(bank, request)));
    const contested = held.flatMap(({ gate }) => [gate.id, gate.id]);
    // The rest are owed, as a crash leaves them. Their consequence has no proof of its own to hide a repeat.
    await rows(
      bank,
      `insert into bank.gates (kind, status, opened_at, title, payload)
      select 'round', 'resolved', now(), '', '{}' from generate_series(1, 900)`,
    );
    const ran = [];
    const tick = (view) => {
      const real = consequencesOf(view);
      const ordinary = (transaction, gate) =>
        gate.kind === 'round' ? ran.push(gate.id) : real.ordinary(transaction, gate);
      return tickGates(view, { ...real, ordinary });
    };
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
    expect(await balanceOf(bank, 'b')).to.equal(50_00);
    expect([ran.length, new Set(ran).size]).to.eql([900, 900]);
  });

  it('leaves alone a gate that was finished elsewhere after it was listed', async () => {
    const bank = await gatedBank(place.banks);
    const [first, second] = await column(
      bank,
      `insert into bank.gates (kind, status, opened_at, title, payload)
      select 'round', 'resolved', now(), '', '{}' from generate_series(1, 2) returning id::int`,
    );
    const ran = [];
    const consequences = {
      ...consequencesOf(bank),
      async ordinary(_transaction, { id }) {
        ran.push(id);
        if (id === first) await applyGate(bank, second, consequences);
      },
    };
    await tickGates(bank, consequences);
    expect(ran).to.eql([first, second]);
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
