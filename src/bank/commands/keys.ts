/** Idempotency keys: the same key and input get the first reply again. A refusal is not remembered. */

import { hash } from 'node:crypto';
import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { arrayOf, insertRows, type Write } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import { Refusal } from '../../rules/errors.js';
import type { Json, Values } from '../../rules/json.js';
import { table, type Bank } from '../bank.js';
import { Paid, readPayments } from '../reads/payments.js';
import type { Command, Reply } from './command.js';

const Stored = z.object({ key: z.string(), fingerprint: z.string(), reply: z.custom<Reply>() });

type Stored = z.infer<typeof Stored>;

/** A payment that was made has no row in `requests`, and so no fingerprint. Its reply says what was asked. */
type Remembered = Pick<Stored, 'key' | 'reply'> & Partial<Stored>;

export type Asked = Pick<Command, 'kind' | 'input' | 'isAnsweredBy'>;

/** The registry keeps the keys of requests that belong to no one bank. */
export type Keeper = Bank | Pick<Bank, 'schema'>;

function isBank(keeper: Keeper): keeper is Bank {
  return 'id' in keeper;
}

const Used = z.object({
  stored: z.array(Stored),
  paid: z.array(z.object({ key: z.string(), id: z.number() })),
});

export type UsedKeys = z.infer<typeof Used>;

/** The source of a root that was asked for with this key. */
export function sourceOfKey(key: string): string {
  return `key:${key}`;
}

/** Which of these keys have been used, for `Keys.of`. */
export function keysQuery(keeper: Keeper, keys: readonly string[]): QuerySqlToken<typeof Used> {
  const wanted = sql.fragment`unnest(${arrayOf('text', keys)}) wanted`;
  const paid = isBank(keeper)
    ? sql.fragment`
      select json_agg(e) from ${wanted}, lateral (
        select wanted as key, id from ${table(keeper, 'events')}
        where source = ${sourceOfKey('')} || wanted and kind = 'payment' offset 0) e`
    : sql.fragment`null::json`;
  return sql.type(Used)`
    select coalesce(json_agg(r), '[]') as stored, coalesce((${paid}), '[]') as paid
    from ${wanted},
      lateral (select key, fingerprint, reply from ${table(keeper, 'requests')} where key = wanted offset 0) r`;
}

export class Keys {
  readonly #known: Map<string, Remembered>;
  readonly #added: Stored[] = [];

  constructor(known: readonly Remembered[] = []) {
    this.#known = new Map(known.map((each) => [each.key, each]));
  }

  /** Under the bank's lock, no one else can be using these keys. */
  static async read(session: Session, keeper: Keeper, keys: readonly string[]): Promise<Keys> {
    if (keys.length === 0) return new Keys();
    return Keys.of(session, keeper, await session.one(keysQuery(keeper, keys)));
  }

  static async of(session: Session, keeper: Keeper, { stored, paid }: UsedKeys): Promise<Keys> {
    if (paid.length === 0 || !isBank(keeper)) return new Keys(stored);
    const keyOf = new Map(paid.map(({ id, key }) => [id, key]));
    const payments = await readPayments(session, keeper, [...keyOf.keys()]);
    const made = payments.map((payment) => ({
      key: keyOf.get(payment.id) ?? '',
      reply: Paid.parse(payment),
    }));
    return new Keys([...stored, ...made]);
  }

  /** The first reply to this key, if there was one. */
  recall(key: string, asked: Asked): Reply | undefined {
    const known = this.#known.get(key);
    if (!known) return undefined;
    const { fingerprint, reply } = known;
    if (fingerprint ? fingerprint === fingerprintOf(asked) : asked.isAnsweredBy?.(reply)) return reply;
    throw new Refusal('idempotency_key_reused', 'This key was first used for a different request');
  }

  /** The same, whatever was asked. */
  replyTo(key: string): Reply | undefined {
    return this.#known.get(key)?.reply;
  }

  remember(key: string, asked: Asked, reply: Reply): void {
    const stored = asked.isAnsweredBy?.(reply) ? null : { key, fingerprint: fingerprintOf(asked), reply };
    this.#known.set(key, stored ?? { key, reply });
    if (stored) this.#added.push(stored);
  }

  write(keeper: Keeper): Write | null {
    if (this.#added.length === 0) return null;
    return sql.fragment`insert into ${table(keeper, 'requests')} ${insertRows(this.#added, {
      key: ['text', (each) => each.key],
      fingerprint: ['text', (each) => each.fingerprint],
      reply: ['json', (each) => JSON.stringify(each.reply)],
    })}`;
  }
}

function fingerprintOf({ kind, input }: Asked): string {
  return hash('sha256', `${kind} ${spelling(input)}`, 'base64url');
}

/** The order of an object's keys makes no difference. */
function spelling(json: Json | undefined): string {
  if (typeof json !== 'object' || json === null) return JSON.stringify(json);
  if (Array.isArray(json)) return `[${json.map(spelling).join(',')}]`;
  let members = '';
  for (const key of Object.keys(json).sort()) {
    const value = (json as Values)[key];
    if (value !== undefined) members += `${JSON.stringify(key)}:${spelling(value)},`;
  }
  return `{${members}}`;
}
