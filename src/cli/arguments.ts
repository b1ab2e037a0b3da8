import type { z } from 'zod';
import { parseDay, type Day } from '../calendar/day.js';
import { InvalidInput } from '../rules/errors.js';
import { readWith } from '../rules/kinds.js';

/** Reads one argument or option, or throws InvalidInput that names it. */
export function readArgument<T>(name: string, schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw InvalidInput.of(parsed.error.issues.map(({ message }) => ({ path: [name], message })));
}

export function readDay(name: string, given: string | undefined): Day | undefined {
  return readArgument(name, readWith(parseDay).optional(), given);
}
