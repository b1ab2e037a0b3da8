/** The actions that products declare on their accounts, such as a loan's `holiday`. */

import { z } from 'zod';
import { fieldsOf } from '../core/commands/command.js';
import { COMMANDS } from '../core/commands/kinds.js';
import type { AccountView } from '../postgres/accounts/views.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Action } from '../rules/action.js';
import { accountId } from '../values/names.js';
import { shown } from '../values/shown.js';
import { grouped, isZero } from '../values/wording.js';
import { findAccount } from './accounts.js';
import { command, read } from './operation.js';
import { Caused, stamp } from './replies.js';

/** By name. A closed account has none. */
export function actionsOn({ catalogue }: Bank, { rules, status }: AccountView): [string, Action][] {
  return status === 'closed' ? [] : Object.entries(catalogue.product(rules)?.actions ?? {});
}

const Declared = z.object({
  action: z.string(),
  summary: z.string(),
  input: z.record(z.string(), z.unknown()).describe('Its fields, as a JSON Schema'),
});

const Acted = Caused.extend({
  account: z.string(),
  action: z.string(),
  status: shown.accountStatus,
  balance: shown.amount,
  arrears: shown.amount,
  rate: z.string().nullable(),
  instalment: shown.amount.nullable(),
  matures: shown.day.nullable(),
  written_off: shown.amount.nullable(),
});

/** How an action left its account. */
function sayLeft({ status, balance, arrears, rate, instalment, written_off }: z.infer<typeof Acted>): string {
  if (status === 'closed') return 'It is closed.';
  if (written_off !== null) return `${grouped(written_off)} stands written off.`;
  const figures = [
    `Balance ${grouped(balance)}`,
    !isZero(arrears) && `arrears ${grouped(arrears)}`,
    rate !== null && `rate ${rate}%`,
    instalment !== null && !isZero(instalment) && `instalment ${grouped(instalment)}`,
  ];
  return `${figures.filter(Boolean).join(', ')}.`;
}

export const ACTION_OPERATIONS = {
  list_actions: read({
    summary: "The actions that an account's product declares",
    route: { path: '/accounts/:account/actions' },
    cli: { words: 'accounts actions', arguments: ['account'] },
    input: z.strictObject({ account: accountId }),
    reply: z.object({ actions: z.array(Declared) }),
    async run(call, input) {
      const actions = actionsOn(call.bank, await findAccount(call, input)).map(([action, declared]) => {
        const schema = z.strictObject(declared.input?.(fieldsOf(call.bank)) ?? {});
        const fields = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
        return { action, summary: declared.summary, input: { ...fields } };
      });
      return { actions };
    },
  }),
  take_action: command({
    summary: "Take an action that an account's product declares. Any other field is the action's own",
    command: COMMANDS.action,
    permission: 'propose',
    route: { path: '/accounts/:account/actions/:action', status: 200, find: findAccount },
    cli: {
      words: 'accounts act',
      arguments: ['account', 'action'],
      rest: { name: 'fields', help: "the action's own fields" },
    },
    reply: Acted,
    say: (reply) => `Took the action ${reply.action} on ${reply.account} ${stamp(reply)}. ${sayLeft(reply)}`,
  }),
};
