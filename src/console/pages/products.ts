import { z } from 'zod';
import { COMMANDS } from '../../core/commands/kinds.js';
import { found } from '../../operations/replies.js';
import { readRateTrends } from '../../postgres/ledger/trends.js';
import { readProducts } from '../../postgres/parameters/product-views.js';
import { listSettings } from '../../postgres/parameters/setting-views.js';
import { readValue } from '../../scenario/yaml.js';
import type { Values } from '../../values/json.js';
import { subjectName } from '../../values/names.js';
import { drawTrend } from '../charts.js';
import { page, submit, type Action, type Page, type Submission } from '../page.js';

const SETTINGS_SHOWN = 20;

/** A rate is often typed with its sign. */
function withoutPercent(text: string): string {
  return text.replace(/^([-+]?[\d.]+) *%$/, '$1');
}

function set(submission: Submission, scope: Values = {}): Promise<string> {
  const { value, ...rest } = submission.form;
  const given: Values = value === undefined ? {} : { value: readValue('value', withoutPercent(value)) };
  return submit(submission, COMMANDS.setting, { ...rest, ...scope, ...given });
}

const withdraw: Action = {
  permission: 'propose',
  run: (submission) => submit(submission, COMMANDS.withdrawal, submission.form),
};

const products = page({
  name: 'products',
  path: '/products',
  section: 'products',
  async read({ bank }) {
    const { market, policy } = await readRateTrends(bank);
    const standing = ({ lines }: typeof market): object[] =>
      lines.map(({ name, values }) => ({ name, rate: values.at(-1) }));
    return {
      title: 'Products',
      products: await readProducts(bank),
      series: standing(market),
      policies: standing(policy),
      settings: await listSettings(bank, { product: null, limit: SETTINGS_SHOWN }),
    };
  },
  actions: {
    publish: {
      permission: 'propose',
      run(submission) {
        const { rate = '', ...rest } = submission.form;
        return submit(submission, COMMANDS.publication, { ...rest, rate: withoutPercent(rate) });
      },
    },
    set_policy: { permission: 'propose', run: (submission) => set(submission) },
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
      settings: await listSettings(bank, { product: name, limit: SETTINGS_SHOWN }),
    };
  },
  actions: {
    set: {
      permission: 'propose',
      run: (submission) => set(submission, { product: submission.asked.product }),
    },
    withdraw,
  },
});

export const PRODUCT_PAGES: readonly Page[] = [products, product];
