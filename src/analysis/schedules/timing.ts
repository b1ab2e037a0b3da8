/** A schedule's name, when it fires and what it keeps. */

import { z } from 'zod';
import { Calendar } from '../../values/calendar/calendar.js';
import { readWith } from '../../values/fields.js';
import { bankName } from '../../values/names.js';

export const scheduleName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/u, 'must be 1 to 40 letters, digits, _ and -');

const CRON = /^(@(yearly|monthly|weekly|daily|hourly)|([\w*/,#-]+ ){4}[\w*/,#-]+)$/;

export const Timing = z.object({
  schedule: scheduleName,
  cron: z
    .string()
    .max(200)
    .transform((text) => text.trim().replaceAll(/\s+/g, ' '))
    // An H is a time picked at random, which no two workers would agree on.
    .refine(
      (text) => CRON.test(text) && !/\bH\b/i.test(text),
      'must be five fields, such as "30 2 * * MON-FRI"',
    ),
  time_zone: readWith((text) => new Calendar(text).timeZone)
    .optional()
    .describe("By default, the bank's or the scenario's"),
  keep: z.int().min(1).max(100).default(7).describe('How many runs to keep, with their banks'),
  bank: bankName.optional().describe('The bank to fork for each variant'),
});
