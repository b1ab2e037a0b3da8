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
import { beginProjection, type WantedProjection } from '../projection/begin.js';
import { resumeProjection } from '../projection/jobs.js';
import { snapshotOfScenario } from '../projection/memory-snapshot.js';
import { cancelWhatIf, deleteWhatIf, findWhatIf, isRisk, type Projection } from '../projection/record.js';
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

/** A question that has been read against a snapshot of its source. */
interface ReadQuestion {
  /** All that tells it from another question of the same source. */
  readonly identity: unknown;
  /** What to run, unless it has been run already. Throws InvalidInput. */
  plan(): Promise<Planned>;
}

interface Planned extends Pick<WantedProjection, 'until' | 'variants' | 'cashFlows'> {
  readonly snapshot: Snapshot;
  readonly details: Pick<z.infer<typeof Details>, 'title' | 'reviews'> & { readonly risk?: object };
}

type OutlookFor = (named: readonly string[]) => Outlook | Promise<Outlook>;

export function project(
  banks: Banks,
  source: Source,
  document: Document,
  asking: Asking,
): Promise<Projection> {
  return projectOnce(banks, source, asking, async (snapshot, outlookFor) => {
    const spec = await readSpec(document, snapshot.bank, snapshot.now, snapshot.rulebook.parameters);
    const { title = null, until, variants, digest } = spec;
    const changes = variants.map((each) => each.changes);
    for (const note of changes.flatMap(({ notes }) => notes)) asking.told?.(`Note: ${note}`);
    return {
      identity: [title, digest],
      async plan() {
        const reviews = Details.shape.reviews.parse(
          reviewAll(await outlookFor(accountsNamedBy(changes)), spec),
        );
        return { snapshot, until, variants, details: { title, reviews } };
      },
    };
  });
}

/** Takes up the projection of this name if the question and the source are as they were, and otherwise replaces it. */
export async function projectOnce(
  banks: Banks,
  source: Source,
  { name, run, told }: Asking,
  read: (snapshot: Snapshot, outlookFor: OutlookFor) => Promise<ReadQuestion>,
): Promise<Projection> {
  const { database, catalogue } = banks.host;
  const begun = run === undefined ? null : await findWhatIf(database, name);
  if (begun && runOf(begun) === run) return begun;

  const code = codeOf(catalogue);
  return withSource(banks, source, async (whole, moment, outlookFor) => {
    const question = await read(whole, outlookFor);
    const fingerprint = hashOf([
      whole.sourceId,
      whole.bank.currency.decimals,
      moment,
      run,
      question.identity,
      code,
    ]);
    const same = await resumeProjection(database, name, fingerprint, catalogue.hasPlugins);
    if (same) {
      const afresh = wordAfresh(name, isRisk(same) ? 'risk-packs' : undefined);
      told?.(`Using what ${name} has stored since ${formatInstant(same.createdAt)}. ${afresh}`);
      return same;
    }
    const { snapshot, details: own, ...wanted } = await question.plan();
    const details = JSON.parse(JSON.stringify({ ...own, run: run ?? null, moment, code })) as Values;
    return beginProjection(banks, snapshot, { ...wanted, name, fingerprint, details });
  });
}

/** The snapshot can be read for as long as `from` runs. `moment` tells the source's state from any other. */
export async function withSource<T>(
  { host: { database, catalogue } }: Banks,
  source: Source,
  from: (snapshot: Snapshot, moment: string, outlookFor: OutlookFor) => Promise<T>,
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
