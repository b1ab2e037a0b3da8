/** The part of the scenario format and of the commands that the model understands. Its banks are in pounds. */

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
  readonly tiers?: readonly { readonly from: string; readonly rate: string }[];
  readonly tiering?: 'whole' | 'banded';
  readonly allowance?: string;
  readonly tax_year_starts?: string;
  readonly overdraft_limit?: string;
  readonly overdraft_rate?: string;
  readonly unpaid_fee?: string;
  readonly notice_days?: number;
  readonly term_months?: number;
  readonly at_maturity?: 'roll_over';
  readonly break_penalty_days?: number;
}

export interface Opening {
  readonly account: string;
  readonly product: string;
  readonly opened?: string;
  readonly balance?: string;
  readonly linked_account?: string;
  readonly allowance_used?: string;
}

export interface Leg {
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly amount: string;
}

export interface Payment {
  readonly legs: readonly Leg[];
  readonly force?: boolean | undefined;
  readonly value_date?: string | undefined;
}

export interface Book {
  readonly start: string;
  readonly time_zone: string;
  readonly market: { readonly base: Readonly<Record<string, string>> };
  readonly policy: Readonly<Record<string, Tracking>>;
  readonly products: Readonly<Record<string, Product>>;
  readonly accounts: readonly Opening[];
  readonly payments: readonly (Leg & { readonly at: string })[];
  readonly commands: readonly {
    readonly at: string;
    readonly command: 'hold';
    readonly account: string;
    readonly amount: string;
  }[];
}

export type Action =
  | { readonly name: 'holiday'; readonly instalments: number }
  | { readonly name: 'waive'; readonly amount: string }
  | { readonly name: 'reschedule'; readonly term_months: number }
  | { readonly name: 'write_off' | 'break' };

/** A hold, a payment or a standing order is known by the key of the command that made it. */
export type HoldAct =
  | {
      readonly kind: 'hold';
      readonly hold: string;
      readonly account: string;
      readonly to?: string | undefined;
      readonly amount: string;
      readonly expires_at?: string | undefined;
    }
  | { readonly kind: 'adjust_hold'; readonly hold: string; readonly amount: string }
  | { readonly kind: 'void'; readonly hold: string }
  | {
      readonly kind: 'capture';
      readonly hold: string;
      readonly payment: string;
      readonly amount?: string | undefined;
      readonly final: boolean;
      readonly force: boolean;
    };

export type OrderAct =
  | (Leg & {
      readonly kind: 'order';
      readonly order: string;
      readonly first: string;
      readonly days: number;
      readonly count: number;
      readonly retry_days: number;
    })
  | { readonly kind: 'skip_order' | 'cancel_order'; readonly order: string };

/** What a command does to the books. */
export type Act =
  | HoldAct
  | OrderAct
  | ({ readonly kind: 'pay'; readonly payment: string } & Payment)
  | { readonly kind: 'reverse'; readonly payment: string; readonly amount?: string | undefined }
  | {
      readonly kind: 'adjust';
      readonly account: string;
      readonly amount: string;
      readonly value_date?: string;
    }
  | ({ readonly kind: 'open' } & Opening)
  | ({ readonly kind: 'lend'; readonly days: number; readonly approvedAt?: number | undefined } & Opening)
  | { readonly kind: 'close'; readonly account: string; readonly to: string }
  | { readonly kind: 'action'; readonly account: string; readonly action: Action }
  | { readonly kind: 'publish'; readonly rate: string }
  | { readonly kind: 'set_rate'; readonly product: string; readonly rate: string }
  | { readonly kind: 'promote'; readonly account: string; readonly bonus: string; readonly days: number };
