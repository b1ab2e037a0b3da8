import { expect } from 'chai';
import { resumeProjection, startProjections } from '#src/analysis/projection/jobs.js';
import { cancelWhatIf, deleteWhatIf, findWhatIf, listWhatIfs } from '#src/analysis/projection/record.js';
import { rows } from '../../support/bank.js';
import { MIXED_BOOK } from '../../support/mixed-book.js';
import { useProcesses } from '../../support/processes.js';
import { begin, figuresOf } from '../../support/projections.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';
import { until } from '../../support/waiting.js';

const BOOK = {
  ...MIXED_BOOK,
  end: '2026-01-29',
  payments: [],
  generate: { accounts: { saver: 200, bond: 100, loan: 100 } },
};
const VARIANTS = [{}, { market: { base: { shift: '1' } }, balance_sheet: 'constant' }];
const UNTIL = '2027-02-01';

describe("a projection's jobs", () => {
  const place = useBanks();
  const start = useProcesses(place);
  let source;
  let database;
  let split;

  before(async () => {
    source = await settledBank(place.banks, BOOK);
    ({ database } = place.banks.host);
    split = seenWith(place.banks, { shardSize: 50 });
  });

  /** Starts a worker, and freezes it with a run in hand. */
  async function frozenInRun({ id }) {
    const [{ since }] = await rows(source, 'select now()::text as since');
    const inHand = `select from daybook.what_if_runs where what_if_id = ${id} and totals is null and touched_at > '${since}'`;
    const worker = start(['worker']);
    await until(async () => {
      if ((await rows(source, inHand)).length === 0) return false;
      void worker.kill('SIGSTOP');
      // Whatever it had already sent to the database is let through first.
      await rows(source, 'select pg_sleep(0.1)');
      if ((await rows(source, inHand)).length > 0) return true;
      void worker.kill('SIGCONT');
      return false;
    });
    return worker;
  }

  it('come to the same figures though workers are killed and frozen, and the what-if is cancelled and resumed', async () => {
    const whatIf = await begin(split, source, VARIANTS, UNTIL, 'shaken');
    await (await frozenInRun(whatIf)).kill();
    const frozen = await frozenInRun(whatIf);

    await startProjections(place.banks);
    const figures = await figuresOf(place.banks, whatIf);
    expect(figures).to.eql(await figuresOf(place.banks, await begin(place.banks, source, VARIANTS, UNTIL)));
    void frozen.kill('SIGCONT');
    await frozen.kill('SIGTERM');
    expect(await figuresOf(place.banks, whatIf)).to.eql(figures);

    const again = await begin(split, source, VARIANTS, UNTIL, 'shaken');
    await cancelWhatIf(database, again);
    expect(await findWhatIf(database, 'shaken')).to.include({ id: again.id, status: 'cancelled' });
    expect(await resumeProjection(database, 'shaken', 'another question')).to.equal(null);
    expect(await resumeProjection(database, 'shaken', 'test')).to.include({
      id: again.id,
      status: 'running',
    });
    expect(await figuresOf(place.banks, again)).to.eql(figures);
  });

  it('are begun once for a request that races itself', async () => {
    const ask = (run) => begin(split, source, [{}], '2026-02-01', 'twice', { run });
    const [first, second] = await Promise.all([ask('one'), ask('one')]);
    expect(second.id).to.equal(first.id);
    const another = await ask('another');
    expect(another.id).to.be.above(first.id);
    await deleteWhatIf(database, another);
  });

  it('leave no bank, store under 1% of the positions that forks would, and nothing once deleted', async () => {
    const [whatIf] = (await listWhatIfs(database)).filter(({ name }) => name !== 'shaken');
    const [{ stored, position }] = await rows(
      source,
      `select (select sum(length(totals)) from daybook.what_if_runs where what_if_id = ${whatIf.id})::int4 as stored,
        (select min(pg_column_size(p)) from bank.positions p) as position`,
    );
    expect(stored).to.be.below((position * 400 * 365 * VARIANTS.length) / 100);
    expect(await place.banks.list()).to.have.length(1);

    for (const each of await listWhatIfs(database)) await deleteWhatIf(database, each);
    expect(
      await rows(source, 'select from daybook.what_if_pieces union all select from daybook.what_if_runs'),
    ).to.eql([]);
  });
});
