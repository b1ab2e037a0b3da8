/** Days and amounts as a mailed page shows them. */

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
const MONTH = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric', timeZone: 'UTC' });

/** From here up, minor units are only noise to a reader. */
const WHOLE_UNITS_FROM = 10_000;

export function longDay(day: string): string {
  return DAY.format(new Date(day));
}

/** From `2026-01`. */
export function shortMonth(month: string): string {
  return MONTH.format(new Date(`${month}-01`));
}

/** Whether a page that leads with this amount should show whole units. */
export function isShownWhole(amount: string): boolean {
  return Math.abs(Number(amount)) >= WHOLE_UNITS_FROM;
}

export type AmountFormat = Record<'value' | 'difference', (amount: string) => string>;

/** A difference has its sign either way. `Intl` reads decimal text exactly. */
export function amountFormat(decimals: number): AmountFormat {
  const signed = (signDisplay: 'negative' | 'exceptZero'): AmountFormat['value'] => {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    const format = new Intl.NumberFormat('en', { ...digits, signDisplay });
    return (amount) => format.format(amount as `${number}`).replace('-', '−');
  };
  return { value: signed('negative'), difference: signed('exceptZero') };
}
