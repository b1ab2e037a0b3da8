/**
 * A pooled book: a hundred or so of a book's accounts, each enlarged to carry the balances of those that are like it. They
 * run by the real rules, but alone: links, payments, holds and workflows are left out.
 */

import type { RecordedRulebook } from '../../core/bank.js';
import type { StagedRow } from '../../core/blueprint.js';
import { ownHistory } from '../../core/runner/account.js';
import { HOLD_EXPIRY } from '../../core/runner/effects.js';
import { RuleFacts } from '../../core/runner/facts.js';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import { stateText } from '../../core/runner/state.js';
import type { AccountImage, ParkedImage } from '../../memory/image.js';
import { NO_VALUES, ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf, type Definitions } from '../../rules/parameters/history.js';
import { marginIn, problemsFrom, trackingIn } from '../../rules/parameters/values.js';
import { roleOf } from '../../scenario/generator/plan.js';
import type { Instant } from '../../values/calendar/day.js';
import { entryOf, listOf } from '../../values/collections.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { formatAmount, parseAmount, type Amount } from '../../values/money/amount.js';
import { emptyPiece, type Piece } from '../projection/pieces.js';
import type { RowAhead } from '../projection/snapshot.js';
import { cellsOf, type Member } from './cells.js';

/** Beyond one for each kind of account. Each path runs them all, so this sets the time that paths take. */
const POOL_SIZE = 100;

const MONTH_MS = 30 * 86_400_000;

/** What the built-in rules keep in their state that is in proportion to the balance, and what is of one customer's past. */
const SCALED_STATE = ['instalment', 'early', 'carried', 'interest', 'overdraft'];
const DROPPED_STATE = ['unpaid', 'inGrace', 'surpluses', 'lowered', 'overpaid', 'fees'];

export interface Pool {
  readonly book: Piece;
  /** How many accounts it stands for. */
  readonly accounts: number;
}

interface Span {
  readonly rulebook: RecordedRulebook;
  /** The variant's. */
  readonly definitions: Definitions;
  readonly now: Instant;
  readonly until: Instant;
}

type Candidate = Member & { readonly account: AccountImage; readonly parked: readonly ParkedImage[] };

export async function poolOf(pieces: AsyncIterable<Piece>, span: Span): Promise<Pool> {
  const groups = new Map<string, Candidate[]>();
  const openings = new Map<string, StagedRow & { kind: 'opening' }>();
  let accounts = 0;
  for await (const piece of pieces) {
    const parkedOn = new Map<string, ParkedImage[]>();
    for (const each of piece.parked)
      if (each.kind === 'continuation' && each.workflow === null && each.step !== HOLD_EXPIRY)
        listOf(parkedOn, each.account).push(each);
    for (const account of piece.accounts) {
      if (account.status === 'closed') continue;
      accounts += 1;
      const kind = kindOf(account, span.now);
      if (kind === undefined) continue;
      const [weight, parked] = [Math.abs(Number(account.balance)), parkedOn.get(account.name) ?? []];
      listOf(groups, kind).push({ account, parked, weight, place: placeOf(account, span) });
    }
    for (const row of piece.rows) addOpening(openings, row);
  }
  // The pieces come in no fixed order, and the pool must not depend on it.
  const sorted = [...groups.keys()]
    .sort()
    .map((kind) => groups.get(kind)?.sort((a, b) => a.account.id - b.account.id) ?? []);
  const cells = cellsOf(sorted, sorted.length + POOL_SIZE);
  const book = {
    ...emptyPiece(),
    accounts: cells.map(({ typical, members }) => enlarged(typical.account, members, span)),
    parked: cells.flatMap(({ typical }) => typical.parked),
    rows: [...openings.values()].sort((a, b) => a.ordinal - b.ordinal),
  };
  return { book, accounts };
}

/** Only accounts of one kind are pooled. A swap has no balance to enlarge, so each stands alone. */
function kindOf({ name, product, rules, balance, own }: AccountImage, now: Instant): string | undefined {
  if (balance === 0n) return roleOf(rules) === 'swap' ? `swap ${name}` : undefined;
  const values = own ? ownValuesAt(own, endOf(now)) : NO_VALUES;
  const rate = values.rate ?? null;
  const follows = rate === null ? '' : marginIn(rate) === undefined ? 'own' : 'margin';
  const tracked = own ? trackingIn(values).map(({ tracks, share }) => [tracks, share]) : [];
  return JSON.stringify([
    product,
    rules,
    balance > 0n,
    follows,
    tracked,
    values.repayment,
    values.at_maturity,
  ]);
}

