/** A pack's last run, which puts it together from the totals of all the others. Reading a pack then costs the same for any book. */

import { z } from 'zod';
import type { Host } from '../../postgres/bank/bank.js';
import type { Database } from '../../postgres/driver/database.js';
import { documentOf } from '../../scenario/document.js';
import type { Values } from '../../values/json.js';
import { decode } from '../projection/encoding.js';
import { readFrame, readResults } from '../projection/inputs.js';
import { readAgain, type Projection } from '../projection/record.js';
import { CASH_FLOWS, readOtherTotals } from '../projection/runs.js';
import type { Frame } from '../projection/variant.js';
import { assemble, byCase } from './assemble.js';
import type { Curve } from './curve.js';
import { CASES, type RiskPack } from './pack.js';
import { addPools, type Pools } from './pool.js';
import { specOf, type RiskSpec } from './spec.js';
import { Survey } from './survey.js';

/** What its projection's details keep of the question. */
export const Asked = z.object({
  given: z.custom<Values>(),
  curve: z.custom<Curve>(),
  survey: Survey,
  notes: z.array(z.string()),
});

export interface RiskQuestion extends Pick<z.infer<typeof Asked>, 'survey' | 'notes'> {
  readonly frame: Frame;
  readonly spec: RiskSpec;
}

export async function questionOf(database: Database, { id, details }: Projection): Promise<RiskQuestion> {
  const { given, curve, survey, notes } = Asked.parse(details.risk);
  const frame = await readFrame(database, id);
  return { frame, survey, notes, spec: specOf(documentOf(given), frame.bank.currency, curve) };
}

export async function finishPack(
  { database }: Host,
  id: number,
  between: (workedMs: number) => Promise<void>,
): Promise<RiskPack> {
  const risk = await readAgain(database, { id, name: String(id) });
  const { frame, ...question } = await questionOf(database, risk);
  const results = await readResults(database, id);
  const flows: Pools = new Map();
  for await (const stored of readOtherTotals(database, { whatIf: id, variant: CASH_FLOWS })) {
    const began = performance.now();
    addPools(flows, decode(stored) as Pools);
    await between(performance.now() - began);
  }
  return assemble({
    ...question,
    name: risk.name,
    source: risk.source,
    currency: frame.bank.currency,
    now: frame.shared.now,
    today: frame.shared.today,
    cash: frame.booked.reduce((sum, { cash }) => sum + cash, frame.before.netCash),
    pools: [...flows.values()],
    projected: byCase((name) => results[CASES.indexOf(name)] as (typeof results)[number]),
  });
}
