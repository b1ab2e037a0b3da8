/** This build beside another, in turn: loading a book, verifying it, and the example's two years. */

import { fileURLToPath } from 'node:url';
import { sql } from 'slonik';
import { monthEndBook, sizeOr } from './books.js';
import { duration, figure, heading, times, whole } from './report.js';
import { CLI, secondsOf, type Rig } from './rig.js';
import { baselineCli, inRounds } from './rounds.js';

const EXAMPLE = fileURLToPath(new URL('../../../examples/building-society.yaml', import.meta.url));
const ROUNDS = 3;

/** A build's command, with a database of its own and the fleet that each command starts. */
class Build {
  readonly #rig: Rig;
  readonly #cli: string;
  readonly #database: string;

  constructor(rig: Rig, cli: string, database: string) {
    this.#rig = rig;
    this.#cli = cli;
    this.#database = database;
  }

  run(...words: string[]): Promise<string> {
    const url = Object.assign(new URL(this.#rig.url), { pathname: this.#database }).href;
    return this.#rig.command(this.#cli, words, { DATABASE_URL: url });
  }

  /** The checkpoint keeps one measure's writes out of the next one's time. */
  async time(...words: string[]): Promise<number> {
    await this.#rig.pool.query(sql.unsafe`checkpoint`);
    return secondsOf(() => this.run(...words));
  }

  async startAfresh(): Promise<void> {
    await this.drop();
    await this.#rig.pool.query(sql.unsafe`create database ${sql.identifier([this.#database])}`);
    await this.run('migrate');
  }

  async drop(): Promise<void> {
    await this.#rig.pool.query(
      sql.unsafe`drop database if exists ${sql.identifier([this.#database])} (force)`,
    );
  }
}

export async function release(rig: Rig): Promise<void> {
  const baseline = baselineCli();
  if (!baseline) return heading('To compare this build with another, name its checkout in BENCH_BASELINE.');
  const builds = [new Build(rig, CLI, 'ours'), new Build(rig, baseline, 'theirs')] as const;
  const compare = async (what: string, measure: (build: Build) => Promise<number>): Promise<void> => {
    const { ours, theirs } = await inRounds(
      { ours: () => measure(builds[0]), theirs: () => measure(builds[1]) },
      ROUNDS,
    );
    figure(what, times(theirs / ours), `${duration(ours)} against ${duration(theirs)}`);
  };
  const accounts = sizeOr(1_000_000);
  const scenario = rig.save(monthEndBook(accounts, 'book'));

  heading(`Times as fast as the baseline, by the median of ${ROUNDS} runs`);
  await compare("the example's two years", async (build) => {
    await build.startAfresh();
    await build.run('run', EXAMPLE, '--until', '2022-01-01');
    return build.time('run', EXAMPLE);
  });
  await compare(`loading and opening ${whole(accounts)} accounts`, async (build) => {
    await build.startAfresh();
    return build.time('run', scenario, '--until', '2022-01-31');
  });
  for (const build of builds) await build.run('run', scenario);
  await compare("verify, after a day's payments and a month-end", (build) => build.time('verify'));
  for (const build of builds) await build.drop();
}
