/** From a pack's figure down to its accounts. Only totals are stored, so the accounts are run again from its snapshot. */

import { setImmediate } from 'node:timers/promises';
import type { Host } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import type { Sheet } from '../../postgres/exports/exports.js';
import { formatDay } from '../../values/calendar/day.js';
import { compareBytes } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { formatRate } from '../../values/money/rate.js';
import { incomesIn } from '../projection/incomes.js';
import { readInputWith } from '../projection/inputs.js';
import type { RunInput } from '../projection/part-run.js';
import type { Projection } from '../projection/record.js';
import { refuseUnlessDone } from '../projection/results.js';
import { CASH_FLOWS } from '../projection/runs.js';
import { findStretch, inputsOf, monthsOf, type Place, type Stretch } from '../projection/stretches.js';
import { bucketOf, BUCKETS } from './basel.js';
import type { AccountsQuery, CashFlow, FlowsQuery, RiskAccounts } from './detail.js';
import { questionOf, type RiskQuestion } from './finish.js';
import { addCashFlows, type FlowsWanted, type PoolFor } from './flows.js';
import { CASES, SIDES } from './pack.js';
import { emptyPool, type Pool } from './pool.js';
import { rounded, Valuer, whole } from './value.js';

/** Accounts whose flows are held at once. */
const AT_ONCE = 2500;

const VALUED_BETWEEN_PAUSES = 100;

/** For about how long an account is run: until it reprices, or for the ladder until it is repaid. */
const MONTHS_FOLLOWED = { eve: 36, gap: 36, ladder: 240 };

/** One account, or one leg of it. */
interface Position {
  readonly account: string;
  readonly priced: Parameters<PoolFor>[2];
  readonly pool: Pool;
}

interface Choice {
  readonly product?: string | undefined;
  readonly account?: string | undefined;
  readonly within?: Stretch | undefined;
  readonly onlyRepricing: boolean;
}

/** By default, of the whole book. */
type Query = AccountsQuery & Pick<Choice, 'within'>;

async function inputsWith(host: Host, { id }: Projection, account: string): Promise<RunInput[]> {
  const input = await readInputWith(host, id, CASH_FLOWS, account);
  return input ? [input] : [];
}

async function* positionsOf({ host }: Banks, risk: Projection, choice: Choice): AsyncGenerator<Position> {
  const { product, account, within, onlyRepricing } = choice;
  const inputs =
    account === undefined ? inputsOf(host, risk, CASH_FLOWS, within) : await inputsWith(host, risk, account);
  for await (const { config, frame, book } of inputs) {
    const wanted = { ...(frame.cashFlows as FlowsWanted), onlyRepricing };
    const chosen = book.accounts.filter(
      (each) => each.product === (product ?? each.product) && each.name === (account ?? each.name),
    );
    for (let first = 0; first < chosen.length; first += AT_ONCE) {
      const positions: Position[] = [];
      const some = { accounts: chosen.slice(first, first + AT_ONCE), parked: book.parked };
      await addCashFlows({ config, shared: frame.shared, book: some, wanted }, (one, side, priced) => {
        const pool = emptyPool(one.product, side);
        positions.push({ account: one.name, priced, pool });
        return pool;
      });
      for (const [index, position] of positions.entries()) {
        if (index % VALUED_BETWEEN_PAUSES === 0) await setImmediate();
        yield position;
      }
    }
  }
}

/** An account's part in a figure, in minor units and unrounded. */
interface Share extends Omit<RiskAccounts['data'][number], 'amount' | 'change'> {
  readonly amount: number;
  readonly change: number;
}

/** One stretch of the accounts behind a figure. Throws InvalidInput, and refuses a pack that is not done. */
export async function stretchBehind(
  { host }: Banks,
  risk: Projection,
  { figure, shock, product, section, stretch }: AccountsQuery & Place,
): Promise<Stretch> {
  await refuseUnlessDone(host.database, risk);
  const variants = figure === 'income' ? [CASES.indexOf('base'), CASES.indexOf(shock)] : [CASH_FLOWS];
  const months = figure === 'income' ? monthsOf(risk) : MONTHS_FOLLOWED[figure];
  return findStretch(host, risk.id, { variants, product, section, stretch, months });
}

/** Throws InvalidInput, and refuses a pack that is not done. */
export async function accountsBehind(
  banks: Banks,
  risk: Projection,
  query: Query & { readonly limit: number },
): Promise<RiskAccounts> {
  await refuseUnlessDone(banks.host.database, risk);
  const question = await questionOf(banks.host.database, risk);
  checkQuery(query, question);
  const shares: Share[] = [];
  for await (const share of (query.figure === 'income' ? incomeShares : flowShares)(
    banks,
    risk,
    query,
    question,
  ))
    if (share.amount !== 0 || share.change !== 0) shares.push(share);
  const size = (share: Share): Amount => abs(whole(query.shock === 'base' ? share.amount : share.change));
  const sized = shares.map((share) => ({ share, size: size(share) }));
  sized.sort((a, b) => Number(b.size - a.size) || compareBytes(a.share.account, b.share.account));
  const text = (minorUnits: number): string => formatAmount(whole(minorUnits), question.frame.bank.currency);
  return {
    accounts: new Set(shares.map(({ account }) => account)).size,
    amount: text(shares.reduce((sum, { amount }) => sum + amount, 0)),
    change: text(shares.reduce((sum, { change }) => sum + change, 0)),
    data: sized
      .slice(0, query.limit)
      .map(({ share }) => ({ ...share, amount: text(share.amount), change: text(share.change) })),
  };
}

