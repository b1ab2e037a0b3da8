/**
 * Takes an inquiry a round further. A seek runs its variant again until it has the value. Paths then pool the book, run on
 * the pool, and run the whole book on those that fell at the percentiles.
 */

import { rulebookOf, type BankConfig } from '../../core/bank.js';
import type { PublicationRow } from '../../core/blueprint.js';
import type { DayFigures } from '../../core/ledger/income.js';
import type { Host } from '../../postgres/bank/bank.js';
import type { Amount } from '../../values/money/amount.js';
import { encode } from '../projection/encoding.js';
import { readEveryPiece, readFrame, readSetup } from '../projection/inputs.js';
import type { Piece } from '../projection/pieces.js';
import type { Run } from '../projection/runs.js';
import { configOf, type Frame, type Setup } from '../projection/variant.js';
import type { Answers } from './answers.js';
import {
  estimateOf,
  netIncome,
  pathsAnswer,
  pathsAtPercentiles,
  runPooled,
  type Estimate,
} from './estimate.js';
import { nameOfPath, onPath, type Paths } from './paths.js';
import { poolOf, type Pool } from './pool.js';
import { beginRound, readCloses, readInput, readPathTotals } from './rounds.js';
import { nextValue, seekAnswer, withValue, type Seek, type Trial } from './seek.js';

/** Enough to outweigh reading the pool and running its base, and few enough that a job is short. */
const PATHS_IN_RUN = 40;

/** What is asked, and how far it has got. */
export interface Inquiry extends Answers {
  readonly asked: { readonly seek?: Seek | undefined; readonly paths?: Paths | undefined };
  /** All that the source has published of the paths' series, or is to. */
  readonly published: readonly PublicationRow[];
  /** A seek's, and the value that the variant now has. */
  readonly trials?: readonly Trial[];
  readonly trying?: bigint;
  readonly pool?: Pool;
  /** Each path that is being run exactly, with the variant that runs it. */
  readonly checking?: readonly (readonly [path: number, variant: number])[];
}

type Rest = (workedMs: number) => Promise<void>;

/** Gives the run's totals, or null if another round has taken its place. Throws a Fault. */
export async function runTask(host: Host, run: Run, rest: Rest): Promise<Buffer | null> {
  const { database, catalogue } = host;
  const { whatIf, taskOf } = run;
  const [frame, variant] = [await readFrame(database, whatIf), taskOf ?? 0];
  const [config, setup] = [configOf(frame.bank, catalogue), await readSetup(database, whatIf, variant)];
  const inquiry = (await readInput(database, run.task === 'inquiry' ? run : { whatIf, taskOf })) as Inquiry;
  const task = { host, run, frame, config, setup, rest, closes: await readCloses(database, whatIf, variant) };
  if (run.task === 'paths') return encode(await estimatesFor(task, inquiry));
  const sought = await goOnSeeking(task, inquiry);
  const answered = sought && (await goOnWithPaths(task, sought));
  if (!answered) return null;
  const { seek, paths } = answered;
  return encode({ ...(seek && { seek }), ...(paths && { paths }) } satisfies Answers);
}

interface Task {
  readonly host: Host;
  readonly run: Run;
  readonly frame: Frame;
  readonly config: BankConfig;
  readonly setup: Setup;
  /** The variant's own. */
  readonly closes: readonly DayFigures[];
  readonly rest: Rest;
}

/** Null if it has begun another round. */
async function goOnSeeking(
  { host: { database }, run, config, setup, closes }: Task,
  inquiry: Inquiry,
): Promise<Inquiry | null> {
  const { seek } = inquiry.asked;
  if (!seek || inquiry.seek) return inquiry;
  const { currency } = config;
  const difference =
    netIncome(currency, closes) - netIncome(currency, await readCloses(database, run.whatIf, 0));
  const trials = [...(inquiry.trials ?? []), { value: inquiry.trying ?? seek.high, difference }];
  const trying = nextValue(seek, trials);
  if (trying === undefined) return { ...inquiry, seek: seekAnswer(seek, trials, currency) };
  await beginRound(database, run, async (round) => {
    await round.runAgainAs({ ...setup, changes: withValue(setup.changes, seek, trying) });
    return { ...inquiry, trials, trying } satisfies Inquiry;
  });
  return null;
}

async function goOnWithPaths(task: Task, inquiry: Inquiry): Promise<Inquiry | null> {
  const { host, run, frame, config, setup, closes } = task;
  const { database } = host;
  const { asked, pool, checking, published } = inquiry;
  const { paths } = asked;
  if (!paths) return inquiry;
  if (!pool) {
    const { now, settings, publications } = frame.shared;
    const span = {
      rulebook: rulebookOf(config, settings, publications),
      definitions: setup.changes.definitions,
      now,
      until: frame.until,
    };
    const made = await poolOf(piecesOf(task), span);
    await beginRound(database, run, async (round) => {
      for (let first = 0; first < paths.count; first += PATHS_IN_RUN) await round.addTask('paths', first);
      return { ...inquiry, pool: made } satisfies Inquiry;
    });
    return null;
  }
  const estimates = (await readPathTotals(database, run)).flat() as Estimate[];
  if (!checking) {
    const chosen = [...new Set(pathsAtPercentiles(estimates))];
    const setups = chosen.map((path) => ({
      ...onPath(setup, paths, path, published, frame.shared.now),
      name: `${setup.name}, on ${nameOfPath(paths, path)}`,
    }));
    await beginRound(database, run, async (round) => {
      const variants = await round.addTrials(setups);
      return {
        ...inquiry,
        checking: chosen.map((path, index) => [path, variants[index] ?? 0]),
      } satisfies Inquiry;
    });
    return null;
  }
  const exact = new Map<number, Amount>();
  for (const [path, variant] of checking)
    exact.set(path, netIncome(config.currency, await readCloses(database, run.whatIf, variant)));
  return { ...inquiry, paths: pathsAnswer(paths, config.currency, { base: closes, estimates, exact, pool }) };
}

async function* piecesOf({ host, run, rest }: Task): AsyncGenerator<Piece> {
  for await (const piece of readEveryPiece(host.database, run.whatIf, run.taskOf ?? 0)) {
    const began = performance.now();
    yield piece;
    await rest(performance.now() - began);
  }
}

async function estimatesFor(
  { host, run, frame, config, setup, closes, rest }: Task,
  inquiry: Inquiry,
): Promise<Estimate[]> {
  const [paths, first] = [inquiry.asked.paths as Paths, (await readInput(host.database, run)) as number];
  const pooled = { config, frame, pool: inquiry.pool as Pool };
  const base = await runPooled(pooled, setup, rest);
  const estimates: Estimate[] = [];
  for (let path = first; path < Math.min(first + PATHS_IN_RUN, paths.count); path += 1) {
    const ran = await runPooled(
      pooled,
      onPath(setup, paths, path, inquiry.published, frame.shared.now),
      rest,
    );
    estimates.push(estimateOf(closes, base.closes, ran, paths.series[0] ?? ''));
    await rest(0);
  }
  return estimates;
}
