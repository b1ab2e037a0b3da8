/** Schemas that read a field from text. */

import { z } from 'zod';
import { fitToShow } from './errors.js';
import type { Json } from './json.js';

/**
 * A schema from a function that reads text, and throws a RangeError to say what is wrong with it.
 * It takes a number as text too, but a typed caller may give one only where `Given` says so, as a float may be inexact.
 */
export function readWith<T, Given extends string | number = string>(
  read: (text: string) => T,
): z.ZodType<T, Given> {
  const text = z.union([z.string(), z.number()], {
    error: ({ input }) => (input === undefined ? 'is required' : 'must be a single value'),
  });
  return text.transform((value, context) => {
    try {
      return read(String(value).trim());
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      context.addIssue({ code: 'custom', message: fitToShow(error.message) });
      return z.NEVER;
    }
  }) as z.ZodType as z.ZodType<T, Given>;
}

/** Any single value, as trimmed text. */
export const anyText = readWith(String);

const json = z.json();

/** Any JSON value. To a client it is of unknown type, since few can compile the recursive schema of `z.json()`. */
export const anyJson = z.unknown().refine((value) => json.safeParse(value).success, {
  error: ({ input }) => (input === undefined ? 'is required' : 'must be a JSON value'),
}) as z.ZodType<Json, Json>;
