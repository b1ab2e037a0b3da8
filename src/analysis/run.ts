/** From a scenario to a bank that is heading for its end. */

import { askRetry } from '../postgres/accounts/blocks.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import type { Blueprint } from '../core/blueprint.js';
import { setTarget } from '../postgres/timeline/tick.js';
import { createBank, type Creation } from '../postgres/banks/create.js';
import { formatInstant, type Instant } from '../values/calendar/day.js';
import { gapInWords } from '../postgres/driver/wall.js';
import { InvalidInput } from '../values/errors.js';
import { subscribeAll } from '../postgres/changes/subscriptions.js';

export interface RunOptions extends Pick<Creation, 'staged'> {
  /** Default: the scenario's end. */
  readonly until?: Instant;
  readonly replace?: boolean;
}

/** The decimals are no part of the fingerprint, so that a scenario may come to state them. */
export function isMadeFrom(bank: Bank, { fingerprint, currency }: Blueprint | Bank): boolean {
  return bank.fingerprint === fingerprint && bank.currency.decimals === currency.decimals;
}

/** Makes the scenario's bank, or finds it again, and tells its clock how far to go. A fleet does the rest. */
export async function beginRun(banks: Banks, blueprint: Blueprint, options: RunOptions = {}): Promise<Bank> {
  const { name, end } = blueprint;
  const { until, replace = false, staged } = options;
  if (until !== undefined && end === null) {
    throw new InvalidInput('A wall-clock bank runs to the present, so it takes no --until');
  }
  if (until !== undefined && end !== null && until > end) {
    throw new InvalidInput(
      `--until is after the scenario's end, ${formatInstant(end)}; daybook advance goes further`,
    );
  }
  const existing = await banks.find(name);
  const isSame = !!existing && isMadeFrom(existing, blueprint);
  if (existing?.clock === 'wall' && !isSame) {
    throw new InvalidInput(
      `${name} is a wall-clock bank from a different scenario, and is never replaced. Change it with daybook apply.`,
    );
  }
  if (existing && !isSame && !replace) {
    throw new InvalidInput(
      `${name} was made from a different scenario. Add --replace, or name another --bank.`,
    );
  }
  const resumes = existing && isSame && (!replace || existing.clock === 'wall');
  if (!resumes && blueprint.clock === 'wall') await refuseDoubtfulToday(banks, blueprint);
  const bank = resumes ? existing : await createBank(banks, blueprint, { replaces: existing, staged });
  await subscribeAll(bank);
  await askRetry(bank.database.pool, bank);
  if (end !== null) await setTarget(bank, until ?? end);
  return bank;
}

/** A scenario with no `start` begins on this machine's today, and a bank's start is for good. */
async function refuseDoubtfulToday(
  { host: { database } }: Banks,
  { calendar, start }: Blueprint,
): Promise<void> {
  const [gap, now] = [await database.wall.measureGap(database.pool), Date.now()];
  if (calendar.dayOf(now) === start && calendar.dayOf(now - gap) !== start)
    throw new InvalidInput(
      `This machine's clock is ${gapInWords(gap)}, so today's date is in doubt. Set the wrong clock right.`,
    );
}
