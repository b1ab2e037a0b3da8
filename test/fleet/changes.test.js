import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { beginBank, halt, rows } from '../support/bank.js';
import { follow } from '../support/changes.js';
import { queryOnce } from '../support/database.js';
import { useReceivers, withEndpoints } from '../support/gates.js';
import { holdOpen } from '../support/held-lock.js';
import { MONTH_END } from '../support/month-end.js';
import { useProcesses } from '../support/processes.js';
import { save } from '../support/scenario-files.js';
import { settledBank, useBanks } from '../support/stepping.js';
import { until } from '../support/waiting.js';
import { openWeb } from '../support/web.js';

const CONSUMER = fileURLToPath(new URL('../support/consumer.js', import.meta.url));
const SEED = Number(process.env.SEED ?? 1);
const TRAP = 20_022;
const DAYS = ['2026-01-30', '2026-01-31', '2026-02-01', '2026-02-02'];

/** What a change says, without the ids that depend on the order in which workers ran. */
function factsOf(changes) {
  const withoutIds = (key, value) => (['id', 'cause_id', 'payment'].includes(key) ? undefined : value);
  return changes.map((change) => JSON.stringify(change, withoutIds)).sort();
}

describe(`the changes, as their consumer and the fleet are killed at random (SEED=${SEED})`, () => {
  let web;
  let consumer;
  after(() => Promise.all([consumer?.kill(), web?.stop()]));
  const place = useBanks();
  const start = useProcesses(place);
  const listen = useReceivers();

  function consume(...words) {
    const child = spawn(process.execPath, [CONSUMER, ...words], { stdio: ['ignore', 'ignore', 'inherit'] });
    const exited = once(child, 'exit');
    return { kill: () => (child.kill('SIGKILL'), exited) };
  }

  /** From now on, a transaction that has written a posting waits at its commit for whoever holds the lock `TRAP`. */
  function layTrap({ schema }) {
    return queryOnce(
      place.url,
      `create function ${schema}.trap() returns trigger language plpgsql
        as 'begin perform pg_advisory_xact_lock_shared(${TRAP}); return null; end';
      create constraint trigger trap after insert on ${schema}.postings initially deferred
        for each row execute function ${schema}.trap()`,
    );
  }

  it('are each seen once by the feed and in order by webhook, and none that was rolled back', async () => {
    const generator = xoroshiro128plus(SEED);
    const roll = (sides) => uniformInt(generator, 0, sides - 1);
    const receiver = await listen({ types: ['*'], after: 0 });
    const bank = await beginBank(place.banks, MONTH_END, { until: MONTH_END.start });
    await layTrap(bank);
    web = await openWeb(place.url);
    const file = `${save({})}.seen`;
    const seen = () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).changes : []);
    const words = [`${web.url}/v1/banks/${bank.name}`, await web.token('viewer'), file];
    const { env } = withEndpoints(bank, { app: receiver.endpoint });
    const fleet = { worker: start(['worker'], env), coordinator: start(['coordinator']) };
    consumer = consume(...words);

    async function restart(role) {
      await fleet[role].kill();
      // As if the dead worker's turn at sending had run out.
      if (role === 'worker') await rows(bank, `update bank.subscriptions set leased_until = '-infinity'`);
      fleet[role] = start([role], env);
    }

    for (const day of DAYS) {
      const [trap, before] = [
        await holdOpen(place.url, `select pg_advisory_xact_lock(${TRAP})`),
        seen().length,
      ];
      await setTarget(bank, bank.calendar.parseInstant(`${day}T23:59`));
      await trap.awaited();
      // Either the worker dies with changes written and not committed, or something dies just as they commit.
      if (day === DAYS[0] || roll(2) === 0) {
        await restart('worker');
        const waiting = `locktype = 'advisory' and objid = ${TRAP} and not granted
          and database = (select oid from pg_database where datname = current_database())`;
        await queryOnce(place.url, `select pg_terminate_backend(pid, 60000) from pg_locks where ${waiting}`);
        await trap.release();
      } else {
        await trap.release();
        await restart(roll(2) === 0 ? 'worker' : 'coordinator');
      }
      const more = 1 + roll(5);
      await until(() => seen().length >= before + more);
      await consumer.kill();
      consumer = consume(...words);
    }
    await setTarget(bank, bank.calendar.parseInstant(MONTH_END.end));
    expect(await halt(bank)).to.equal('at_rest');

    const changes = await follow(bank)();
    await until(() => seen().at(-1).id === changes.at(-1).id);
    expect(seen()).to.eql(changes);
    expect(factsOf(changes)).to.eql(factsOf(await follow(await settledBank(place.banks, MONTH_END))()));

    const firsts = () => [...new Map(receiver.calls.map(({ id, body }) => [id, body])).values()];
    await until(() => firsts().length >= changes.length);
    const byAccount = (list) =>
      list.map(({ account, id }) => [account ?? '', id]).sort(([a], [b]) => a.localeCompare(b));
    expect(byAccount(firsts())).to.eql(byAccount(changes));
  });
});
