/** Schemas that read a field from text. */

import { z } from 'zod';

/** A schema from a function that reads text, and throws a RangeError to say what is wrong with it. */
export function readWith<T>(read: (text: string) => T): z.ZodType<T> {
  const text = z.union([z.string(), z.number()], {
    error: ({ input }) => (input === undefined ? 'is required' : 'must be a single value'),
  });
  return text.transform((value, context) => {
    try {
      return read(String(value).trim());
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
      return z.NEVER;
    }
  });
}

/** Any single value, as trimmed text. */
export const anyText = readWith(String);
