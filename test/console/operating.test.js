import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { stateOf } from '#src/console/pages/overview.js';
import { FIRST_JOB_SCHEMA } from '#src/postgres/driver/job-schema.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { readStatus } from '#src/postgres/status/status.js';
import { beginBank, rows } from '../support/bank.js';
import { useConsole } from '../support/console.js';
import { forkOf, runOn } from '../support/forks.js';
import { settle, settledBank } from '../support/stepping.js';
import { until } from '../support/waiting.js';
import { client, SHOP } from '../support/web.js';

describe('running banks from the console', () => {
  const { place, web, maker } = useConsole();
  let bank;
  let to;
  beforeEach(async () => {
    bank = await settledBank(place.banks, SHOP);
    to = new Links(bank.name);
  });

  it('steps a bank that is at rest to its next event, and no further', async () => {
    for (const day of [3, 4]) {
      expect((await maker.post(to.overview, { do: 'step' })).status).to.equal(303);
      await settle(bank);
      expect(await maker.read(to.overview)).to.include(`${day} Jan 2026 00:00`);
    }
  });

  it('says that work is failing in place of that it is running, with a link to the jobs', async () => {
    const own = await beginBank(place.banks, SHOP);
    own.database.alarms.raise('workFailing', own.id);
    const { overview } = new Links(own.name);
    await until(async () => (await maker.read(overview)).includes('Stalled: its work is failing'));
    expect(await maker.read(overview)).to.match(/has just failed.*Open the fleet/);
    expect(stateOf({ ...(await readStatus(own)), waiting_on: 'pass' }).tone).to.equal('bad');
  });

  it('compares forks with any as the baseline, names the download for them, and deletes only a fork', async () => {
    const names = [];
    for (const changes of [{}, { products: { saver: { rate: '9' } } }])
      names.push((await runOn(await forkOf(place.banks, bank, changes), '2026-01-04')).name);
    const [first, second] = names;
    const path = to.page('comparison', { of: names, baseline: second });
    expect(await maker.read(path)).to.include(`Difference ${second}`);
    expect((await maker.get(`${path}&download=csv`)).headers.get('content-disposition')).to.include(
      `${second}-and-${first}.csv`,
    );
    const remove = async (fork) => (await maker.post(to.page('what-if'), { do: 'delete_fork', fork })).status;
    expect([await remove(first), await remove(bank.name)]).to.eql([303, 422]);
    expect((await place.banks.list()).map(({ name }) => name))
      .to.include.members([second, bank.name])
      .and.not.include(first);
  });

  it('keeps up with a schedule, in its own zone, even once its bank has gone', async () => {
    const other = await settledBank(place.banks, SHOP);
    await client(web.url, await web.token('admin')).post('/v1/schedules', {
      schedule: 'yearly',
      cron: '0 6 1 1 *',
      time_zone: 'Asia/Tokyo',
      bank: other.name,
      what_if: { for: '1d', variants: [{ name: 'base' }] },
    });
    await place.banks.drop(other);
    expect((await maker.get(to.page('what-if'))).html).to.include('data-live="5"');
    expect(await maker.read(to.page('what-if'))).to.match(
      /next at 1 Jan \d+, 06:00, Asia\/Tokyo time.*There is no bank/,
    );
    await maker.post(to.page('what-if'), { do: 'remove_schedule', schedule: 'yearly' });
    expect(await maker.read(to.page('what-if'))).to.include('Nothing is scheduled');
  });

  it('lists each worker, and clears the jobs whose work has since been done', async () => {
    const add = (state, key, minutesAgo) =>
      rows(
        bank,
        `insert into ${FIRST_JOB_SCHEMA}.job (name, state, singleton_key, data, created_on, started_on, output)
        values ('bank', '${state}', '${key}', '{"bank":${bank.id},"kind":"${key}"}', now() - interval '${minutesAgo} min', now(),
          '{"message":"Broke ${minutesAgo}"}')`,
      );
    await Promise.all([
      add('active', 'orphaned', 5),
      add('failed', 'failing', 5),
      add('failed', 'failing', 4),
    ]);
    const worker = await openClient({ ...bank.database.spec, role: 'worker' });
    const before = await maker.read(to.page('fleet')).finally(() => worker.end());
    expect(before)
      .to.match(new RegExp(`Worker ${process.pid} .* s ago.*orphaned.*Broke 4`))
      .and.not.include('Broke 5');
    await Promise.all([add('completed', 'orphaned', 1), add('completed', 'failing', 1)]);
    expect(await maker.read(to.page('fleet')))
      .to.include('Failed jobs 0')
      .and.not.match(/orphaned|Broke/);
  });
});
