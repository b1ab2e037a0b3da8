/**
 * A risk pack is a projection: its variants give the income in each case, and one more run of each part gives the cash
 * flows. So it is stored, resumed, cancelled and deleted as a what-if of its name, and a last run puts it together.
 */

import type { z } from 'zod';
import type { Banks } from '../../postgres/banks/banks.js';
import { locateIn, type Document } from '../../scenario/document.js';
import { addMonths, formatInstant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { counted } from '../../values/wording.js';
import { decode } from '../projection/encoding.js';
import { findWhatIf, isRisk, listWhatIfs, type Projection } from '../projection/record.js';
import { refuseUnlessDone } from '../projection/results.js';
import { readPackTotals } from '../projection/runs.js';
import type { Snapshot } from '../projection/snapshot.js';
import { projectedWhatIf, projectOnce, withSource, type Source } from '../what-if/projected.js';
import type { WhatIfView } from '../what-if/view.js';
import { lookUp, type Asking } from '../what-if/what-if.js';
import { variantsOf } from './cases.js';
import { readCurve } from './curve-input.js';
import type { Asked } from './finish.js';
import { CASES, type RiskPack } from './pack.js';
import { productsWhere, riskFileIn, specOf, type RiskSpec } from './spec.js';
import { changesAhead, heldStill } from './still.js';
import { surveyOf } from './survey.js';

const INCOME_MONTHS = 12;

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
  const { name, told } = asking;
  riskFileIn(document);
  if (/\.(xlsx|html)$/.test(name))
    throw new InvalidInput(`name: "${name}" may not end in .xlsx or .html, which name a pack's files`);
  const known = await findWhatIf(banks.host.database, name);
  if (known ? !isRisk(known) : await lookUp(banks, name))
    throw new Refusal(
      'what_if_exists',
      `There is a what-if named ${name}. Give the pack another name, or delete that`,
    );

  const pack = await projectOnce(banks, source, asking, async (whole) => {
    const snapshot = await heldStill(whole);
    const spec = await specFor(snapshot, document);
    const { given, curve, title = null } = spec;
    return {
      identity: ['risk', given, curve],
      async plan() {
        const survey = await surveyOf(snapshot, spec, document);
        const risk = { given, curve, survey, notes: notesOn(whole) } satisfies z.infer<typeof Asked>;
        const reviews = CASES.map((each) => ({
          changes: [each === 'base' ? "today's rates are held" : `the shock ${each}`],
          hasCashRate: survey.cashRate !== 'none',
        }));
        return {
          snapshot,
          until: snapshot.bank.calendar.startOf(addMonths(snapshot.today, INCOME_MONTHS)),
          variants: variantsOf(snapshot, spec, survey),
          cashFlows: {
            never: productsWhere(spec, ({ reprices }) => reprices === 'never'),
            withCore: productsWhere(spec, ({ core }) => core),
          },
          details: { title, reviews, risk },
        };
      },
    };
  });
  if (known && known.id !== pack.id)
    told?.(`This replaces the pack ${name}, of ${known.source} at ${formatInstant(known.at)}.`);
  return pack;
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

/** Refuses one that is not done. */
export async function readPack({ host: { database } }: Banks, risk: Projection): Promise<RiskPack> {
  await refuseUnlessDone(database, risk);
  return decode(await readPackTotals(database, risk.id)) as RiskPack;
}
