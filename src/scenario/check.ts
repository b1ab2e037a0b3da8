/** Reads all of a scenario, with no database, and says what it holds or all that is wrong with it. */

import type { Blueprint } from '../core/blueprint.js';
import { formatDay, formatInstant } from '../values/calendar/day.js';
import { formatAmount } from '../values/money/amount.js';
import { formatRate } from '../values/money/rate.js';
import type { Catalogue } from '../rules/catalogue.js';
import { InvalidInput } from '../values/errors.js';
import { Findings } from './files/findings.js';
import { tryOpenings, type BookTotals } from './openings.js';
import { readDocument } from './document.js';
import { draftBlueprint, nameFrom } from './read.js';

export interface PaymentTotals {
  readonly count: number;
  readonly amount: string;
  /** The parts of it that come from outside the bank, and that leave it. */
  readonly paid_in: string;
  readonly paid_out: string;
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

export interface ScenarioTotals extends BookTotals {
  readonly name: string;
  readonly currency: string;
  readonly start: string;
  readonly end: string | null;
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
  const book = await tryOpenings(blueprint, catalogue).catch(keepErrors);
  const payments = await paymentTotals(blueprint).catch(keepErrors);
  if (findings.failed || !book || !payments) {
    throw new InvalidInput(...new Set([...findings.failure().lines, ...rowErrors]));
  }
  return {
    name: blueprint.name,
    currency: blueprint.currency.code,
    start: formatDay(blueprint.start),
    end: blueprint.end === null ? null : formatInstant(blueprint.end),
    ...book,
    payments,
    series: seriesTotals(blueprint),
    settings: blueprint.settings.length,
    notes: [...blueprint.notes],
  };
}

async function paymentTotals(blueprint: Blueprint): Promise<PaymentTotals> {
  let [count, amount, first, last] = [0, 0n, Infinity, -Infinity];
  let [paidIn, paidOut] = [0n, 0n];
  for await (const rows of blueprint.payments()) {
    count += rows.length;
    for (const row of rows) {
      amount += row.amount;
      if (row.from === null) paidIn += row.amount;
      else if (row.to === null) paidOut += row.amount;
      first = Math.min(first, row.at);
      last = Math.max(last, row.at);
    }
  }
  return {
    count,
    amount: formatAmount(amount, blueprint.currency),
    paid_in: formatAmount(paidIn, blueprint.currency),
    paid_out: formatAmount(paidOut, blueprint.currency),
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
