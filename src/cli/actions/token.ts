import { z } from 'zod';
import { accountId } from '../../values/names.js';
import { ROLES } from '../../operations/roles.js';
import { createToken, listTokens, revokeTokens } from '../../http/access/tokens.js';
import { InvalidInput } from '../../values/errors.js';
import { readArgument } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { counted, show, tabulate } from '../output.js';
import { withRegistry } from '../with-bank.js';

/** Without `--bank` the token is for every bank, however many there are. */
export async function create(name: string, options: BankOptions & { role: string }): Promise<void> {
  const person = readArgument('person', accountId, name);
  const role = readArgument('--role', z.enum(ROLES), options.role);
  await withRegistry(async (banks) => {
    const bank = options.bank === undefined ? undefined : await banks.choose(options.bank);
    const { id, token } = await createToken(banks.host.database.pool, { person, role, bank });
    show(options, { id, person, role, bank: bank?.name ?? null, token }, () => [token]);
  });
}

export async function list(options: BankOptions): Promise<void> {
  const tokens = await withRegistry((banks) => listTokens(banks.host.database.pool));
  show(options, tokens, () =>
    tokens.length === 0
      ? ['There are no tokens. Make one with: daybook token create PERSON --role ROLE']
      : tabulate(
          ['Id', 'Person', 'Role', 'Bank', 'Created', 'Revoked'],
          tokens.map(({ id, person, role, bank, created_at, revoked_at }) => [
            id,
            person,
            role,
            bank ?? '(all)',
            created_at,
            revoked_at,
          ]),
        ),
  );
}

export async function revoke(text: string, options: BankOptions): Promise<void> {
  const isToken = /^daybook_[\w-]{43}$/.test(text);
  const which = isToken ? { token: text } : /^\d{1,9}$/.test(text) ? { id: Number(text) } : { person: text };
  const revoked = await withRegistry((banks) => revokeTokens(banks.host.database.pool, which));
  if (revoked.length === 0) throw new InvalidInput('No token matches. daybook token list shows them all.');
  show(options, { revoked }, () => [`Revoked ${counted(revoked.length, 'token')}.`]);
}
