/** Sessions, and the one-time link. Each is a random secret, stored as a hash, that stands in for a token. */

import { randomBytes } from 'node:crypto';
import { sql, type DatabasePool } from 'slonik';
import { z } from 'zod';
import { inRegistry } from '../postgres/driver/migrations.js';
import type { Session } from '../postgres/driver/pool.js';
import { createToken, hashOf, Bearer, isTokenOf } from '../http/access/tokens.js';

const SESSIONS = inRegistry('sessions');
const LINKS = inRegistry('sign_in_links');
const TOKENS = inRegistry('tokens');

const SESSION_HOURS = 12;
export const LINK_MINUTES = 30;

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Returns the cookie's value. */
export async function beginSession(database: Session, caller: Bearer): Promise<string> {
  const secret = newSecret();
  await database.query(sql.unsafe`
    with expired as (delete from ${SESSIONS} where expires_at < now())
    insert into ${SESSIONS}
    select ${hashOf(secret)}, id, now() + ${sql.interval({ hours: SESSION_HOURS })}
    from ${TOKENS} where hash = ${caller.hash}`);
  return secret;
}

export function callerOfSession(database: Session, secret: string): Promise<Bearer | null> {
  return database.maybeOne(sql.type(Bearer)`
    select t.hash, person, role, bank_id from ${SESSIONS} s join ${TOKENS} t on t.id = token_id
    where s.hash = ${hashOf(secret)} and expires_at > now() and revoked_at is null`);
}

export async function endSession(database: Session, secret: string): Promise<void> {
  await database.query(sql.unsafe`delete from ${SESSIONS} where hash = ${hashOf(secret)}`);
}

/** A code that signs `person` in as an admin, in place of any before it. None once anyone has made a token. */
export async function issueLink(database: DatabasePool, person: string): Promise<string | undefined> {
  return database.transaction(async (transaction) => {
    const madeByHand = sql.unsafe`select from ${TOKENS} where id not in (select token_id from ${LINKS})`;
    if (await transaction.exists(madeByHand)) return undefined;
    const standing = await transaction.maybeOneFirst(sql.type(z.object({ id: z.number() }))`
      select id from ${TOKENS} where ${await isTokenOf(transaction, person)} and revoked_at is null limit 1`);
    const id = standing ?? (await createToken(transaction, { person, role: 'admin' })).id;
    const code = newSecret();
    await transaction.query(sql.unsafe`
      insert into ${LINKS} values (${id}, ${hashOf(code)}, now() + ${sql.interval({ minutes: LINK_MINUTES })})
      on conflict (token_id) do update set hash = excluded.hash, expires_at = excluded.expires_at`);
    return code;
  });
}

export function redeemLink(database: Session, code: string): Promise<Bearer | null> {
  return database.maybeOne(sql.type(Bearer)`
    update ${LINKS} l set hash = null from ${TOKENS} t
    where l.hash = ${hashOf(code)} and expires_at > now() and t.id = token_id and revoked_at is null
    returning t.hash, person, role, bank_id`);
}
