/** A what-if that is projected: its variants run in memory on the fleet, and only their totals are stored. */

import { z } from 'zod';
import type { Blueprint } from '../../core/blueprint.js';
import type { MemoryBank } from '../../memory/bank.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { codeOf } from '../../rules/plugins.js';
import type { Document } from '../../scenario/document.js';
import { formatInstant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import { readMoment } from '../fork/fork.js';
import { Description } from '../fork/origin.js';
import { accountsNamedBy, outlookInMemory, readOutlook, type Outlook } from '../fork/outlook.js';
import { hashOf, readSpec, reviewAll } from '../fork/spec.js';
import { wordAfresh } from '../fork/wording.js';
import { readAnswers } from '../inquiry/rounds.js';
import { beginProjection } from '../projection/begin.js';
import { resumeProjection } from '../projection/jobs.js';
import { snapshotOfScenario } from '../projection/memory-snapshot.js';
import {
  cancelWhatIf,
  deleteWhatIf,
  findWhatIf,
  isRisk,
  type WhatIf as Projection,
} from '../projection/record.js';
import { readProjected } from '../projection/results.js';
import type { Snapshot } from '../projection/snapshot.js';
import { withSnapshot } from '../projection/stored-snapshot.js';
import { explainProjected } from './explain.js';
import { percentDone } from './view.js';
import type { Asking, WhatIf } from './what-if.js';

export type Source = Bank | Blueprint;

const Details = z.object({
  title: z.string().nullable(),
  run: z.string().nullable(),
  moment: z.string(),
  code: z.record(z.string(), z.string()).optional(),
  reviews: z.array(Description.extend({ hasCashRate: z.boolean() })),
});

export function runOf({ details }: Projection): string | null {
  return Details.shape.run.parse(details.run);
}

export async function project(
  banks: Banks,
  source: Source,
  document: Document,
  asking: Asking,
): Promise<Projection> {
  const { name, run, told } = asking;
  const { database, catalogue } = banks.host;
  const code = codeOf(catalogue);
  const begun = run === undefined ? null : await findWhatIf(database, name);
  if (begun && runOf(begun) === run) return begun;

  return withSource(banks, source, async (snapshot, moment, outlookFor) => {
    const spec = await readSpec(document, snapshot.bank, snapshot.now, snapshot.rulebook.parameters);
    const { title = null, until, variants } = spec;
    for (const note of variants.flatMap(({ changes }) => changes.notes)) told?.(`Note: ${note}`);
    const fingerprint = hashOf([snapshot.sourceId, moment, run, title, spec.digest, code]);
    const same = await takeUp(banks, asking, fingerprint);
    if (same) return same;
    const reviews = reviewAll(
      await outlookFor(accountsNamedBy(variants.map(({ changes }) => changes))),
      spec,
    );
    const details = Details.parse({ title, run: run ?? null, moment, reviews, code }) as Values;
    return beginProjection(banks, snapshot, { name, fingerprint, until, variants: [...variants], details });
  });
}

/** Resumes the projection of this name, if it was made with this fingerprint, and says so. */
export async function takeUp(
  { host: { database, catalogue } }: Banks,
  { name, told }: Asking,
  fingerprint: string,
): Promise<Projection | null> {
  const same = await resumeProjection(database, name, fingerprint, catalogue.hasPlugins);
  if (!same) return null;
  const afresh = wordAfresh(name, isRisk(same) ? 'risk-packs' : undefined);
  told?.(`Using what ${name} has stored since ${formatInstant(same.createdAt)}. ${afresh}`);
  return same;
}

/** The snapshot can be read for as long as `from` runs. `moment` tells the source's state from any other. */
export async function withSource<T>(
  { host: { database, catalogue } }: Banks,
  source: Source,
  from: (
    snapshot: Snapshot,
    moment: string,
    outlookFor: (named: readonly string[]) => Outlook | Promise<Outlook>,
  ) => Promise<T>,
): Promise<T> {
  if ('schema' in source) {
    return withSnapshot(source, async (snapshot, session) =>
      from(snapshot, await readMoment(session, source), (named) => readOutlook(session, source, named)),
    );
  }
  const snapshot = await snapshotOfScenario(source, catalogue, database.wall.now());
  return from(snapshot, `${source.fingerprint} ${snapshot.now}`, (named) =>
    outlookInMemory(snapshot.memory as MemoryBank, named),
  );
}

export function projectedWhatIf(banks: Banks, projection: Projection): WhatIf {
  const { database } = banks.host;
  const { name, source, status, error, done, total, at, until, variants } = projection;
  const { title, moment, reviews } = Details.parse(projection.details);
  const percent = status === 'done' ? 100 : percentDone(done, total);
  const span = { at: formatInstant(at), until: formatInstant(until) };
  return {
    view: { name, title, source, keep: false, status, error, percent, ...span, variants, banks: [] },
    forks: [],
    async sides() {
      const projected = await readProjected(banks, projection);
      const answers = await readAnswers(database, projection.id);
      return projected.map(({ name: variant, bank, balanceSheet, closes, refusals }, index) => {
        const { hasCashRate, ...description } = reviews[index] as (typeof reviews)[number];
        return {
          name: `${name}.${variant}`,
          currency: bank.currency,
          balanceSheet,
          hasCashRate,
          origin: { ...description, source, at, moment },
          days: closes,
          answers: answers.get(index),
          refusals: refusals.map(({ code, own, ...refused }) => ({ ...refused, reason: code, isOwn: own })),
        };
      });
    },
    explain: (...asked) => explainProjected(banks, projection, ...asked),
    cancel: () => cancelWhatIf(database, projection),
    delete: () => deleteWhatIf(database, projection),
  };
}
