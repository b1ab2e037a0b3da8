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
