import { bankName } from '../../values/names.js';
import { countDropped } from '../../postgres/ledger/summary.js';
import { instantIn } from '../../rules/kinds.js';
import { loadCatalogue } from '../../rules/plugins.js';
import { beginRun } from '../../analysis/run.js';
import { readScenario } from '../../scenario/read.js';
import { readArgument } from '../arguments.js';
import { drive, type DriveOptions } from '../drive.js';
import { counted, grouped, tell } from '../output.js';
import { withRegistry } from '../with-bank.js';

interface Options extends DriveOptions {
  readonly until?: string;
  readonly replace?: boolean;
}

/** Loading is reported only once it has gone on this long, and then this often. */
const REPORT_MS = 3000;

export async function run(path: string, options: Options): Promise<void> {
  const scenario = await readScenario(path, await loadCatalogue());
  const name = readArgument('--bank', bankName.optional(), options.bank) ?? scenario.name;
  const until = readArgument('--until', instantIn(scenario.calendar).optional(), options.until);
  let reportedAt = performance.now();
  const staged = (kind: string, rows: number): void => {
    if (performance.now() - reportedAt < REPORT_MS) return;
    reportedAt = performance.now();
    tell(`Loaded ${grouped(rows)} ${kind}s`);
  };
  await withRegistry(async (banks) => {
    await drive(banks, options, async () => {
      const begun = await beginRun(banks, { ...scenario, name }, { until, replace: options.replace, staged });
      for (const note of scenario.notes) tell(`Note: ${note}`);
      return begun;
    });
    const dropped = await countDropped(await banks.choose(name));
    if (dropped === 0) return;
    tell(
      `${name} lacks ${counted(dropped, 'account')} of its opening book. To see why: daybook check ${path}`,
    );
    process.exitCode = 1;
  });
}
