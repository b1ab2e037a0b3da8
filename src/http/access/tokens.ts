/** Tokens: random, stored only as a hash, and tied to a person, a role and perhaps a bank. */

import { hash, randomBytes } from 'node:crypto';
import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Bank } from '../../postgres/bank/bank.js';
import { arrayOf, column } from '../../postgres/driver/columns.js';
import { inRegistry } from '../../postgres/driver/migrations.js';
import type { Session } from '../../postgres/driver/pool.js';
import { isSamePerson } from '../../values/people.js';
import { ROLES, type Role } from '../../operations/roles.js';

const TOKENS = inRegistry('tokens');
const BANKS = inRegistry('banks');

export const Bearer = z.object({
  hash: z.string(),
  person: z.string(),
  role: z.enum(ROLES),
  /** Null is every bank. */
  bank_id: z.number().nullable(),
});

/** The caller whom a token stands for. */
export type Bearer = z.infer<typeof Bearer>;

const Listed = z.object({
  id: z.number(),
  person: z.string(),
  role: z.enum(ROLES),
  bank: z.string().nullable(),
  created_at: column.instantText,
  revoked_at: column.instantText.nullable(),
});

export type ListedToken = z.infer<typeof Listed>;

export interface Grant {
  readonly person: string;
  readonly role: Role;
  readonly bank?: Bank;
}

export function hashOf(token: string): string {
  return hash('sha256', token, 'base64url');
}

/** The token itself is in the answer and nowhere else. */
export async function createToken(
  session: Session,
  { person, role, bank }: Grant,
): Promise<{ id: number; token: string }> {
  // The prefix lets a secret scanner know one.
  const token = `daybook_${randomBytes(32).toString('base64url')}`;
  const id = await session.oneFirst(sql.type(z.object({ id: z.number() }))`
    insert into ${TOKENS} (hash, person, role, bank_id)
    values (${hashOf(token)}, ${person}, ${role}, ${bank?.id ?? null}) returning id`);
  return { id, token };
}

export function listTokens(session: Session): Promise<readonly ListedToken[]> {
  return session.any(sql.type(Listed)`
    select id, person, role, (select name from ${BANKS} where id = bank_id) as bank, created_at, revoked_at
    from ${TOKENS} order by id`);
}

/** A condition on tokens: that they are this person's, however the name was spelt. */
export async function isTokenOf(session: Session, person: string): Promise<FragmentSqlToken> {
  const names = await session.anyFirst(
    sql.type(Bearer.pick({ person: true }))`select distinct person from ${TOKENS}`,
  );
  const spellings = names.filter((name) => isSamePerson(name, person));
  return sql.fragment`person = any (${arrayOf('text', spellings)})`;
}

/** Revokes one token, or all of a person's. Returns the ids of those that match, revoked before or now. */
export async function revokeTokens(
  session: Session,
  which: { id: number } | { person: string } | { token: string },
): Promise<readonly number[]> {
  const matches =
    'id' in which
      ? sql.fragment`id = ${which.id}`
      : 'person' in which
        ? await isTokenOf(session, which.person)
        : sql.fragment`hash = ${hashOf(which.token)}`;
  return session.anyFirst(sql.type(z.object({ id: z.number() }))`
    update ${TOKENS} set revoked_at = coalesce(revoked_at, now()) where ${matches} returning id`);
}

/** The bearers of every token that stands, or of the one with this hash. */
export function readBearers(session: Session, only?: string): Promise<readonly Bearer[]> {
  return session.any(sql.type(Bearer)`
    select hash, person, role, bank_id from ${TOKENS}
    where revoked_at is null ${only === undefined ? sql.fragment`` : sql.fragment`and hash = ${only}`}`);
}
