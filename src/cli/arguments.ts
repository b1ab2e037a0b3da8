import { userInfo } from 'node:os';
import type { z } from 'zod';
import { parseDay, type Day } from '../values/calendar/day.js';
import { InvalidInput } from '../values/errors.js';
import { readWith } from '../values/fields.js';
import type { Json, Values } from '../values/json.js';

/** Reads one argument or option, or throws InvalidInput that names it. */
export function readArgument<T>(name: string, schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw InvalidInput.of(parsed.error.issues.map(({ message }) => ({ path: [name], message })));
}

export function readDay(name: string, given: string | undefined): Day | undefined {
  return readArgument(name, readWith(parseDay).optional(), given);
}

/** Arguments such as `rate=2.5`. The keys in `taken` are given some other way. */
export function readPairs(
  pairs: readonly string[],
  taken: readonly string[],
  read: (key: string, text: string) => Json,
): Values {
  const values = new Map<string, Json>();
  for (const pair of pairs) {
    const [, key, text] = /^([a-z]\w*)=(.+)$/is.exec(pair) ?? [];
    if (key === undefined || text === undefined)
      throw new InvalidInput(`"${pair}" is not KEY=VALUE, such as rate=2.5`);
    if (taken.includes(key))
      throw new InvalidInput(`${key}: has an argument or option of its own; see --help`);
    if (values.has(key)) throw new InvalidInput(`${key}: is given twice`);
    values.set(key, read(key, text));
  }
  return Object.fromEntries(values);
}

/** Who is acting, unless `--by` says. A container may run under a user id that has no name. */
export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
