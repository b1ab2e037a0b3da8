import { z } from 'zod';
import { shown } from '../../values/shown.js';

export const WhatIfView = z
  .object({
    name: z.string(),
    title: z.string().nullable(),
    source: z.string().describe('The bank, or the scenario that was run in memory'),
    keep: z.boolean().describe('Each variant is a bank'),
    status: z
      .enum(['incomplete', 'running', 'done', 'failed', 'cancelled'])
      .describe(
        'It is incomplete while its banks are being made, or if that was cut short or one was dropped',
      ),
    error: z.string().nullable(),
    percent: z.int().describe('How much of it has run'),
    at: shown.instant.describe("The source's clock when it was asked"),
    until: shown.instant,
    variants: z.array(z.string()),
    banks: z.array(z.string()).describe('None, unless it is kept'),
  })
  .meta({ id: 'WhatIf' });

export type WhatIfView = z.infer<typeof WhatIfView>;

export function percentDone(done: number, total: number): number {
  return total > 0 ? Math.min(Math.floor((100 * done) / total), 100) : 0;
}
