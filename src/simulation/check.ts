/** Reads all of a scenario, with no database, and says what it holds or all that is wrong with it. */

import type { Blueprint } from '../bank/blueprint.js';
import { formatDay, formatInstant } from '../calendar/day.js';
import { formatAmount } from '../money/amount.js';
import { abs } from '../money/decimal.js';
import { formatRate } from '../money/rate.js';
import type { Catalogue } from '../rules/catalogue.js';
import { InvalidInput } from '../rules/errors.js';
import { Findings } from './files/findings.js';
import { roleOf } from './generator/plan.js';
import { readDocument } from './scenario/document.js';
import { draftBlueprint, nameFrom } from './scenario/read.js';

export interface ProductTotals {
  readonly product: string;
  readonly rules: string;
  readonly accounts: number;
  readonly balance: string;
}

export interface PaymentTotals {
  readonly count: number;
  readonly amount: string;
  readonly first: string | null;
  readonly last: string | null;
}

export interface SeriesTotals {
  readonly series: string;
  readonly publications: number;
  readonly first: string;
  readonly last: string;
  readonly last_rate: string;
}

export interface ScenarioTotals {
  readonly name: string;
  readonly currency: string;
  readonly start: string;
  readonly end: string | null;
  readonly products: readonly ProductTotals[];
  readonly payments: PaymentTotals;
  readonly series: readonly SeriesTotals[];
  readonly settings: number;
  readonly notes: readonly string[];
}

/** Throws `InvalidInput` with the errors of the scenario, its accounts and its payments together. */
export async function checkScenario(path: string, catalogue: Catalogue): Promise<ScenarioTotals> {
  const findings = new Findings();
  const blueprint = await draftBlueprint(
    { document: await readDocument(path), findings, catalogue },
    nameFrom(path),
  );
  const rowErrors: string[] = [];
  const keepErrors = (error: unknown): undefined => {
    if (!(error instanceof InvalidInput)) throw error;
    rowErrors.push(...error.lines);
  };
  const products = await productTotals(blueprint, catalogue).catch(keepErrors);
  const payments = await paymentTotals(blueprint).catch(keepErrors);
  if (findings.failed || !products || !payments) {
    throw new InvalidInput(...new Set([...findings.failure().lines, ...rowErrors]));
  }
  return {
    name: blueprint.name,
    currency: blueprint.currency.code,
    start: formatDay(blueprint.start),
    end: blueprint.end === null ? null : formatInstant(blueprint.end),
    products,
    payments,
    series: seriesTotals(blueprint),
    settings: blueprint.settings.length,
    notes: [...blueprint.notes],
  };
}

async function productTotals(blueprint: Blueprint, catalogue: Catalogue): Promise<ProductTotals[]> {
  const totals = new Map(
    Object.entries(blueprint.definitions.products).map(([product, values]) => {
      const rules = (typeof values.rules === 'string' && catalogue.pin(values.rules)) || '';
      return [product, { product, rules, owed: roleOf(rules) === 'loan', accounts: 0, balance: 0n }];
    }),
  );
  for await (const rows of blueprint.openings()) {
    for (const { product, balance } of rows) {
      const total = totals.get(product);
      if (!total) continue;
      total.accounts += 1;
      total.balance += total.owed ? -abs(balance) : balance;
    }
  }
  return [...totals.values()].map(({ product, rules, accounts, balance }) => ({
    product,
    rules,
    accounts,
    balance: formatAmount(balance, blueprint.currency),
  }));
}

async function paymentTotals(blueprint: Blueprint): Promise<PaymentTotals> {
  let [count, amount, first, last] = [0, 0n, Infinity, -Infinity];
  for await (const rows of blueprint.payments()) {
    count += rows.length;
    for (const row of rows) {
      amount += row.amount;
      first = Math.min(first, row.at);
      last = Math.max(last, row.at);
    }
  }
  return {
    count,
    amount: formatAmount(amount, blueprint.currency),
    first: count > 0 ? formatInstant(first) : null,
    last: count > 0 ? formatInstant(last) : null,
  };
}

function seriesTotals({ publications }: Blueprint): SeriesTotals[] {
  const totals = new Map<string, SeriesTotals>();
  for (const { series, at, rate } of publications) {
    const last = formatInstant(at);
    const { first = last, publications: before = 0 } = totals.get(series) ?? {};
    totals.set(series, { series, publications: before + 1, first, last, last_rate: formatRate(rate) });
  }
  return [...totals.values()];
}