function checkQuery({ figure, shock, product, bucket, side }: AccountsQuery, { survey }: RiskQuestion): void {
  const hasBuckets = figure === 'gap' || figure === 'ladder';
  const products = survey.products.map((each) => each.product);
  if (bucket !== undefined && !hasBuckets)
    throw new InvalidInput('bucket: is for the figures gap and ladder');
  if (side !== undefined && figure === 'income') throw new InvalidInput('side: is not for the figure income');
  if (shock !== 'base' && hasBuckets) throw new InvalidInput('shock: is for the figures eve and income');
  if (product !== undefined && !products.includes(product))
    throw new InvalidInput(`product: is not in this pack, which has ${products.join(', ') || 'none'}`);
}

async function* flowShares(
  banks: Banks,
  risk: Projection,
  { figure, shock, product, bucket, side, within }: Query,
  { spec, frame }: RiskQuestion,
): AsyncGenerator<Share> {
  const valuer = new Valuer(spec, frame.shared.today);
  const sides = side === 'swaps' ? ['receives', 'pays'] : side ? [side] : SIDES;
  const principalOf = (pool: Pool): number =>
    (figure === 'gap' ? valuer.repricing(pool, 'base') : valuer.contractual(pool))
      .filter(({ day }) => bucket === undefined || BUCKETS[bucketOf(valuer.ends, day)]?.name === bucket)
      .reduce((sum, { principal }) => sum + principal, 0);
  for await (const { account, priced, pool } of positionsOf(banks, risk, {
    product,
    within,
    onlyRepricing: figure !== 'ladder',
  })) {
    if (!sides.some((each) => each === pool.side)) continue;
    const amount = figure === 'eve' ? valuer.value(pool, shock) : principalOf(pool);
    yield {
      account,
      product: pool.product,
      side: pool.side,
      rate: priced.rate === undefined ? null : formatRate(priced.rate),
      reprices: formatDay(priced.reprices),
      repaid: formatDay(priced.repaid),
      amount,
      change: shock === 'base' ? 0 : amount - valuer.value(pool, 'base'),
    };
  }
}

async function* incomeShares(
  banks: Banks,
  risk: Projection,
  { shock, product, within }: Query,
): AsyncGenerator<Share> {
  const base = await incomesIn(banks.host, risk, CASES.indexOf('base'), { product, within });
  const shocked =
    shock === 'base' ? base : await incomesIn(banks.host, risk, CASES.indexOf(shock), { product, within });
  for (const [account, each] of new Map([...base, ...shocked])) {
    const amount = Number(shocked.get(account)?.income ?? 0n);
    const change = amount - Number(base.get(account)?.income ?? 0n);
    yield {
      account,
      product: each.product,
      side: null,
      rate: null,
      reprices: null,
      repaid: null,
      amount,
      change,
    };
  }
}

/** Each account's flows, or one account's. Refuses a pack that is not done. */
export async function* cashFlowsOf(
  banks: Banks,
  risk: Projection,
  { account, shock = 'base', contractual = false }: Partial<FlowsQuery> = {},
): AsyncGenerator<CashFlow[]> {
  await refuseUnlessDone(banks.host.database, risk);
  const { spec, frame } = await questionOf(banks.host.database, risk);
  const [{ today }, { currency }] = [frame.shared, frame.bank];
  const valuer = new Valuer(spec, today);
  for await (const position of positionsOf(banks, risk, { account, onlyRepricing: !contractual })) {
    const { product, side } = position.pool;
    const flows = contractual ? valuer.contractual(position.pool) : valuer.repricing(position.pool, shock);
    const amounts = rounded(flows);
    yield flows.map((flow, index) => {
      const [{ principal = 0n, interest = 0n } = {}, factor] = [
        amounts[index],
        valuer.factor(shock, flow.day),
      ];
      return {
        account: position.account,
        product,
        side,
        date: formatDay(flow.day),
        days: flow.day - today,
        bucket: BUCKETS[bucketOf(valuer.ends, flow.day)]?.name ?? '',
        principal: formatAmount(principal, currency),
        interest: formatAmount(interest, currency),
        amount: formatAmount(principal + interest, currency),
        discount_factor: factor.toFixed(10),
        present_value: (((flow.principal + flow.interest) * factor) / 10 ** currency.decimals).toFixed(6),
      };
    });
  }
}

const COLUMNS = {
  account: 'text',
  product: 'text',
  side: 'plain',
  date: 'day',
  days: 'id',
  bucket: 'plain',
  principal: 'amount',
  interest: 'amount',
  amount: 'amount',
  discount_factor: 'rate',
  present_value: 'accrual',
} as const satisfies Record<keyof CashFlow, string>;

const ROWS_AT_ONCE = 5000;

export function cashFlowSheet(flows: AsyncIterable<readonly CashFlow[]>): Sheet {
  const keys = Object.keys(COLUMNS) as (keyof CashFlow)[];
  async function* chunks(): AsyncGenerator<(string | number)[][]> {
    const rows: (string | number)[][] = [];
    for await (const some of flows) {
      for (const flow of some) rows.push(keys.map((key) => flow[key]));
      if (rows.length >= ROWS_AT_ONCE) yield rows.splice(0);
    }
    yield rows;
  }
  return { columns: COLUMNS, chunks: chunks() };
}
