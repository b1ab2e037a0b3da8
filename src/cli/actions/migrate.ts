import { dueMigrations, migrateAll, type SchemaMigrations } from '../../postgres/banks/migrate.js';
import { databaseAddress } from '../../local/address.js';
import type { BankOptions } from '../declare/options.js';
import { show } from '../output.js';

export async function migrate({
  check = false,
  ...options
}: BankOptions & { check?: boolean }): Promise<void> {
  const address = await databaseAddress();
  try {
    const schemas = await (check ? dueMigrations : migrateAll)({ url: address.url, role: 'migrate' });
    const lineOf = ({ part, migrations }: SchemaMigrations): string =>
      `${part}: ${check ? 'due' : 'ran'} ${migrations.join(', ')}`;
    show(options, { [check ? 'due' : 'ran']: schemas }, () =>
      schemas.length === 0 ? ['The database is up to date.'] : schemas.map(lineOf),
    );
    if (check && schemas.length > 0) process.exitCode = 1;
  } finally {
    await address.release();
  }
}
