import type { Reply } from '../../core/batch/keys.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import { askRetry, readBlocks } from '../../postgres/accounts/blocks.js';
import { forgetCrashes } from '../../postgres/accounts/crashes.js';
import { listAccounts, readAccount, type AccountFilter } from '../../postgres/accounts/views.js';
import { wakeCoordinators } from '../../postgres/bank/jobs.js';
import { pageOf, type Paging } from '../../postgres/bank/page.js';
import { blockView } from '../../postgres/status/status.js';
import { readValue } from '../../scenario/yaml.js';
import { InvalidInput } from '../../values/errors.js';
import { readPairs } from '../arguments.js';
import type { BankOptions, SendOptions } from '../declare/options.js';
import { counted, grouped, pageLines, show, worded } from '../output.js';
import { send, stamp } from '../send.js';
import { withBank } from '../with-bank.js';

export function noSuchAccount(name: string): InvalidInput {
  return new InvalidInput(`There is no account ${name}. daybook accounts list shows them.`);
}

export async function list(options: BankOptions & AccountFilter): Promise<void> {
  show(options, await withBank(options, (bank) => listAccounts(bank, options)), (page) =>
    pageLines(
      page,
      ['Account', 'Product', 'Status', 'Balance', 'Accrued', 'Name'],
      (each) => [
        each.account,
        each.product,
        each.blocked ? `${each.status}, blocked` : each.status,
        grouped(each.balance),
        grouped(each.accrued),
        each.name,
      ],
      'No account matches.',
    ),
  );
}

export async function showOne(name: string, options: BankOptions): Promise<void> {
  const account = await withBank(options, (bank) => readAccount(bank, name));
  if (!account) throw noSuchAccount(name);
  const facts = Object.entries(account).filter(([, value]) => value !== null && value !== false);
  show(options, account, () => facts.map(([key, value]) => key.padEnd(16) + worded(value)));
}

export async function blocked(options: BankOptions & Paging<string>): Promise<void> {
  const { limit, after } = options;
  const blocks = await withBank(options, (bank) => readBlocks(bank.database.pool, bank, limit + 1, after));
  show(
    options,
    pageOf(blocks.map(blockView), limit, ({ account }) => account),
    (page) =>
      pageLines(
        page,
        ['Account', 'Since', 'Attempts', 'Reason'],
        ({ account, since, attempts, reason }) => [account, since, grouped(attempts), reason],
        'No account is blocked.',
      ),
  );
}

export async function retry(names: string[], options: BankOptions): Promise<void> {
  const retrying = await withBank(options, (bank) =>
    bank.database.pool.transaction(async (transaction) => {
      const which = names.length > 0 ? names : undefined;
      await forgetCrashes(transaction, which);
      const asked = await askRetry(transaction, bank, which);
      if (asked < new Set(names).size)
        throw new InvalidInput('Name only blocked accounts. daybook accounts blocked lists them.');
      await wakeCoordinators(transaction, bank);
      return asked;
    }),
  );
  show(options, { retrying }, () => [
    retrying === 0
      ? 'No account is blocked.'
      : `The workers will try ${counted(retrying, 'account')} again. See daybook status.`,
  ]);
}

function standing(reply: Reply): string {
  return `${worded(reply.account)} is ${worded(reply.status)} ${stamp(reply)}.`;
}

export function open(
  account: string,
  values: string[],
  options: SendOptions & { product: string; name?: string; linkedAccount?: string },
): Promise<void> {
  const { product, name, linkedAccount } = options;
  const fixed = { account, product, name, linked_account: linkedAccount };
  const own = readPairs(values, Object.keys(fixed), readValue);
  return send(COMMANDS.opening, { ...own, ...fixed }, options, standing);
}

export function close(
  account: string,
  options: SendOptions & { to?: string; outside?: boolean },
): Promise<void> {
  return send(COMMANDS.closing, { account, to: options.to, outside: options.outside }, options, standing);
}

export function link(
  account: string,
  linked: string | undefined,
  options: SendOptions & { none?: boolean },
): Promise<void> {
  if ((linked === undefined) !== (options.none === true))
    throw new InvalidInput('Name the account to link to, or else give --none');
  return send(
    COMMANDS.link,
    { account, linked_account: linked ?? null },
    options,
    (reply) => `${account} is linked to ${linked ?? 'no account'} ${stamp(reply)}.`,
  );
}

export function setAside(account: string, options: SendOptions & { reason: string }): Promise<void> {
  const done = (reply: Reply): string =>
    `${account} is closed ${stamp(reply)}, with ${grouped(worded(reply.amount))} in suspense.`;
  return send(COMMANDS.set_aside, { account, reason: options.reason }, options, done);
}

export function freeze(account: string, options: SendOptions & { reason?: string }): Promise<void> {
  return send(COMMANDS.freeze, { account, reason: options.reason }, options, standing);
}

export function unfreeze(account: string, options: SendOptions & { reason?: string }): Promise<void> {
  return send(COMMANDS.unfreeze, { account, reason: options.reason }, options, standing);
}
