import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import { pageSchema } from '../postgres/bank/page.js';
import { accountId, subjectName } from '../values/names.js';
import { shown } from '../values/shown.js';
import { counted } from '../values/wording.js';
import { flag, NOTHING, paging } from './input.js';
import { action, command, read } from './operation.js';
import { Caused, found, stamp } from './replies.js';

const products = () => import('../postgres/parameters/product-views.js');
const settings = () => import('../postgres/parameters/setting-views.js');

const place = { scope: z.string(), subject: z.string(), key: z.string() };

const changes = z.array(z.object({ at: shown.instant, ...place, before: z.unknown(), after: z.unknown() }));

function sayChanges(verb: string, count: number): string {
  return count === 0 ? 'The bank has all of that already.' : `${verb} ${counted(count, 'change')}.`;
}

export const TERMS_OPERATIONS = {
  list_products: read({
    summary: 'Every product, with its rates now and upcoming',
    route: { path: '/products' },
    cli: { words: 'products list' },
    input: NOTHING,
    reply: async () => pageSchema((await products()).ProductView),
    run: async ({ bank }) => ({ data: await (await products()).readProducts(bank), next: null }),
  }),
  get_product: read({
    summary: 'A product',
    route: { path: '/products/:product' },
    cli: { words: 'products show', arguments: ['product'] },
    input: z.strictObject({ product: subjectName }),
    reply: async () => (await products()).ProductView,
    async run({ bank }, { product }) {
      const view = (await (await products()).readProducts(bank)).find((each) => each.product === product);
      return found(view, 'product', product);
    },
  }),
  publish: command({
    summary: 'Publish a market rate',
    command: COMMANDS.publication,
    permission: 'propose',
    route: { path: '/publications' },
    cli: { words: 'publish', arguments: ['series', 'rate'] },
    fields: {
      rate: { label: 'Rate, %', help: 'Percent a year' },
      at: { label: 'On, if not now', help: 'By default, now; a bare date is 12:00' },
      new_series: { help: 'Start a series that the bank does not have' },
    },
    reply: Caused.extend({ series: z.string(), rate: shown.rate }),
    say: (reply) => `Published ${reply.series} at ${reply.rate}% ${stamp(reply)}.`,
  }),
  set: command({
    summary: 'Set a parameter of a product, a policy, an account or the treasury',
    command: COMMANDS.setting,
    permission: 'propose',
    route: { path: '/settings' },
    cli: { words: 'set', arguments: ['key', 'value'] },
    fields: {
      product: { help: 'Of this product' },
      policy: { help: 'Of this policy' },
      account: { help: 'Of this account alone' },
      treasury: { help: 'Of the treasury' },
      key: { label: 'Parameter' },
      value: { help: 'As in a scenario: 2.5, { tracks: base }, or null to remove it' },
      at: { label: 'From, if not now', help: 'When it takes effect; by default, now' },
    },
    reply: Caused.extend({ ...place, value: z.unknown() }),
    say(reply) {
      const value = reply.value ?? 'nothing';
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return `Set ${reply.key} of ${`${reply.scope} ${reply.subject}`.trim()} to ${text} ${stamp(reply)}.`;
    },
  }),
  list_settings: read({
    summary: "The settings that accounts share, or one account's own; the last to take effect first",
    route: { path: '/settings' },
    cli: { words: 'settings list' },
    input: z.strictObject({
      account: accountId.optional().describe("This account's own instead"),
      upcoming: flag.optional().describe('Only those that have yet to take effect, of any scope'),
      ...paging,
    }),
    reply: async () => pageSchema((await settings()).SettingView),
    run: async ({ bank }, input) => (await settings()).pageOfSettings(bank, input),
  }),
  withdraw_setting: command({
    summary: 'Withdraw a setting, or a market rate, before it takes effect',
    command: COMMANDS.withdrawal,
    permission: 'propose',
    route: { path: '/settings/:setting/withdrawal' },
    cli: { words: 'settings withdraw', arguments: ['setting'] },
    fields: { setting: { help: 'Its event, as the list of settings shows' } },
    reply: Caused.extend({ setting: shown.id }),
    say: (reply) => `Withdrew setting ${reply.setting} ${stamp(reply)}.`,
  }),
  apply: command({
    summary: 'Add or change products, policies and settings together',
    command: COMMANDS.apply,
    permission: 'propose',
    route: { path: '/apply', hasLargeBody: true },
    cli: { words: 'apply', byHand: 'It reads its input from a file' },
    reply: z.object({ cause_id: shown.id.nullable(), changes }),
    say: (reply) => sayChanges('Made', reply.changes.length),
  }),
  try_apply: action({
    summary: 'What `apply` would change',
    permission: 'propose',
    route: { path: '/apply/dry-run', hasLargeBody: true },
    cli: { words: 'apply', byHand: 'It is `apply --dry-run`' },
    input: (fields) => COMMANDS.apply.schema(fields),
    reply: z.object({ changes }),
    queue: 'none',
    async run({ runtime, caller, bank, execute = runtime.execute }, _input, given) {
      const request = { command: COMMANDS.apply.read(bank, given), by: caller.person, dryRun: true };
      return { changes: changes.parse((await execute(bank, request)).changes) };
    },
    say: (reply) => sayChanges('Would make', reply.changes.length),
  }),
};
