/** Requests to run commands: each is answered from its key, made to wait for approval, or run. */

import { entryOf } from '../../values/collections.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Amount } from '../../values/money/amount.js';
import { Batch } from '../batch/batch.js';
import { sourceOfKey, type Reply } from '../batch/keys.js';
import { ordinalOf } from '../ordinal.js';
import { onceLoaded, type Deciding } from '../store.js';
import type { Command, Parts, Result } from './command.js';
import { isLarge } from './payments.js';
import { propose } from './proposals.js';
import { areReceipts } from './payment-fields.js';

export interface CommandRequest {
  readonly command: Command;
  /** The person, recorded on the root. */
  readonly by: string;
  /** An idempotency key. */
  readonly key?: string | undefined;
  /** It came with a `service` token, which changes no terms and undoes no person's decision. */
  readonly isService?: boolean | undefined;
  /** That token's role is `scheme`. */
  readonly isScheme?: boolean | undefined;
  /** It changes nothing, and shows what the command would do once approved. */
  readonly dryRun?: boolean | undefined;
}

/** One of the commands that another is made of. The whole has the key. */
interface Part {
  /** It needs approval whatever its own amount, as one of several that count together. */
  readonly isLarge: boolean;
}

const PARTS_BETWEEN_PAUSES = 250;

/** Decides the requests in order. If there are several, all must gather. */
export function* decideRequests(batch: Batch, requests: readonly CommandRequest[]): Deciding<Result[]> {
  const results: Result[] = [];
  for (const request of requests) {
    const { parts } = request.command;
    const first = yield* onceLoaded(() => resultOr(() => batch.keys.recall(request.key, request.command)));
    if (first) results.push(first);
    else if (parts) results.push(yield* decideParts(batch, request, parts));
    else results.push(yield* onceLoaded(() => decideNew(batch, request)));
  }
  return results;
}

/** Each part is decided as it would be alone. */
function* decideParts(batch: Batch, request: CommandRequest, parts: Parts): Deciding<Reply> {
  const { command, by, key, isService, isScheme } = request;
  const large = largeTogether(batch, parts.commands, isScheme === true);
  const results: Result[] = [];
  for (const part of parts.commands) {
    if (results.length > 0 && results.length % PARTS_BETWEEN_PAUSES === 0) yield 'pause';
    if (part instanceof InvalidInput) results.push(part);
    else
      results.push(
        yield* onceLoaded(() =>
          decideNew(batch, { command: part, by, isService, isScheme }, { isLarge: large.has(part) }),
        ),
      );
  }
  const reply = parts.replyTo(results);
  batch.keys.remember(key, command, reply);
  return reply;
}

function decideNew(batch: Batch, request: CommandRequest, part?: Part): Result {
  const { command, by, key, isService, isScheme, dryRun } = request;
  const result = resultOr(() => {
    const sender = {
      raisedBy: by,
      source: key === undefined ? null : sourceOfKey(key),
      approved: false,
      isService,
      isScheme,
    };
    const objection = isService && command.beyondService?.(batch, sender);
    if (objection) throw new Refusal('forbidden', objection);
    if (dryRun) return command.run(batch.trial(), sender);
    // The one place where approval is enforced.
    const waits = part?.isLarge || command.needsApproval(batch, sender);
    return waits ? propose(batch, command, sender) : command.run(batch, sender);
  });
  if (dryRun) return result;
  if (!(result instanceof Error)) batch.keys.remember(key, command, result);
  else if (result instanceof Refusal && (part || key !== undefined) && command.movesMoney && isFinal(result))
    keepRefusal(batch, request, result);
  return result;
}

function resultOr<T>(work: () => T): T | Refusal | InvalidInput {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput) return error;
    throw error;
  }
}

/** These say nothing of funds, status or rules: the bank could not judge the request, or it named no payment to take back. */
const DECIDED_AFRESH = new Set([
  'account_blocked',
  'rules_failed',
  'forbidden',
  'unknown_payment',
  'unknown_hold',
  'already_reversed',
  'unknown_ledger_account',
]);

/** A refusal to move money is final for its key, so that a late repeat cannot pay what the client saw declined. */
function isFinal({ code }: Refusal): boolean {
  return !DECIDED_AFRESH.has(code);
}

/** The id that its root would have had gives the refusal its place in the list. */
function keepRefusal(batch: Batch, { command, key }: CommandRequest, refusal: Refusal): void {
  const movement = command.movement?.(batch);
  if (movement) {
    const { from, to, amount } = movement.legs?.[refusal.leg ?? -1] ?? movement;
    const ordinal = ordinalOf('present', batch.store.eventIds.take());
    batch.changes.refusals.push({ at: batch.now, ordinal, kind: command.kind, from, to, amount, refusal });
  }
  batch.keys.rememberRefusal(key, command, refusal);
}

/**
 * Those of one request's payments that need approval, so that splitting a large one gains nothing. A payer's count
 * together. The outside is many payers, so what comes from there counts by its payee.
 */
function largeTogether(batch: Batch, payments: Parts['commands'], isScheme: boolean): Set<Command> {
  if (batch.bank.approvals.paymentsOver === null) return new Set();
  const groups = new Map<string, { total: Amount; members: Command[] }>();
  for (const each of payments) {
    if (each instanceof InvalidInput || !each.movement) continue;
    const moved = each.movement(batch);
    const legs = moved.legs ?? [moved];
    if (isScheme && areReceipts(batch, legs)) continue;
    for (const { from, to, amount } of legs) {
      const group = entryOf(groups, from === null ? `to ${to}` : `from ${from}`, () => ({
        total: 0n,
        members: [],
      }));
      group.total += amount;
      group.members.push(each);
    }
  }
  return new Set(
    [...groups.values()].flatMap(({ total, members }) => (isLarge(batch.bank, total) ? members : [])),
  );
}
