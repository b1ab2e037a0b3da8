/** What a bank asks of its customers. Its scenario gives the first values, and `apply` records later ones as settings. */

import { z } from 'zod';
import type { Kinds } from '../../rules/kinds.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import type { Instant } from '../../values/calendar/day.js';
import type { CustomerTerms } from '../blueprint.js';

const MAX_RETAIN_YEARS = 100;

export function customerTermFields(kinds: Kinds): {
  retain_years: z.ZodOptional<z.ZodType<number, number | string>>;
  require_kyc: z.ZodOptional<z.ZodBoolean>;
} {
  return {
    retain_years: kinds
      .count(0, MAX_RETAIN_YEARS)
      .optional()
      .describe("How long after their last account closes a customer's details must be kept"),
    require_kyc: z.boolean().optional().describe("Whether an account's holders must first pass KYC"),
  };
}

interface Present {
  readonly bank: CustomerTerms;
  readonly rulebook: { readonly parameters: Parameters };
  readonly now: Instant;
}

export function customerTerms({ bank, rulebook, now }: Present): {
  retain_years: number;
  require_kyc: boolean;
} {
  return {
    retain_years: bank.retainYears ?? 0,
    require_kyc: bank.requiresKyc ?? false,
    ...rulebook.parameters.valuesOf('bank', 'customers', endOf(now)),
  };
}
