import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import { HOLD_STATUSES } from '../core/holds/hold.js';
import type { HoldView } from '../postgres/holds/views.js';
import { pageSchema } from '../postgres/bank/page.js';
import { accountId } from '../values/names.js';
import { grouped } from '../values/wording.js';
import { paging, serialId } from './input.js';
import { command, read } from './operation.js';
import { Caused, found } from './replies.js';

const views = () => import('../postgres/holds/views.js');

/** A hold as a command has left it, with that command's root. */
const holdChanged = async () => (await views()).HoldView.extend(Caused.shape);

function sayHold({ id, account, status, remaining, expires_at }: HoldView): string {
  return status === 'held'
    ? `Hold ${id} reserves ${grouped(remaining)} of ${account} until ${expires_at}.`
    : `Hold ${id} on ${account} is ${status}.`;
}

export const HOLD_OPERATIONS = {
  place_hold: command({
    summary: "Reserve part of an account's funds for a payment that is still to come",
    command: COMMANDS.hold,
    permission: 'transact',
    route: { path: '/holds', requiresKey: true },
    cli: { words: 'holds place', arguments: ['account', 'amount'] },
    fields: { to: { label: 'For account' }, expires_at: { label: 'Expires' } },
    reply: holdChanged,
    say: sayHold,
  }),
  capture_hold: command({
    summary: 'Pay what a hold has reserved, or a part of it',
    command: COMMANDS.capture,
    permission: 'transact',
    route: { path: '/holds/:hold/capture', requiresKey: true },
    cli: { words: 'holds capture', arguments: ['hold'], options: { final: 'no-final' } },
    fields: { final: { label: 'Release the rest', help: 'Keep the rest reserved' } },
    reply: async () => (await import('../postgres/ledger/payment-views.js')).Paid,
    say: ({ id, at, hold, amount, from }) =>
      `Captured ${grouped(amount)} of hold ${hold} from ${from} (payment ${id}, ${at}).`,
  }),
  adjust_hold: command({
    summary: "Change a hold's amount. An increase is judged on the new total",
    command: COMMANDS.hold_adjustment,
    permission: 'transact',
    route: { path: '/holds/:hold/adjustment', status: 200 },
    cli: { words: 'holds adjust', arguments: ['hold', 'amount'] },
    reply: holdChanged,
    say: sayHold,
  }),
  void_hold: command({
    summary: 'Release what a hold still reserves',
    command: COMMANDS.void,
    permission: 'transact',
    route: { path: '/holds/:hold/void', status: 200 },
    cli: { words: 'holds void', arguments: ['hold'] },
    reply: holdChanged,
    say: sayHold,
  }),
  list_holds: read({
    summary: 'Holds, the newest first',
    route: { path: '/holds' },
    cli: { words: 'holds list' },
    input: z.strictObject({
      account: accountId.optional().describe('On this account'),
      status: z.enum(HOLD_STATUSES).optional().describe('With this status'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).HoldView),
    run: async ({ bank }, input) => (await views()).listHolds(bank, input),
  }),
  get_hold: read({
    summary: 'A hold',
    route: { path: '/holds/:hold' },
    cli: { words: 'holds show', arguments: ['hold'] },
    input: z.strictObject({ hold: serialId }),
    reply: async () => (await views()).HoldView,
    run: async ({ bank }, { hold }) => found(await (await views()).readHold(bank, hold), 'hold', hold),
  }),
};
