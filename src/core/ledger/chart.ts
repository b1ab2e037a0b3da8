/** The chart of ledger accounts: those that commands may name, and the kind of each. */

import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { LEDGER, type Effects } from '../runner/effects.js';
import type { Rulebook } from '../runner/facts.js';
import { WORD } from '../runner/intent-checks.js';
import type { Store } from '../store.js';

const LEDGER_KINDS = ['cash', 'income', 'expense', 'other'] as const;

export type LedgerKind = (typeof LEDGER_KINDS)[number];

const BUILT_IN = new Map<string, LedgerKind>([
  [LEDGER.cash, 'cash'],
  [LEDGER.transfers, 'other'],
  [LEDGER.interestIncome, 'income'],
  [LEDGER.interestExpense, 'expense'],
  [LEDGER.suspense, 'other'],
  [LEDGER.feeIncome, 'income'],
  ['write_offs', 'expense'],
  ['recoveries', 'income'],
  ['waivers', 'expense'],
]);

const COMPUTED_LINES = ['customer_balances', 'accrued_interest', 'interest_rounding'];

export const ledgerAccountName = z
  .string()
  .regex(WORD, 'must be a snake_case name')
  .refine((name) => name !== LEDGER.transfers, 'is only for movements between accounts')
  .refine((name) => !COMPUTED_LINES.includes(name), 'is a line that the trial balance works out');

/** As a scenario or `apply` gives it. */
export const Chart = z
  .record(z.string(), z.enum(LEDGER_KINDS, `must be one of ${LEDGER_KINDS.join(', ')}`))
  .superRefine((chart, context) => {
    for (const [name, kind] of Object.entries(chart)) {
      const builtIn = BUILT_IN.get(name) ?? kind;
      const message =
        builtIn === kind
          ? ledgerAccountName.safeParse(name).error?.issues[0]?.message
          : `is built in, and of the kind ${builtIn}`;
      if (message) context.addIssue({ code: 'custom', path: [name], message });
    }
  });

type Charted = Pick<Rulebook, 'parameters'>;

function knownKind({ parameters }: Charted, name: string): LedgerKind | undefined {
  const chart = parameters.chart();
  return BUILT_IN.get(name) ?? (Object.hasOwn(chart, name) ? (chart[name] as LedgerKind) : undefined);
}

/** Whether it is built in or declared. */
export function isInChart(rulebook: Charted, name: string): boolean {
  return knownKind(rulebook, name) !== undefined;
}

/** One that rules post to, and nobody has declared, is of the kind `other`. */
export function kindOf(rulebook: Charted, name: string): LedgerKind {
  return knownKind(rulebook, name) ?? 'other';
}

/** Those that are built in or declared, and that a command may name. */
export function ledgerAccountsOf({ parameters }: Charted): string[] {
  const names = new Set([...BUILT_IN.keys(), ...Object.keys(parameters.chart())]);
  return [...names].filter((name) => name !== LEDGER.transfers).toSorted();
}

/** Those that make up net cash. */
export function cashAccounts(rulebook: Charted): string[] {
  const declared = Object.keys(rulebook.parameters.chart());
  return [
    LEDGER.cash,
    ...declared.filter((name) => name !== LEDGER.cash && kindOf(rulebook, name) === 'cash'),
  ];
}

/** What is needed of a batch to tell which names are in use. */
interface Books {
  readonly rulebook: Charted;
  readonly store: Store;
  readonly changes: { readonly effects: Effects };
}

function isUsed({ changes, store }: Books, name: string): boolean {
  return (
    store.read('isLedgerAccountUsed', name) ||
    changes.effects.postings.some(({ ledgerAccount }) => ledgerAccount === name)
  );
}

/** A misspelt name would otherwise open a line of its own in the books. */
export function requireLedgerAccount(batch: Books, name: string): void {
  if (knownKind(batch.rulebook, name) || isUsed(batch, name)) return;
  throw new Refusal(
    'unknown_ledger_account',
    `There is no ledger account ${name}. Declare it under ledger_accounts, with apply`,
  );
}

/** Refuses what would restate days that have closed: a change of kind, or past postings that would become cash. */
export function checkAdditions(batch: Books, added: Values): void {
  for (const [name, kind] of Object.entries(added)) {
    const known = knownKind(batch.rulebook, name);
    if (known !== undefined && known !== kind)
      throw new Refusal('ledger_kind_fixed', `${name} is of the kind ${known}, and a kind never changes`);
    if (known === undefined && kind === 'cash' && isUsed(batch, name)) {
      const detail = `${name} has postings that were not counted as cash, so choose another name`;
      throw new Refusal('ledger_kind_fixed', detail);
    }
  }
}
