import type { Projection } from '../../analysis/projection/record.js';
import { cashFlowSheet, cashFlowsOf } from '../../analysis/risk/drill.js';
import { askRisk, findRisk, readPack } from '../../analysis/risk/risk.js';
import { riskFileIn } from '../../analysis/risk/spec.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { asCsv, type Sheet } from '../../postgres/exports/exports.js';
import { readScenario } from '../../scenario/read.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { withFleet, type DriveOptions } from '../drive.js';
import { prepareOutput } from '../files.js';
import { tell } from '../output.js';
import { readQuestionFile } from '../question-file.js';
import { preparePack, type PackOptions } from '../risk-pack.js';
import { withRegistry } from '../with-bank.js';

type Showing = PackOptions & { readonly cashflows?: string };

export async function risk(path: string, options: Showing & DriveOptions & { name?: string }): Promise<void> {
  const showRisk = await prepare(options);
  const { name, document, named } = await readQuestionFile(path, options);
  riskFileIn(document);
  await withRegistry(async (banks) => {
    await withFleet(banks, options, async (_runAll, project) => {
      const source = await (named.scenario === undefined
        ? banks.choose(named.bank)
        : readScenario(named.scenario, banks.host.catalogue));
      await askRisk(banks, source, document, { name, told: tell }).catch((error: unknown) => {
        throw error instanceof Refusal && error.code === 'what_if_exists'
          ? new InvalidInput(`--name: ${error.message}`)
          : error;
      });
      await project(name);
    });
    await showRisk(banks, await riskNamed(banks, name));
  });
}

export async function showAgain(name: string, options: Showing): Promise<void> {
  const showRisk = await prepare(options);
  await withRegistry(async (banks) => showRisk(banks, await riskNamed(banks, name)));
}

/** Checks the files' names first, so that a long run is not lost to a mistyped one. */
async function prepare(options: Showing): Promise<(banks: Banks, risk: Projection) => Promise<void>> {
  const showPack = await preparePack(options);
  const { cashflows } = options;
  const writeFlows =
    cashflows === undefined
      ? undefined
      : await prepareOutput<Sheet>(cashflows, { csv: asCsv }, '--cashflows');
  return async (banks, found) => {
    await showPack(await readPack(banks, found));
    await writeFlows?.(cashFlowSheet(cashFlowsOf(banks, found)));
  };
}

async function riskNamed(banks: Banks, name: string): Promise<Projection> {
  const found = await findRisk(banks, name);
  if (found) return found;
  throw new InvalidInput(
    `There is no risk pack named ${name}. daybook risk-packs list shows those that there are.`,
  );
}
