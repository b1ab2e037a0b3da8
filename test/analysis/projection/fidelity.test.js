import { expect } from 'chai';
import fc from 'fast-check';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { snapshotOfScenario } from '#src/analysis/projection/memory-snapshot.js';
import { beginRun } from '#src/analysis/run.js';
import { runShardJob } from '#src/postgres/sweep/run.js';
import { readTimeline } from '#src/postgres/timeline/timeline.js';
import { readScenario } from '#src/scenario/read.js';
import { addMonths, formatDay, parseDay } from '#src/values/calendar/day.js';
import { InvalidInput, Refusal } from '#src/values/errors.js';
import { command } from '../../support/bank.js';
import { forkOf } from '../../support/forks.js';
import { begin, figuresOf, figuresOfFork } from '../../support/projections.js';
import { randomScenario } from '../../support/random-scenarios.js';
import { save } from '../../support/scenario-files.js';
import { seenWith, settle, step, useBanks } from '../../support/stepping.js';

/** To try more: PROJECTION_SEEDS=100-200. */
const [FIRST, LAST] = (process.env.PROJECTION_SEEDS ?? '1-3').split('-').map(Number);

/** Changes that any of the random scenarios can take. */
function variantsFor({ start }, day) {
  const later = (days) => formatDay(Math.max(day, parseDay(start)) + days);
  return [
    { market: { base: { shift: '1.5' } }, treasury: { cash_rate: { tracks: 'base' } } },
    {
      market: { base: { [later(1)]: '0.5', [later(3)]: '7' } },
      treasury: { cash_rate: { tracks: 'base' } },
      balance_sheet: 'constant',
    },
    {
      products: { savings: { rate: '9' } },
      settings: [{ at: later(1), product: 'loan', key: 'rate', value: '2' }],
    },
    {
      balance_sheet: 'constant',
      generate: { payments_per_day: 3 },
      behaviour: { loan: { prepayment: '30', retention: '60' }, savings: { attrition: '20' } },
    },
    {
      accounts: [
        { account: 'added', product: 'loan', balance: '700', opened: later(1), linked_account: 'current' },
      ],
      payments: [
        { at: `${later(1)}T23:59:59.999`, from: 'savings', to: 'loan', amount: '20' },
        { at: `${later(2)}T10:00`, from: 'notice', to: 'nobody', amount: '5' },
      ],
      balance_sheet: 'constant',
    },
  ];
}

/** Sends a scenario's commands now, as a client would. Unlike a scenario's own, they are not kept in one part. */
async function sendAsClient(bank, commands) {
  const ids = new Map();
  for (const { at: _at, command: kind, as, effective_at, ...input } of commands) {
    for (const field of ['payment', 'hold', 'standing_order', 'setting', 'instance'])
      if (field in input) input[field] = ids.get(input[field]) ?? 0;
    try {
      const reply = await command(bank, kind, { ...input, ...(effective_at && { at: effective_at }) });
      ids.set(as, reply.id ?? reply.cause_id);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
    }
  }
  // A live bank that is days behind its wall takes no command.
  if (bank.clock !== 'wall') expect(ids.size).to.be.above(0);
}

describe('a projection', () => {
  const place = useBanks();
  /** Parts of two accounts, so that even these books are split. */
  let banks;

  before(async () => {
    banks = seenWith(place.banks, { shardSize: 2 });
    await startProjections(banks);
  });

  /** Some steps into its scenario, and then perhaps halfway through a pass or a cascade. */
  async function sourceFor(seed, { steps, isHalfway, isLive, hasCommands }) {
    const scenario = randomScenario(seed, { commands: hasCommands && !isLive ? 16 : 0 });
    const { end, staff: _staff, ...live } = scenario;
    const blueprint = await readScenario(
      save(isLive ? { ...live, clock: 'wall', end: undefined } : scenario),
      banks.host.catalogue,
    );
    const wall = () => blueprint.calendar.parseInstant(end);
    const source = await beginRun(isLive ? seenWith(place.banks, { wall }) : place.banks, blueprint);
    for (let taken = 0; ; taken += 1) {
      const { swept, now, today } = await readTimeline(source.database.pool, source);
      const isSweeping = swept !== null && swept.at <= now && today > source.start;
      if (taken >= steps && isHalfway && isSweeping)
        await runShardJob(source, swept.id, { first: 2, last: 4 });
      if ((taken >= steps && (!isHalfway || isSweeping)) || !(await step(source)))
        return { scenario, source, today };
    }
  }

  for (let seed = FIRST; seed <= LAST; seed += 1) {
    const [{ steps, pick }] = fc.sample(fc.noBias(fc.record({ steps: fc.nat(30), pick: fc.nat(4) })), {
      seed,
      numRuns: 1,
    });
    const way = { steps, isHalfway: seed % 2 === 1, isLive: seed % 4 === 3, hasCommands: seed % 3 !== 1 };

    it(`has every close and refusal of a kept fork, from any moment of any bank (seed ${seed})`, async () => {
      const { scenario, source, today } = await sourceFor(seed, way);
      if (!way.hasCommands) await sendAsClient(source, randomScenario(seed, { commands: 40 }).commands);
      const until = formatDay(parseDay(scenario.end.slice(0, 10)) + 2);
      const [variants, forks] = [[], []];
      for (const changes of [{}, variantsFor(scenario, today)[pick]]) {
        // A fork refuses a change that reaches nobody.
        const fork = await forkOf(place.banks, source, changes).catch((error) => {
          if (!(error instanceof InvalidInput) || variants.length === 0) throw error;
        });
        if (fork) [variants[variants.length], forks[forks.length]] = [changes, fork];
      }
      const figures = await figuresOf(banks, await begin(banks, source, variants, until));
      for (const [index, fork] of forks.entries())
        expect(figures[index], JSON.stringify(variants[index])).to.eql(await figuresOfFork(fork, until));
      for (const bank of [source, ...forks]) await place.banks.drop(bank);
    });

    if (seed % 2 === 1) continue;
    it(`of a scenario that is run in memory is that of the stored bank (seed ${seed})`, async () => {
      const scenario = { ...randomScenario(4 * seed), name: `both-${seed}` };
      const blueprint = await readScenario(save(scenario), banks.host.catalogue);
      const end = parseDay(scenario.end.slice(0, 10));
      const [variants, until] = [variantsFor(scenario, end).slice(1, 4), formatDay(addMonths(end, 2))];
      const stored = await settle(await beginRun(place.banks, blueprint));
      const inMemory = await snapshotOfScenario(blueprint, banks.host.catalogue, 0);
      const whole = await figuresOf(banks, await begin(place.banks, stored, variants, until));
      expect(await figuresOf(banks, await begin(banks, inMemory, variants, until))).to.eql(whole);
      await place.banks.drop(stored);
    });
  }
});
