import { z } from 'zod';
import { COMMANDS } from '../../core/commands/kinds.js';
import { execute } from '../../postgres/batch/writer.js';
import { pageSchema } from '../../postgres/bank/page.js';
import { ProductView, readProducts } from '../../postgres/parameters/product-views.js';
import { pageOfSettings, SettingView } from '../../postgres/parameters/setting-views.js';
import { accountId, subjectName } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { commandRoute } from '../command-route.js';
import { found } from '../problem.js';
import { bankRoute, paging, readRoute, serialId, type Route } from '../route.js';
import { Caused } from './replies.js';

const place = { scope: z.string(), subject: z.string(), key: z.string() };

const changes = z.array(z.object({ at: shown.instant, ...place, before: z.unknown(), after: z.unknown() }));

export const TERMS_ROUTES: readonly Route[] = [
  readRoute({
    name: 'list_products',
    path: '/products',
    summary: 'Every product, with its rates now and upcoming',
    reply: pageSchema(ProductView),
    read: async ({ bank }) => ({ data: await readProducts(bank), next: null }),
  }),
  readRoute({
    name: 'get_product',
    path: '/products/:product',
    summary: 'A product',
    params: z.object({ product: subjectName }),
    reply: ProductView,
    async read({ bank, params: { product } }) {
      const view = (await readProducts(bank)).find((each) => each.product === product);
      return found(view, 'product', product);
    },
  }),
  commandRoute({
    name: 'publish',
    path: '/publications',
    summary: 'Publish a market rate',
    permission: 'propose',
    command: COMMANDS.publication,
    reply: Caused.extend({ series: z.string(), rate: shown.rate }),
  }),
  commandRoute({
    name: 'set',
    path: '/settings',
    summary: 'Set a parameter of a product, a policy, an account or the treasury',
    permission: 'propose',
    command: COMMANDS.setting,
    reply: Caused.extend({ ...place, value: z.unknown() }),
  }),
  readRoute({
    name: 'list_settings',
    path: '/settings',
    summary: "The settings that accounts share, or one account's own; the last to take effect first",
    query: z.strictObject({
      account: accountId.optional(),
      upcoming: z.stringbool().optional(),
      ...paging,
    }),
    reply: pageSchema(SettingView),
    read: ({ bank, query }) => pageOfSettings(bank, query),
  }),
  commandRoute({
    name: 'withdraw_setting',
    path: '/settings/:setting/withdrawal',
    summary: 'Withdraw a setting, by its cause_id, before it takes effect',
    permission: 'propose',
    params: z.object({ setting: serialId }),
    command: COMMANDS.withdrawal,
    reply: Caused.extend({ setting: shown.id }),
  }),
  commandRoute({
    name: 'apply',
    path: '/apply',
    summary: 'Add or change products, policies and settings together',
    permission: 'propose',
    hasLargeBody: true,
    command: COMMANDS.apply,
    reply: z.object({ cause_id: shown.id.nullable(), changes }),
  }),
  bankRoute({
    name: 'try_apply',
    method: 'post',
    path: '/apply/dry-run',
    summary: 'What `apply` would change',
    permission: 'propose',
    hasLargeBody: true,
    body: (fields) => COMMANDS.apply.schema(fields),
    replies: { 200: z.object({ changes }) },
    async handle({ bank, holder, body }) {
      const request = { command: COMMANDS.apply.read(bank, body), by: holder.person };
      const reply = await execute(bank, { ...request, dryRun: true });
      return { status: 200, body: { changes: reply.changes } };
    },
  }),
];
