/** The keys that say what kind of bank a scenario is, and over what time it runs. */

import { z } from 'zod';
import type { Blueprint } from '../core/blueprint.js';
import { customerTermFields } from '../core/customers/terms.js';
import { instantIn, kindsFor } from '../rules/kinds.js';
import { Calendar } from '../values/calendar/calendar.js';
import { addMonths, type Day, type Instant } from '../values/calendar/day.js';
import { readWith } from '../values/fields.js';
import { currencyOf, MAX_DECIMALS, type Currency } from '../values/money/amount.js';
import { bankName } from '../values/names.js';
import { section } from './document.js';
import type { Reading } from './sources.js';

export const MAX_YEARS = 100;

export const FRAME_KEYS = [
  'name',
  'currency',
  'decimals',
  'time_zone',
  'clock',
  'start',
  'end',
  'seed',
  'approvals',
  'retain_years',
  'require_kyc',
];

export type Frame = Pick<
  Blueprint,
  | 'name'
  | 'currency'
  | 'calendar'
  | 'clock'
  | 'start'
  | 'end'
  | 'seed'
  | 'approvals'
  | 'retainYears'
  | 'requiresKyc'
>;

type Context = Pick<Reading, 'document' | 'findings'>;

const DECIMALS = kindsFor(currencyOf('GBP')).count(0, MAX_DECIMALS).optional();

const CALENDAR = readWith((zone) => {
  try {
    return new Calendar(zone);
  } catch {
    throw new RangeError(`"${zone}" is not a time zone such as Europe/London`);
  }
}).prefault('UTC');

/** The default on the wall clock. */
const RETAIN_YEARS = 6;

const MAX_DEADLINE_HOURS = 366 * 24;

function approvalsIn(currency: Currency): z.ZodType<Blueprint['approvals']> {
  const limit = kindsFor(currency).amount.refine((amount) => amount >= 0n, 'may not be negative');
  return z
    .strictObject({
      settings: z.boolean().default(false),
      payments_over: limit.nullish(),
      deadline: z
        .strictObject({
          hours: kindsFor(currency).count(1, MAX_DEADLINE_HOURS),
          escalate_to: z.literal('admin').optional(),
        })
        .optional(),
    })
    .transform(({ settings, payments_over, deadline }) => ({
      settings,
      paymentsOver: payments_over ?? null,
      ...(deadline && { deadline: { hours: deadline.hours, escalateTo: deadline.escalate_to ?? null } }),
    }))
    .prefault({});
}

/** Undefined if it is so wrong that nothing else can be read; a lesser error is reported, and stood in for. */
export function readFrame(context: Context, defaultName: string): Frame | undefined {
  const name = section(context, ['name'], bankName.prefault(defaultName)) ?? '';
  const decimals = section(context, ['decimals'], DECIMALS);
  const currency = section(
    context,
    ['currency'],
    readWith((code) => currencyOf(code, decimals)).prefault('GBP'),
  );
  const calendar = section(context, ['time_zone'], CALENDAR);
  const clock = section(context, ['clock'], z.enum(['simulated', 'wall']).default('simulated'));
  if (!currency || !calendar || !clock) return undefined;
  const seed =
    section(context, ['seed'], kindsFor(currency).count(0, Number.MAX_SAFE_INTEGER).default(1)) ?? 1;
  const approvals = section(context, ['approvals'], approvalsIn(currency)) ?? {
    settings: false,
    paymentsOver: null,
  };
  const day = readWith((text): Day => {
    const at = calendar.parseInstant(text);
    if (calendar.startOf(calendar.dayOf(at)) === at) return calendar.dayOf(at);
    throw new RangeError('must be a date, since a bank starts as a day does');
  });
  const start = section(context, ['start'], clock === 'wall' ? day.default(calendar.dayOf(Date.now())) : day);
  if (start === undefined) return undefined;
  const { retain_years, require_kyc } = customerTermFields(kindsFor(currency));
  return {
    name,
    currency,
    calendar,
    clock,
    start,
    end: readEnd(context, { calendar, clock, start }),
    seed,
    approvals,
    retainYears: section(
      context,
      ['retain_years'],
      retain_years.default(clock === 'wall' ? RETAIN_YEARS : 0),
    ),
    requiresKyc: section(context, ['require_kyc'], require_kyc.default(false)),
  };
}

function readEnd(
  context: Context,
  { calendar, clock, start }: Pick<Frame, 'calendar' | 'clock' | 'start'>,
): Instant | null {
  const latest = calendar.startOf(addMonths(start, 12 * MAX_YEARS));
  if (clock === 'wall') {
    const { document, findings } = context;
    if (latest < Date.now())
      findings.error(document.placeOf(['start']), `is past the limit of ${MAX_YEARS} years ago`);
    section(context, ['end'], z.undefined('a bank on the wall clock has no end'));
    return null;
  }
  const end = instantIn(calendar)
    .refine((at) => at >= calendar.startOf(start), 'is before the start')
    .refine((at) => at <= latest, `is past the limit of ${MAX_YEARS} years from the start`);
  return section(context, ['end'], end) ?? calendar.startOf(start);
}
