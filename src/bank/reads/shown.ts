/** How values look in what users read. The API's document and its tests use these; no read is parsed by them. */

import { z } from 'zod';

const decimal = z.string().regex(/^-?\d+(\.\d+)?$/);

export const shown = {
  id: z.int(),
  amount: decimal.meta({ id: 'Amount', description: "Major units. Positive is the customer's money" }),
  rate: decimal.meta({ id: 'Rate', description: 'Percent a year' }),
  day: z.iso.date(),
  instant: z.iso.datetime().meta({ id: 'Instant' }),
};
