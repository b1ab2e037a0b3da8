/** The part of the scenario format that the model understands. Its banks are in pounds and UTC. */

export const DAY_MS = 86_400_000;

export interface Tracking {
  readonly tracks: string;
  readonly share?: string;
  readonly spread?: string;
  readonly rises_after_days?: number;
}

export interface Product {
  readonly rules: 'savings' | 'current' | 'notice' | 'term_deposit' | 'loan';
  readonly rate: string | Tracking;
  readonly day_count?: 'act/360';
  readonly apply?: 'daily' | 'maturity';
  readonly overdraft_limit?: string;
  readonly overdraft_rate?: string;
  readonly notice_days?: number;
  readonly term_months?: number;
  readonly at_maturity?: 'roll_over';
}

export interface Opening {
  readonly account: string;
  readonly product: string;
  readonly opened?: string;
  readonly balance?: string;
  readonly linked_account?: string;
}

export interface Payment {
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly amount: string;
}

export interface Book {
  readonly start: string;
  readonly market: { readonly base: Readonly<Record<string, string>> };
  readonly policy: Readonly<Record<string, Tracking>>;
  readonly products: Readonly<Record<string, Product>>;
  readonly accounts: readonly Opening[];
  readonly payments: readonly (Payment & { readonly at: string })[];
}

/** What a command does to the books. */
export type Act =
  | ({ readonly kind: 'pay' } & Payment)
  | ({ readonly kind: 'open' } & Opening)
  | { readonly kind: 'close'; readonly account: string; readonly to: string }
  | { readonly kind: 'publish'; readonly rate: string }
  | { readonly kind: 'set_rate'; readonly product: string; readonly rate: string }
  | { readonly kind: 'promote'; readonly account: string; readonly bonus: string; readonly days: number };

export function dateOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** The same day of a later month, or that month's last. */
export function monthsAfter(at: number, months: number): number {
  const date = new Date(at);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  return Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0));
}
