import { asCsv, asJson, readExport, type ExportName } from '../../bank/reads/exports.js';
import type { BankOptions } from '../declare/options.js';
import { pour } from '../output.js';
import { withBank } from '../with-bank.js';

export function exportTable(name: ExportName, options: BankOptions): Promise<void> {
  return withBank(options, (bank) => pour((options.json ? asJson : asCsv)(readExport(bank, name))));
}
