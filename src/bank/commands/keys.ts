/** Idempotency keys: the same key and input get the first reply again. A refusal is not remembered. */

import { hash } from 'node:crypto';
import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { arrayOf, insertRows, type Write } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import { Refusal } from '../../rules/errors.js';
import type { Json, Values } from '../../rules/json.js';
import { table, type Bank } from '../bank.js';
import type { Command, Reply } from './command.js';

const Remembered = z.object({ key: z.string(), fingerprint: z.string(), reply: z.custom<Reply>() });

type Remembered = z.infer<typeof Remembered>;

export type Asked = Pick<Command, 'kind' | 'input'>;

const Known = z.object({ known: z.array(Remembered) });

/** What is remembered of these keys. */
export function keysQuery(bank: Pick<Bank, 'schema'>, keys: readonly string[]): QuerySqlToken<typeof Known> {
  return sql.type(Known)`
    select coalesce(json_agg(r), '[]') as known from unnest(${arrayOf('text', keys)}) wanted,
      lateral (select key, fingerprint, reply from ${table(bank, 'requests')} where key = wanted offset 0) r`;
}

export class Keys {
  readonly #known: Map<string, Remembered>;
  readonly #added: Remembered[] = [];

  constructor(known: readonly Remembered[] = []) {
    this.#known = new Map(known.map((each) => [each.key, each]));
  }

  /** Under the bank's lock, no one else can be using these keys. */
  static async read(session: Session, bank: Pick<Bank, 'schema'>, keys: readonly string[]): Promise<Keys> {
    if (keys.length === 0) return new Keys([]);
    return new Keys(await session.oneFirst(keysQuery(bank, keys)));
  }

  /** The first reply to this key, if there was one. */
  recall(key: string, command: Asked): Reply | undefined {
    const known = this.#known.get(key);
    if (known && known.fingerprint !== fingerprintOf(command)) {
      throw new Refusal('idempotency_key_reused', 'This key was first used for a different request');
    }
    return known?.reply;
  }

  /** The same, whatever was asked. */
  replyTo(key: string): Reply | undefined {
    return this.#known.get(key)?.reply;
  }

  remember(key: string, command: Asked, reply: Reply): void {
    const remembered = { key, fingerprint: fingerprintOf(command), reply };
    this.#known.set(key, remembered);
    this.#added.push(remembered);
  }

  write(bank: Pick<Bank, 'schema'>): Write | null {
    if (this.#added.length === 0) return null;
    return sql.fragment`insert into ${table(bank, 'requests')} ${insertRows(this.#added, {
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
