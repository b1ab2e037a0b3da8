/**
 * A risk pack is a projection: its variants give the income in each case, and one more run of each part gives the cash
 * flows. So it is stored, resumed, cancelled and deleted as a what-if of its name, and put together when it is read.
 */

import { z } from 'zod';
import type { Banks } from '../../postgres/banks/banks.js';
import { codeOf } from '../../rules/plugins.js';
import { documentOf, locateIn, type Document } from '../../scenario/document.js';
import { addMonths, formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { counted } from '../../values/wording.js';
import { hashOf } from '../fork/spec.js';
import { beginProjection } from '../projection/begin.js';
import { decode } from '../projection/encoding.js';
import { readFrame } from '../projection/inputs.js';
import {
  findWhatIf,
  isRisk,
  listWhatIfs,
  readAgain,
  type WhatIf as Projection,
} from '../projection/record.js';
import { CASH_FLOWS, readOtherTotals } from '../projection/runs.js';
import type { Snapshot } from '../projection/snapshot.js';
import type { Frame } from '../projection/variant.js';
import { projectedWhatIf, runOf, takeUp, withSource, type Source } from '../what-if/projected.js';
import type { WhatIfView } from '../what-if/view.js';
import { lookUp, sidesOf, type Asking } from '../what-if/what-if.js';
import { assemble, byCase } from './assemble.js';
import { variantsOf } from './cases.js';
import { readCurve } from './curve-input.js';
import type { Curve } from './curve.js';
import { CASES, type RiskPack } from './pack.js';
import { addPools, type Pools } from './pool.js';
import { productsWhere, riskFileIn, specOf, type RiskSpec } from './spec.js';
import { changesAhead, heldStill } from './still.js';
import { Survey, surveyOf } from './survey.js';

const INCOME_MONTHS = 12;

/** What its projection's details keep of the question. */
const Asked = z.object({
  given: z.custom<Values>(),
  curve: z.custom<Curve>(),
  survey: Survey,
  notes: z.array(z.string()),
});

/**
 * Begins a pack, which a fleet then runs. It takes up the one of that name if the file and the source are as they
 * were, and otherwise replaces it. Throws InvalidInput, and then replaces nothing.
 */
export async function askRisk(
  banks: Banks,
  source: Source,
  document: Document,
  asking: Asking,
): Promise<Projection> {
  const { database, catalogue } = banks.host;
  const code = codeOf(catalogue);
  const { name, run, told } = asking;
  riskFileIn(document);
  const known = await findWhatIf(database, name);
  if (known ? !isRisk(known) : await lookUp(banks, name))
    throw new Refusal(
      'what_if_exists',
      `There is a what-if named ${name}. Give the pack another name, or delete that`,
    );
  if (known && run !== undefined && runOf(known) === run) return known;

  return withSource(banks, source, async (whole, moment) => {
    const snapshot = await heldStill(whole);
    const spec = await specFor(snapshot, document);
    const { given, curve, title = null } = spec;
    const fingerprint = hashOf(['risk', snapshot.sourceId, moment, run, JSON.stringify(given), curve, code]);
    const same = await takeUp(banks, asking, fingerprint);
    if (same) return same;
    const survey = await surveyOf(snapshot, spec, document);
    const risk = { given, curve, survey, notes: notesOn(whole) } satisfies z.infer<typeof Asked>;
    const reviews = CASES.map((each) => ({
      changes: [each === 'base' ? "today's rates are held" : `the shock ${each}`],
      hasCashRate: survey.cashRate !== 'none',
    }));
    const begun = await beginProjection(banks, snapshot, {
      name,
      fingerprint,
      until: snapshot.bank.calendar.startOf(addMonths(snapshot.today, INCOME_MONTHS)),
      variants: variantsOf(snapshot, spec, survey),
      cashFlows: {
        never: productsWhere(spec, ({ reprices }) => reprices === 'never'),
        withCore: productsWhere(spec, ({ core }) => core),
      },
      details: JSON.parse(JSON.stringify({ title, run: run ?? null, moment, code, reviews, risk })) as Values,
    });
    if (known) told?.(`This replaces the pack ${name}, of ${known.source} at ${formatInstant(known.at)}.`);
    return begun;
  });
}

/** Throws the InvalidInput that asking would, and begins nothing. */
export function checkRisk(banks: Banks, source: Source, document: Document): Promise<void> {
  return withSource(banks, source, async (whole) => {
    const snapshot = await heldStill(whole);
    await surveyOf(snapshot, await specFor(snapshot, document), document);
  });
}

async function specFor({ bank, today }: Snapshot, document: Document): Promise<RiskSpec> {
  const names = new Map<string, string>();
  const locate = (name: string): string => {
    const path = locateIn(document, name);
    names.set(path, name);
    return path;
  };
  const curve = await readCurve({ ...document, locate }, today);
  // A pack may be mailed, so it names the curve's file as the risk file does, and not by where that was found.
  const source = [...names].reduce((text, [path, name]) => text?.replace(path, () => name), curve.source);
  return specOf(document, bank.currency, { ...curve, ...(source !== undefined && { source }) });
}

function notesOn(snapshot: Snapshot): string[] {
  const ahead = changesAhead(snapshot);
  return ahead === 0
    ? []
    : [`Today's rates and terms are held, which leaves out ${counted(ahead, 'change')} dated ahead.`];
}

export async function findRisk({ host }: Banks, name: string): Promise<Projection | undefined> {
  const found = await findWhatIf(host.database, name);
  return found && isRisk(found) ? found : undefined;
}

/** In order of name. */
export async function listRisks(banks: Banks): Promise<WhatIfView[]> {
  return (await listWhatIfs(banks.host.database))
    .filter(isRisk)
    .map((each) => projectedWhatIf(banks, each).view);
}

export interface Question extends Pick<z.infer<typeof Asked>, 'survey' | 'notes'> {
  readonly frame: Frame;
  readonly spec: RiskSpec;
}

export async function questionOf({ host }: Banks, { id, details }: Projection): Promise<Question> {
  const { given, curve, survey, notes } = Asked.parse(details.risk);
  const frame = await readFrame(host.database, id);
  return { frame, survey, notes, spec: specOf(documentOf(given), frame.bank.currency, curve) };
}

/** Refuses one that is not done. */
export async function readPack(banks: Banks, risk: Projection): Promise<RiskPack> {
  const sides = await sidesOf(projectedWhatIf(banks, await readAgain(banks.host.database, risk)));
  const { frame, ...question } = await questionOf(banks, risk);
  const flows: Pools = new Map();
  for await (const stored of readOtherTotals(banks.host.database, { whatIf: risk.id, variant: CASH_FLOWS }))
    addPools(flows, decode(stored) as Pools);
  return assemble({
    ...question,
    name: risk.name,
    source: risk.source,
    currency: frame.bank.currency,
    now: frame.shared.now,
    today: frame.shared.today,
    cash: frame.booked.reduce((sum, { cash }) => sum + cash, frame.before.netCash),
    pools: [...flows.values()],
    projected: byCase((name) => sides[CASES.indexOf(name)] as (typeof sides)[number]),
  });
}
