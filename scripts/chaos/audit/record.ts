/** What a bank has stored, read with plain SQL so that none of the engine's reads is taken on trust. */

import type { Rig } from '../rig/rig.js';

export interface Root {
  readonly id: number;
  /** Of a dated change, when it takes effect. */
  readonly at: number;
  readonly kind: string;
  /** `key:…` or `gate:…`; for a payment of a batch or its proposal, `item:` and its reference. */
  readonly source: string;
}

export interface Gate {
  readonly id: number;
  readonly kind: string;
  readonly cause: number;
  readonly intent: string | null;
  readonly note: string | null;
  readonly outcome: string | null;
  readonly error: string | null;
  /** When its answer reached a `lending`. */
  readonly decidedAt: number | null;
}

export interface Message {
  readonly id: string;
  readonly cause: number;
  readonly gate: number | null;
  readonly type: string;
  readonly state: string;
  readonly once: boolean;
}

export interface Posting {
  readonly id: number;
  readonly account: string;
  readonly day: string;
  readonly amount: string;
}

export interface BankRecord {
  /** Those that commands raised, in the order that they take effect. */
  readonly roots: readonly Root[];
  readonly gates: readonly Gate[];
  readonly messages: readonly Message[];
  readonly postings: readonly Posting[];
}

export async function readRecord(rig: Rig, schema: string): Promise<BankRecord> {
  return {
    roots: await rig.query<Root>(`
      select id::float8, (extract(epoch from at) * 1000)::float8 as at, kind,
        coalesce(source, 'item:' || coalesce(reference, (
          select payload -> 'input' ->> 'reference' from ${schema}.gates g where g.cause_id = events.id limit 1
        )), '') as source
      from ${schema}.events left join ${schema}.payments on cause_id = id
      where parent_id is null and (raised_by = 'maker' or kind = 'fork') order by at, ordinal`),
    gates: await rig.query<Gate>(`
      select id::float8, kind, cause_id::float8 as cause, intent, note, outcome, error, (
        select (extract(epoch from at) * 1000)::float8 from ${schema}.events
        where root_id = gates.cause_id and step = 'decision.1' and status = 'done') as "decidedAt"
      from ${schema}.gates left join ${schema}.resolutions on gate_id = id`),
    messages: await rig.query<Message>(`
      select 'msg_' || webhook_id as id, cause_id::float8 as cause, gate_id::float8 as gate, type, state,
        endpoint = 'once' as once
      from ${schema}.outbox`),
    postings: await rig.query<Posting>(`
      select p.id::float8, name as account, booked_on::text as day, amount::text
      from ${schema}.postings p join ${schema}.accounts a on a.id = account_id order by p.id`),
  };
}

export function countOf<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

/** A problem for each item that is found more or less often than it is expected. */
export function* differences(
  check: string,
  verb: string,
  found: readonly string[],
  expected: readonly string[],
): Generator<string> {
  const [counts, wanted] = [countOf(found, String), countOf(expected, String)];
  for (const item of [...new Set([...found, ...expected])].sort()) {
    const [its, ours] = [counts.get(item) ?? 0, wanted.get(item) ?? 0];
    if (its !== ours) yield `${check}: ${item} ${verb} ${its} times, and should be ${ours}`;
  }
}
