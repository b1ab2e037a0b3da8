/** What someone asks a schedule to be. It is checked now, so that it does not first fail at night. */

import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Blueprint } from '../../core/blueprint.js';
import type { Banks } from '../../postgres/banks/banks.js';
import type { Document } from '../../scenario/document.js';
import { soundBlueprint } from '../../scenario/read.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, reasonOf } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { checkVariants } from '../fork/variants.js';
import { checkRisk } from '../risk/risk.js';
import { isRiskFile } from '../risk/spec.js';
import { filesReadBy, type Files } from './files.js';
import { Timing } from './timing.js';

/** Room in a bank's name for any run's number. */
const LONGEST_NUMBER = 999_999;

export interface Definition extends Omit<z.infer<typeof Timing>, 'time_zone'> {
  readonly time_zone: string;
  readonly values: Values;
  readonly files: Files;
}

/** With a bank, the document is a set of variants or a risk file; without one, a scenario. Throws InvalidInput. */
export async function define(
  banks: Banks,
  timing: z.infer<typeof Timing>,
  document: Document,
): Promise<Definition> {
  let zone = 'UTC';
  const files = await filesReadBy(document, async (noting) => {
    if (timing.bank === undefined) {
      zone = (await schedulableBlueprint(banks, noting)).calendar.timeZone;
    } else {
      const source = await banks.choose(timing.bank);
      await (isRiskFile(noting.values)
        ? checkRisk(banks, source, noting)
        : checkVariants(source, noting, runName(timing.schedule, LONGEST_NUMBER)));
      zone = source.calendar.timeZone;
    }
  });
  return { ...timing, time_zone: timing.time_zone ?? zone, values: document.values, files };
}

/** A scenario's bank is named this, and a variant's has a dot and its own name after it. */
export function runName(schedule: string, number: number): string {
  return `${schedule}.${number}`;
}

export async function nextFiring(
  banks: Banks,
  { cron, time_zone }: Pick<Definition, 'cron' | 'time_zone'>,
  after: Instant,
): Promise<Instant> {
  const queue = await banks.host.database.queue();
  try {
    return queue.nextOccurrence({ cron, timeZone: time_zone }, after);
  } catch (error) {
    throw new InvalidInput(`cron: ${reasonOf(error)}`);
  }
}

async function schedulableBlueprint(banks: Banks, document: Document): Promise<Blueprint> {
  const blueprint = await soundBlueprint(document, 'scheduled', banks.host.catalogue);
  if (blueprint.end === null)
    throw new InvalidInput(`${document.placeOf(['clock'])}: a scheduled scenario must be simulated, and end`);
  // Rows report their errors once all are read.
  for (const rows of blueprint.rowsToCheck()) for await (const _ of rows) await setImmediate();
  return blueprint;
}
