/** Deals the faults. Only one that lands is counted. */

import { Draw } from '../draw.js';
import * as database from './database.js';
import * as processes from './processes.js';
import { rush } from './rush.js';
import { AIM_MS, type Fault, type Stage } from './stage.js';

const FAULTS = {
  kill_worker: processes.kill('worker'),
  kill_coordinator: processes.kill('coordinator'),
  kill_web: processes.kill('web'),
  kill_caller: processes.killCaller,
  kill_projector: processes.killProjector,
  terminate: processes.terminate,
  freeze: processes.freeze,
  wrong_clock: processes.wrongClock,
  partition: processes.partition(false),
  long_partition: processes.partition(true),
  rush,
  crash: database.crashAfterTick,
  crash_in_replay: database.crashInReplay,
  failover: database.failOver,
  end_connection: database.endSession(`xact_start is not null`, `query !~* 'listen'`),
  end_listener: database.endSession(`query ~* '^listen'`),
  lose_commit_reply: database.loseCommitReply,
  silence: database.silence,
  late_write: database.lateWrite,
  delete_job: database.tamper('delete'),
  duplicate_job: database.tamper('duplicate'),
  delay_job: database.tamper('delay'),
} satisfies Record<string, Fault>;

export type Kind = keyof typeof FAULTS;

export const KINDS = Object.keys(FAULTS) as Kind[];

type Deck = Partial<Record<Kind, number>>;

/** Each costs seconds to recover from, so a short seed takes only a few. */
const HEAVY: Deck = {
  kill_worker: 1,
  kill_coordinator: 1,
  kill_web: 1,
  kill_caller: 1,
  terminate: 1,
  crash: 1,
  crash_in_replay: 1,
  failover: 1,
  silence: 1,
  rush: 1,
};

const HEAVY_IN_SHORT_SEED = 3;

/** The decks are dealt side by side, so that faults overlap. */
const DECKS: readonly Deck[] = [
  HEAVY,
  { freeze: 3, end_connection: 4, end_listener: 2 },
  { lose_commit_reply: 4, late_write: 2, wrong_clock: 2 },
  { delete_job: 2, duplicate_job: 3, delay_job: 1 },
  { partition: 2, long_partition: 1 },
];

export class Faults {
  readonly landed: Deck = {};
  readonly #stage: Stage;
  readonly #kinds: readonly Kind[];

  /** It inflicts no others than `kinds`. */
  constructor(stage: Stage, kinds: readonly Kind[]) {
    this.#stage = stage;
    this.#kinds = kinds.filter((kind) => stage.rig.secondHost ?? !kind.endsWith('partition'));
  }

  /** Deals each deck once, and again until `minutes` have passed. Nothing is frozen or held back when it ends. */
  async run(seed: number, minutes: number): Promise<void> {
    const end = performance.now() + minutes * 60_000;
    await Promise.all(
      DECKS.map(async (counts, n) => {
        const draw = new Draw(seed, `faults ${n}`);
        const most = counts === HEAVY && minutes === 0 ? HEAVY_IN_SHORT_SEED : Infinity;
        do {
          const deck = draw.deck(counts as Record<Kind, number>).filter((kind) => this.#kinds.includes(kind));
          if (deck.length === 0) await this.#stage.awaitCommands(1, AIM_MS);
          for (const kind of deck.slice(0, most)) {
            await this.#stage.awaitCommands(draw.between(1, 16), AIM_MS);
            await this.inflict(kind, draw, 3);
          }
        } while (performance.now() < end);
      }),
    );
    await Promise.all(this.#stage.lasting);
  }

  async inflict(kind: Kind, draw: Draw, tries: number, stage = this.#stage): Promise<void> {
    for (let left = this.#kinds.includes(kind) ? tries : 0; left > 0; left -= 1) {
      if (!(await FAULTS[kind](stage, draw))) continue;
      this.landed[kind] = (this.landed[kind] ?? 0) + 1;
      return this.#stage.rig.log(`fault ${kind}`);
    }
  }
}
