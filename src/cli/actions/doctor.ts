import { dueMigrations } from '../../postgres/banks/migrate.js';
import { databaseAddress } from '../../local/address.js';
import { examine, finding, readServer, type Finding } from '../../postgres/driver/doctor.js';
import type { ConnectionSpec } from '../../postgres/driver/pool.js';
import { refusePooler } from '../../postgres/driver/pooler.js';
import type { BankOptions } from '../declare/options.js';
import { failureOf } from '../failure.js';
import { show } from '../output.js';

export async function doctor(options: BankOptions): Promise<void> {
  const address = await databaseAddress();
  const ofDatabase = await examineDatabase({ url: address.url, role: 'doctor' }).finally(() =>
    address.release(),
  );
  const checks = [
    node(),
    finding('time_zones', `zone data ${process.versions.tz ?? 'of unknown version'}, from Node`),
    ...ofDatabase,
  ];
  const ok = checks.every(({ status }) => status !== 'failed');
  show(options, { ok, checks }, () =>
    checks.flatMap(({ name, status, found, next }) => [
      status.padEnd(9) + name.padEnd(17) + found,
      ...(next ? [' '.repeat(26) + next] : []),
    ]),
  );
  if (!ok) process.exitCode = 1;
}

function node(): Finding {
  const isOld = Number.parseInt(process.versions.node, 10) < 24;
  return finding(
    'node',
    process.versions.node,
    isOld && ['warning', 'Deploy on Node 24, which pg-boss and slonik support.'],
  );
}

async function examineDatabase(spec: ConnectionSpec): Promise<Finding[]> {
  try {
    await refusePooler(spec);
  } catch (error) {
    return [finding('connection', 'unusable', ['failed', failureOf(error)])];
  }
  return [
    finding('connection', 'no pooler shares its sessions'),
    ...examine(await readServer(spec)),
    await schema(spec),
  ];
}

async function schema(spec: ConnectionSpec): Promise<Finding> {
  try {
    const due = await dueMigrations(spec);
    if (due.length === 0) return finding('schema', 'up to date');
    if (due.some(({ migrations }) => migrations.includes('001_banks')))
      return finding('schema', 'none yet; the first command makes it');
    return finding('schema', `behind: ${due.map(({ part }) => part).join(', ')}`, [
      'failed',
      'Run daybook migrate.',
    ]);
  } catch (error) {
    return finding('schema', 'unusable', ['failed', failureOf(error)]);
  }
}
