/** What-ifs that have been asked. They belong to the database, since one may be of a scenario that no bank has. */

import { z } from 'zod';
import { WhatIfView } from '../analysis/what-if/view.js';
import type { WhatIf } from '../analysis/what-if/what-if.js';
import { pageSchema } from '../postgres/bank/page.js';
import { accountId, bankName, shortText } from '../values/names.js';
import { COMPARISON_FILES } from './forks.js';
import { NOTHING, pageLimit, period, serialId } from './input.js';
import { action, read, type Call } from './operation.js';
import { found, NotFound } from './replies.js';

const whatIfs = () => import('../analysis/what-if/what-if.js');

const ByName = z.strictObject({ name: bankName });

async function named({ runtime }: Call, name: string): Promise<WhatIf> {
  const whatIf = await (await whatIfs()).lookUp(runtime.banks, name);
  if (!whatIf) throw new NotFound('unknown_what_if', `There is no what-if named ${name}`);
  return whatIf;
}

/** A risk pack's cases can be read as a what-if's, but it is stopped and deleted only as a risk pack. */
async function namedUnlessRisk(call: Call, name: string): Promise<WhatIf> {
  const { findRisk } = await import('../analysis/risk/risk.js');
  if (await findRisk(call.runtime.banks, name))
    throw new NotFound('unknown_what_if', `${name} is a risk pack, and not a what-if`);
  return named(call, name);
}

const SAY = {
  cancel: ({ name, status }: WhatIfView) =>
    status === 'cancelled'
      ? `${name} is cancelled. Ask it again to resume it.`
      : `${name} was not running, so nothing was cancelled. Its status is ${status}.`,
  delete: ({ name, keep }: WhatIfView) => `Deleted ${name}${keep ? ', with its banks' : ''}.`,
};

/** Most of an action that cancels or deletes what `find` gives. Dropping banks takes commits of its own, so the key is stored afterwards. */
export function changingWhatIf(verb: keyof typeof SAY, find: typeof named) {
  const change = async (call: Call, name: string): Promise<WhatIfView> => {
    const whatIf = await find(call, name);
    await whatIf[verb]();
    return (verb === 'delete' ? whatIf : await find(call, name)).view;
  };
  return {
    scope: 'database',
    permission: 'operate',
    input: ByName,
    reply: WhatIfView,
    say: SAY[verb],
    async run(call: Call, { name }: z.infer<typeof ByName>): Promise<WhatIfView> {
      const { rememberInRegistry } = await import('../postgres/keys/keyed.js');
      const { database } = call.runtime.banks.host;
      const asked = { kind: `${verb}_what_if`, input: name };
      return (await rememberInRegistry(database, call.key, asked, () => change(call, name))) as WhatIfView;
    },
  } as const;
}

export const WHAT_IF_OPERATIONS = {
  list_what_ifs: read({
    summary: 'Every what-if, with how far it has got',
    scope: 'database',
    route: { path: '/v1/what-ifs' },
    cli: { words: 'what-ifs list', byHand: 'It words each one’s progress' },
    input: NOTHING,
    reply: pageSchema(WhatIfView),
    run: async ({ runtime }) => ({ data: await (await whatIfs()).listAll(runtime.banks), next: null }),
  }),
  get_what_if: read({
    summary: 'A what-if, with how far it has got',
    scope: 'database',
    route: { path: '/v1/what-ifs/:name' },
    cli: { words: 'what-ifs list', byHand: 'The list says the same of each' },
    input: ByName,
    reply: WhatIfView,
    run: async (call, { name }) => (await named(call, name)).view,
  }),
  compare_what_if: read({
    summary: "A what-if's variants side by side, once it is done",
    scope: 'database',
    route: { path: '/v1/what-ifs/:name/comparison' },
    cli: {
      words: 'what-ifs show',
      arguments: ['name'],
      byHand: 'It prints several formats, and writes files',
    },
    input: ByName.extend({
      ...period,
      baseline: bankName
        .optional()
        .describe('The variant that the rest are compared with; by default, the first'),
      title: shortText.optional().describe('For the page and the chart'),
    }),
    reply: async () => (await import('../analysis/compare/comparison.js')).Comparison,
    run: async (call, { name, ...options }) =>
      (await whatIfs()).comparisonOf(await named(call, name), options),
    files: COMPARISON_FILES,
  }),
  explain_what_if: read({
    summary: "An account's postings in one variant, each with its arithmetic and its chain of causes",
    scope: 'database',
    route: { path: '/v1/what-ifs/:name/why' },
    cli: { words: 'why', byHand: 'It is `why` with --what-if and --variant' },
    input: ByName.extend({
      variant: bankName,
      account: accountId,
      posting: serialId.optional().describe('This posting alone'),
      ...period,
      limit: pageLimit,
    }),
    async reply() {
      const postings = z.array((await import('../postgres/why/explanation.js')).Explanation).readonly();
      const more = z.boolean().describe('Earlier postings were left out by the limit');
      return z.object({ account: z.string(), currency: z.string(), postings, more });
    },
    async run(call, { name, variant, account, ...narrowing }) {
      const { explainIn } = await whatIfs();
      return found(await explainIn(await named(call, name), variant, account, narrowing), 'account', account);
    },
  }),
  cancel_what_if: action({
    ...changingWhatIf('cancel', namedUnlessRisk),
    summary: 'Stop a what-if that is running. Asking it again resumes it',
    route: { path: '/v1/what-ifs/:name/cancel' },
    cli: { words: 'what-ifs cancel', arguments: ['name'] },
  }),
  delete_what_if: action({
    ...changingWhatIf('delete', namedUnlessRisk),
    summary: 'Delete a what-if, with any banks that it kept',
    route: { path: '/v1/what-ifs/:name/delete' },
    cli: { words: 'what-ifs delete', arguments: ['name'] },
  }),
};
