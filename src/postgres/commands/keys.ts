/** Idempotency keys: the same key and input get the first reply again, or the same refusal to move money. */

import { hash } from 'node:crypto';
import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { arrayOf, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { reasonOf, Refusal } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { table, type Bank } from '../bank.js';
import { Paid, readPayments } from '../reads/payments.js';
import type { Command, Reply } from '../../core/commands/command.js';

const Stored = z.object({ key: z.string(), fingerprint: z.string(), reply: z.custom<Reply>() });

type Stored = z.infer<typeof Stored>;

/** A payment that was made has no row in `requests`, and so no fingerprint. Its reply says what was asked. */
type Remembered = Pick<Stored, 'key' | 'reply'> & Partial<Stored>;

export type Asked = Pick<Command, 'kind' | 'input' | 'isAnsweredBy' | 'meaning'>;

/** What stands in place of the reply to a request that was refused. */
const Refused = z.object({ refused: z.object({ kind: z.string(), code: z.string(), detail: z.string() }) });

/** A refusal that was decided when its key was first sent. */
export class ReplayedRefusal extends Refusal {
  /** Of the command that was refused. */
  readonly kind: string;

  constructor({ refused: { kind, code, detail } }: z.infer<typeof Refused>) {
    super(code, detail);
    this.kind = kind;
  }
}

export function refusalIn(reply: Reply | undefined): ReplayedRefusal | undefined {
  return reply && 'refused' in reply ? new ReplayedRefusal(Refused.parse(reply)) : undefined;
}

/** A string of RFC 8941, which is how the IETF's draft for `Idempotency-Key` writes a key. */
const QUOTED = /^"((?:[^"\\]|\\["\\])*)"$/;

/** A key as it is stored, whether or not it was sent in quotes. */
export function bareKey(key: string): string {
  const inner = key.startsWith('"') ? QUOTED.exec(key)?.[1] : undefined;
  return inner === undefined ? key : inner.replaceAll(/\\(.)/g, '$1');
}

/** The first format stored a key as it was sent, so both may be there. The one that was sent comes first. */
function spellingsOf(key: string): string[] {
  const bare = bareKey(key);
  return [key, bare === key ? `"${key.replaceAll(/["\\]/g, '\\$&')}"` : bare];
}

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

/** The source of a root that is asked for with this key. */
export function sourceOfKey(key: string): string {
  return `key:${bareKey(key)}`;
}

/** Those that its root may have been stored under. */
export function sourcesOfKey(key: string): string[] {
  return spellingsOf(key).map((each) => sourceOfKey('') + each);
}

/** Which of these keys have been used, for `Keys.of`. */
export function keysQuery(keeper: Keeper, keys: readonly string[]): QuerySqlToken<typeof Used> {
  const spellings = isBank(keeper) && !keeper.hasQuotedKeys ? keys.map(bareKey) : keys.flatMap(spellingsOf);
  const wanted = sql.fragment`unnest(${arrayOf('text', spellings)}) wanted`;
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
  /** Some were found stored. Otherwise none can be in quotes, and new keys are spared the search. */
  readonly #wasUsed: boolean;

  constructor(known: readonly Remembered[] = []) {
    this.#known = new Map(known.map((each) => [each.key, each]));
    this.#wasUsed = known.length > 0;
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

  /** The first reply to this key, if there was one. Throws it if it was a refusal. */
  recall(key: string, asked: Asked): Reply | undefined {
    const known = this.#under(key);
    if (known.length === 0) return undefined;
    const first = known.find((each) => answers(each, asked));
    if (!first)
      throw new Refusal('idempotency_key_reused', 'This key was first used for a different request');
    const refusal = refusalIn(first.reply);
    if (refusal) throw refusal;
    return first.reply;
  }

  /** What is kept under this key, whatever was asked. */
  replyTo(key: string): Reply | undefined {
    return this.#under(key)[0]?.reply;
  }

  remember(sent: string, asked: Asked, reply: Reply): void {
    const key = bareKey(sent);
    if (asked.isAnsweredBy?.(reply)) this.#known.set(key, { key, reply });
    else this.#add({ key, fingerprint: fingerprintOf(asked), reply });
  }

  rememberRefusal(sent: string, asked: Asked, refusal: Refusal): void {
    const refused = { kind: asked.kind, code: refusal.code, detail: reasonOf(refusal) };
    this.#add({ key: bareKey(sent), fingerprint: fingerprintOf(byMeaning(asked)), reply: { refused } });
  }

  #add(stored: Stored): void {
    this.#known.set(stored.key, stored);
    this.#added.push(stored);
  }

  #under(key: string): Remembered[] {
    if (this.#wasUsed) return spellingsOf(key).flatMap((each) => this.#known.get(each) ?? []);
    const known = this.#known.get(bareKey(key));
    return known ? [known] : [];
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

function answers({ fingerprint, reply }: Remembered, asked: Asked): boolean {
  if (!fingerprint) return asked.isAnsweredBy?.(reply) ?? false;
  return fingerprint === fingerprintOf('refused' in reply ? byMeaning(asked) : asked);
}

function byMeaning(asked: Asked): Asked {
  return { kind: asked.kind, input: asked.meaning?.() ?? asked.input };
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
