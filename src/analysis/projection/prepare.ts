/** Checks each variant against the snapshot, and works out what its parts will need to know. */

import type { ScenarioRow } from '../../core/blueprint.js';
import { Fault } from '../../core/runner/fault.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { activityOf } from '../fork/activity.js';
import { daysToGenerate } from '../fork/advance.js';
import { addedRows } from '../fork/amend.js';
import type { Changes } from '../fork/changes.js';
import { restate } from '../fork/market.js';
import { checkOpenings } from '../fork/openings.js';
import type { Variant } from '../fork/spec.js';
import { balancesIn } from './at-rest.js';
import { wordFault } from './part-run.js';
import { emptyPiece } from './pieces.js';
import type { Snapshot } from './snapshot.js';
import { amended, configOf, FIRST_OWN_SERIAL, forkedConfig, numbered, type Prepared } from './variant.js';

/** Throws InvalidInput, wherever making a variant's fork would. */
export async function prepareAll(
  snapshot: Snapshot,
  until: Instant,
  variants: readonly Variant[],
): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  for (const { name, changes } of variants) {
    try {
      prepared.push(await prepare(snapshot, until, name, changes));
    } catch (error) {
      if (error instanceof Fault) throw new InvalidInput(`${name}: ${wordFault(error)}`);
      throw error instanceof InvalidInput
        ? new InvalidInput(...error.lines.map((line) => `${name}: ${line}`))
        : error;
    }
  }
  return prepared;
}

async function prepare(
  snapshot: Snapshot,
  until: Instant,
  name: string,
  changes: Changes,
): Promise<Prepared> {
  const { bank: source, now, today, start } = snapshot;
  const config = configOf(forkedConfig(snapshot), source.catalogue, source.calendar);
  const market = restate(snapshot.published, now, changes.market);
  const named = changes.settings.filter(({ scope }) => scope === 'account').map(({ subject }) => subject);
  const accounts = named.length > 0 ? await snapshot.accountsNamed([...new Set(named)]) : [];
  const { bank } = amended(
    config,
    snapshot.shared,
    { ...emptyPiece(), accounts },
    { changes, market },
    'closes',
  );
  const { parameters } = bank.store.terms.rulebook;

  const { openings, payments } = addedRows(now, changes, market);
  await checkOpenings(parameters, openings, (names) => snapshot.known(names));
  const activity = await activityOf(source, { start, now, parameters }, changes, {
    balances: () => balancesIn(snapshot),
    payers: () => snapshot.payers(),
  });
  const staged = activity.regenerates ? today : snapshot.generatedUntil;
  return {
    setup: {
      ...activity,
      name,
      changes: { ...changes, accounts: [], payments: [] },
      market,
      days: daysToGenerate(config, activity.plan, staged, now, until),
    },
    ownRows: [openings, payments].flatMap((rows: readonly ScenarioRow[]) => [
      ...numbered(rows, FIRST_OWN_SERIAL),
    ]),
  };
}
