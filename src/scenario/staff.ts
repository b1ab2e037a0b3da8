/** The `staff` section: who answers a simulation's gates. */

import { z } from 'zod';
import { workflowNamed } from '../core/runner/instance.js';
import { STAFFED_KINDS, type Staff, type StaffMember } from '../core/workflows/staff.js';
import { readWith } from '../values/fields.js';
import { HUNDRED_PERCENT, parseRate } from '../values/money/rate.js';
import { accountId } from '../values/names.js';
import { section } from './document.js';
import type { Reading } from './sources.js';

const MAX_MEMBERS = 100;

const MINUTE_MS = 60_000;

/** There is no bare `m`, which elsewhere means months. A delay is never zero, so no loop can stop the clock. */
function parseDelay(text: string): StaffMember['after'] {
  const [, digits, unit = ''] = /^(\d{1,4}) ?(d|days?|h|hours?|min|minutes?)$/.exec(text) ?? [];
  const count = Number(digits);
  if (!count) throw new RangeError(`"${text}" is not a delay such as 2 days, 4 hours or 30 minutes`);
  if (unit.startsWith('d')) return { days: count, ms: 0 };
  return { days: 0, ms: count * MINUTE_MS * (unit.startsWith('h') ? 60 : 1) };
}

function parseShare(text: string): number {
  const share = parseRate(text.replace(/ ?%$/, ''));
  if (share < 0n || share > HUNDRED_PERCENT) throw new RangeError(`"${text}" is not a percent from 0 to 100`);
  return Number(share);
}

export function readStaff(reading: Reading, clock: 'simulated' | 'wall'): Staff {
  const given = reading.document.values.staff;
  if (given === undefined || given === null) return [];
  if (clock === 'wall') {
    section(
      reading,
      ['staff'],
      z.undefined("is for simulations: only people answer a wall-clock bank's gates"),
    );
    return [];
  }
  const member = z.strictObject({
    name: accountId.refine((name) => name !== 'scenario', 'is who starts the instances').default('staff'),
    kind: z.enum(STAFFED_KINDS).nullable().default(null),
    workflow: readWith((name) => workflowNamed(reading.catalogue, name).name)
      .nullable()
      .default(null),
    role: z.enum(['checker', 'admin']).nullable().default(null),
    after: readWith(parseDelay),
    approves: readWith(parseShare).prefault('100'),
  });
  const schema = Array.isArray(given) ? z.array(member).max(MAX_MEMBERS) : member.transform((only) => [only]);
  return section<Staff>(reading, ['staff'], schema) ?? [];
}
