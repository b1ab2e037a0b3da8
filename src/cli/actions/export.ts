import type { Bank } from '../../postgres/bank/bank.js';
import { asCsv, asJson, readExport, type ExportName } from '../../postgres/exports/exports.js';
import type { BankOptions } from '../declare/options.js';
import { prepareOutput, sheetRenderers } from '../files.js';
import { pour } from '../output.js';
import { withBank } from '../with-bank.js';

export async function exportTable(
  name: ExportName,
  options: BankOptions & { output?: string },
): Promise<void> {
  const { output, json } = options;
  if (output === undefined)
    return withBank(options, (bank) => pour((json ? asJson : asCsv)(readExport(bank, name))));
  const renderers = sheetRenderers(name, (bank: Bank) => readExport(bank, name));
  return withBank(options, await prepareOutput(output, renderers));
}