/**
 * What makes two accounts of a kind answer a move of rates differently, each scaled to how much it matters: the part of
 * the horizon for which the rate is fixed, the part of the balance that is repaid within it, and the rate.
 */
function placeOf(account: AccountImage, { rulebook, now, until }: Span): number[] {
  const today = rulebook.calendar.dayOf(now);
  const particulars = particularsOf(rulebook, account, now, today);
  const { rate = 0n, matures } = particulars instanceof Fault ? {} : particulars;
  const product = rulebook.catalogue.product(account.rules);
  let fixedUntil = now;
  // Rules that fail have already failed the exact run.
  if (product?.dealEnds)
    problemsFrom(() => {
      const terms = rulebook.parameters.terms(account.product, account.rules, endOf(now), account.own);
      fixedUntil = product.dealEnds?.(new RuleFacts(rulebook, product, account, terms, now, today)) ?? now;
    });
  const left =
    matures === undefined
      ? Infinity
      : Math.max(matures - today, 1) / (rulebook.calendar.dayOf(until) - today);
  const fixed = Math.min(Math.max(fixedUntil - now, 0) / (until - now), 1);
  return [fixed, left < 1 ? 1 - left / 2 : 1 / (2 * left), Number(rate) / 1e8];
}

/** The accounts of one product that are due to open in one month open as one, with the first of them. */
function addOpening(openings: Map<string, StagedRow & { kind: 'opening' }>, row: RowAhead): void {
  if (row.kind !== 'opening' || row.topsUp) return;
  const key = row.balance === 0n ? `alone ${row.account}` : `${row.product} ${Math.floor(row.at / MONTH_MS)}`;
  if (row.balance === 0n && row.own?.notional === undefined) return;
  const known = entryOf(openings, key, () => ({ ...row, balance: 0n }));
  const first = known.ordinal < row.ordinal ? known : row;
  openings.set(key, { ...first, linkedAccount: null, balance: known.balance + row.balance });
}

function enlarged(account: AccountImage, members: readonly Candidate[], span: Span): AccountImage {
  const sum = (of: 'balance' | 'accrued'): bigint =>
    members.reduce((total, each) => total + each.account[of], 0n);
  const balance = sum('balance');
  const scale = (amount: Amount): Amount =>
    account.balance === 0n ? amount : (amount * balance) / account.balance;
  const kept = Object.entries(JSON.parse(stateText(account.state) ?? '{}') as Values)
    .filter(([key]) => !DROPPED_STATE.includes(key))
    .map(([key, value]) => [
      key,
      SCALED_STATE.includes(key) && isWhole(value) ? String(scale(BigInt(value))) : value,
    ]);
  return {
    ...account,
    balance,
    accrued: sum('accrued'),
    state: account.state === null ? null : JSON.stringify(Object.fromEntries(kept)),
    own: withScaledTerms(account, scale, span),
    linkedAccount: null,
    status: 'open',
    frozen: false,
    held: 0n,
    arrears: 0n,
  };
}

function isWhole(value: Json): value is string {
  return typeof value === 'string' && /^-?\d+$/.test(value);
}

/** An enlarged account must stay in its tier, and keep its balloon's share. */
function withScaledTerms(
  { product, own }: AccountImage,
  scale: (amount: Amount) => Amount,
  { rulebook: { parameters, currency }, definitions, now }: Span,
): AccountImage['own'] {
  const opening = JSON.parse(own?.opening ?? '{}') as Values;
  const { tiers, balloon } = {
    ...parameters.valuesOf('product', product, endOf(now)),
    ...definitions.products[product],
    ...opening,
  };
  const scaled = (amount: Json | undefined): string =>
    formatAmount(scale(parseAmount(typeof amount === 'object' ? '0' : String(amount), currency)), currency);
  const values: Record<string, Json> = {};
  problemsFrom(() => {
    if (balloon) values.balloon = scaled(balloon);
    if (Array.isArray(tiers))
      values.tiers = tiers.filter(isValues).map((tier) => ({ ...tier, from: scaled(tier.from) }));
  });
  if (Object.keys(values).length === 0) return own;
  return ownHistory(JSON.stringify({ ...opening, ...values }), own?.settings ?? null);
}
