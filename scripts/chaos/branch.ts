/** A fork of one of a seed's banks. It is projected and then run to the same day, and the two must agree. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Comparison } from '../../src/analysis/compare/comparison.js';
import type { Status } from '../../src/postgres/status/status.js';
import type { Draw } from './draw.js';
import type { Faults } from './faults/faults.js';
import { acknowledgementOf, Journal, MANY_TRIES, type Command, type Entry } from './journal.js';
import { dateOf, DAY_MS } from './model/calendar.js';
import { FORK, PATIENCE_MS, within, type Rig } from './rig/rig.js';

const WHAT_IF = 'ahead';

export class Branch {
  readonly journal: Journal;

  constructor(rig: Rig) {
    this.journal = new Journal(rig, FORK);
  }

  /** Gives the request that made the fork. */
  async make(source: Journal, faults: Faults, draw: Draw, minutes: number): Promise<Entry> {
    const { journal } = this;
    const insist = async (key: string, command: Command): Promise<void> => {
      const entry = await journal.send(key, command, draw, MANY_TRIES);
      if (!acknowledgementOf(entry))
        throw new Error(`The fork's ${key} got ${JSON.stringify(entry.answers)}`);
    };
    await sleep(draw.between(500, 4000 + minutes * 50_000));
    const asked = await source.send('fork', { path: '/forks', body: { name: FORK } }, draw, MANY_TRIES);
    const { now } = await journal.insist<Status>('/status');
    const until = dateOf(Date.parse(now) + draw.between(3, 7) * DAY_MS);
    const killing = faults.inflict('kill_projector', draw, 1);
    await insist('what-if', {
      path: '/what-ifs',
      body: { name: WHAT_IF, until, variants: [{ name: 'base' }] },
    });
    await insist('advance', { path: '/clock/advance', body: { until } });
    await killing;
    return asked;
  }

  /** Once the fork is at rest. */
  async auditProjection(): Promise<string[]> {
    const { journal } = this;
    let whatIf = { status: 'running' };
    await within(PATIENCE_MS, async () => {
      whatIf = await journal.insist(`/v1/what-ifs/${WHAT_IF}`);
      return whatIf.status !== 'running' || sleep(200, false);
    });
    if (whatIf.status !== 'done') return [`projection: it is ${JSON.stringify(whatIf)}`];
    const { banks } = await journal.insist<Comparison>(`/v1/comparison?bank=${FORK}&bank=${WHAT_IF}.base`);
    const [run, projected] = banks.map(({ months }) =>
      JSON.stringify(months, (key, value: unknown) =>
        ['difference', 'bridge'].includes(key) ? undefined : value,
      ),
    );
    return run === projected && run !== '[]' ? [] : [`projection: it gave ${projected}, and the fork ${run}`];
  }
}
