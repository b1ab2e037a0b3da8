export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** Parameters as someone wrote them: decimals as text, tracking rates not yet resolved. */
export type Values = Readonly<Record<string, Json>>;

export function isValues(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON text in which each bigint is a string of digits. Read one back with `z.coerce.bigint()`. */
export function toJsonText(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) => (typeof each === 'bigint' ? String(each) : each));
}

/** What lies at the end of a path of keys, if anything. */
export function valueAt(within: Json | undefined, [key, ...rest]: readonly string[]): Json | undefined {
  if (key === undefined) return within;
  return isValues(within) && Object.hasOwn(within, key) ? valueAt(within[key], rest) : undefined;
}

/** A copy that has this value at the end of a path of keys. */
export function withAt(
  within: Json | undefined,
  [key = '', ...rest]: readonly string[],
  value: Json,
): Values {
  const outer = isValues(within) ? within : {};
  return { ...outer, [key]: rest.length === 0 ? value : withAt(valueAt(outer, [key]), rest, value) };
}
