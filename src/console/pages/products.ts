import { z } from 'zod';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { listProposed } from '../../postgres/gates/inbox.js';
import { readRateTrends } from '../../postgres/ledger/trends.js';
import { readProducts } from '../../postgres/parameters/product-views.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { listSettings } from '../../postgres/parameters/setting-views.js';
import { formatInstant } from '../../values/calendar/day.js';
import { formatRate } from '../../values/money/rate.js';
import { subjectName } from '../../values/names.js';
import { drawTrend } from '../charts.js';
import { formOf } from '../forms.js';
import { page, type Page } from '../page.js';

const SETTINGS_SHOWN = 20;

const SHARED_SCOPES = ['market', 'policy', 'product', 'treasury'];

const withdraw = formOf(OPERATIONS.withdraw_setting);

const products = page({
  name: 'products',
  path: '/products',
  section: 'products',
  async read({ bank }) {
    const { market, policy } = await readRateTrends(bank);
    const { now, rulebook } = await readPresent(bank.database.pool, bank);
    const standing = ({ lines }: typeof market): object[] =>
      lines.map(({ name, values }) => ({ name, rate: values.at(-1) }));
    return {
      title: 'Products',
      products: await readProducts(bank),
      series: standing(market),
      policies: standing(policy),
      ahead: rulebook.publications
        .filter(({ at }) => at > now)
        .slice(0, SETTINGS_SHOWN)
        .map(({ at, cause, series, rate }) => ({
          at: formatInstant(at),
          cause,
          series,
          rate: formatRate(rate),
        })),
      proposed: await listProposed(
        bank,
        SHARED_SCOPES.map((scope) => ({ scope })),
        SETTINGS_SHOWN,
      ),
      settings: await listSettings(bank, { product: null, limit: SETTINGS_SHOWN }),
    };
  },
  actions: {
    publish: formOf(OPERATIONS.publish, {
      without: ['new_series'],
    }),
    set_policy: formOf(OPERATIONS.set, { without: ['product', 'account', 'treasury'] }),
    withdraw,
  },
});

const product = page<{ product: string }>({
  name: 'product',
  path: '/products/:product',
  section: 'products',
  asks: z.object({ product: subjectName }),
  async read({ bank, asked: { product: name } }) {
    const view = found(
      (await readProducts(bank)).find((each) => each.product === name),
      'product',
      name,
    );
    const trends = await readRateTrends(bank);
    const behind = view.rates[0]?.chain ?? [];
    const lines = [
      ...[...trends.market.lines, ...trends.policy.lines].filter((line) =>
        behind.some((link) => link.kind !== 'product' && link.name === line.name),
      ),
      ...trends.product.lines.filter((line) => line.name === name),
    ];
    return {
      title: name,
      product: view,
      charts: drawTrend('Rate, %', { days: trends.product.days, lines }, { stepped: true }),
      proposed: await listProposed(
        bank,
        [
          { scope: 'product', subject: name },
          ...behind.map((link) => ({
            scope: link.kind === 'publication' ? 'market' : link.kind,
            subject: link.name,
          })),
        ],
        SETTINGS_SHOWN,
      ),
      settings: await listSettings(bank, { product: name, limit: SETTINGS_SHOWN }),
    };
  },
  actions: {
    set: formOf(OPERATIONS.set, {
      about: ['product', 'product'],
      without: ['policy', 'account', 'treasury'],
    }),
    withdraw,
  },
});

export const PRODUCT_PAGES: readonly Page[] = [products, product];
