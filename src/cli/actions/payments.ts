import type { Reply } from '../../core/batch/keys.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import type { SendOptions } from '../declare/options.js';
import { grouped, worded } from '../output.js';
import { send, stamp } from '../send.js';

function paid({ id, at, from, to, amount, deferred }: Reply): string {
  const party = (account: unknown): string => worded(account ?? 'outside the bank');
  const verb = deferred ? 'Accepted, to be paid later:' : 'Paid';
  return `${verb} ${grouped(worded(amount))} from ${party(from)} to ${party(to)} (payment ${worded(id)}, ${worded(at)}).`;
}

export function pay(
  amount: string,
  options: SendOptions & { from?: string; to?: string; reference?: string },
): Promise<void> {
  const { from, to, reference } = options;
  return send(COMMANDS.payment, { from, to, amount, reference }, options, paid);
}

export function reverse(payment: string, options: SendOptions): Promise<void> {
  return send(COMMANDS.reversal, { payment }, options, paid);
}

export function adjust(
  account: string,
  amount: string,
  options: SendOptions & { ledgerAccount: string; reason: string },
): Promise<void> {
  const { ledgerAccount, reason } = options;
  return send(
    COMMANDS.adjustment,
    { account, amount, ledger_account: ledgerAccount, reason },
    options,
    (reply) =>
      `Posted ${grouped(worded(reply.amount))} to ${account} against ${ledgerAccount} ${stamp(reply)}.`,
  );
}
