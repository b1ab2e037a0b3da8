import type { z } from 'zod';
import { InvalidInput } from '../rules/errors.js';

/** Reads one argument or option, or throws InvalidInput that names it. */
export function readArgument<T>(name: string, schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw InvalidInput.of(parsed.error.issues.map(({ message }) => ({ path: [name], message })));
}
