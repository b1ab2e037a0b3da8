/** A risk pack on the terminal, and in files. */

import { packPage } from '../analysis/risk/outputs/page.js';
import { packWorkbook } from '../analysis/risk/outputs/workbook.js';
import type { RiskPack } from '../analysis/risk/pack.js';
import { jsonText, prepareOutput, type Renderers } from './files.js';
import { show } from './output.js';
import { riskSummary } from './risk-summary.js';

export interface PackOptions {
  readonly json?: boolean;
  readonly output?: readonly string[];
}

const RENDERERS: Renderers<RiskPack> = { xlsx: packWorkbook, html: packPage, json: jsonText };

/** Checks the files' names, and gives what prints a pack and writes them. */
export async function preparePack(options: PackOptions): Promise<(pack: RiskPack) => Promise<void>> {
  const writers = await Promise.all((options.output ?? []).map((file) => prepareOutput(file, RENDERERS)));
  return async (pack) => {
    show(options, pack, riskSummary);
    for (const write of writers) await write(pack);
  };
}
