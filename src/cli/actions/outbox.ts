import { wakeOutbox } from '../../postgres/gates/jobs.js';
import { listMessages, messageViewOf, type MessageFilter } from '../../postgres/gates/views.js';
import { handleMessage } from '../../postgres/gates/messages.js';
import { enableEndpoint } from '../../postgres/gates/endpoint-pauses.js';
import type { BankOptions, SendOptions } from '../declare/options.js';
import { pageLines, show } from '../output.js';
import { senderOf, showingRefusals } from '../send.js';
import { withBank } from '../with-bank.js';

export async function list(options: BankOptions & MessageFilter & { gate?: number }): Promise<void> {
  const page = await withBank(options, (bank) => listMessages(bank, { ...options, gate_id: options.gate }));
  show(options, page, () =>
    pageLines(
      page,
      ['Message', 'At', 'Account', 'Type', 'Endpoint', 'State', 'Gate', 'Attempts', 'Error'],
      ({ id, at, account, type, endpoint, state, gate_id, attempts, error }) => [
        id,
        at,
        account,
        type,
        endpoint,
        state,
        gate_id,
        attempts,
        error,
      ],
      'No message matches.',
    ),
  );
}

export function redeliver(id: number, options: SendOptions): Promise<void> {
  return handle(id, 'queued', options);
}

export function discard(id: number, options: SendOptions): Promise<void> {
  return handle(id, 'discarded', options);
}

export function enable(endpoint: string, options: BankOptions): Promise<void> {
  return withBank(options, async (bank) => {
    const { pool } = bank.database;
    await showingRefusals(options, enableEndpoint(pool, bank, endpoint));
    await wakeOutbox(pool, bank);
    show(options, { enabled: endpoint }, () => [`The endpoint ${endpoint} is enabled.`]);
  });
}

function handle(id: number, state: 'queued' | 'discarded', options: SendOptions): Promise<void> {
  const { by } = senderOf(options);
  return withBank(options, async (bank) => {
    const { pool } = bank.database;
    const message = await showingRefusals(options, handleMessage(pool, bank, id, { by, state }));
    await wakeOutbox(pool, bank);
    show(options, messageViewOf(message), () => [`Message ${id} is ${state}.`]);
  });
}
