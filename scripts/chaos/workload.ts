/** What goes on at one bank while the faults run: clients, a checker, the passing of time, and an auditor. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/postgres/status/status.js';
import { pause } from '../../src/postgres/driver/pause.js';
import { HELD_OVER, LIQUID } from './book.js';
import { COMMAND_SHARES, COMMANDS, resolution } from './commands/commands.js';
import type { Context } from './commands/context.js';
import { Draw } from './draw.js';
import { Follower, type FedChange, type FedPosting } from './follower.js';
import { acknowledgementOf, Journal } from './journal.js';
import { Calendar, dateOf, DAY_MS } from './model/calendar.js';
import type { Book } from './model/terms.js';
import { PATIENCE_MS, within, type Clock, type Rig } from './rig/rig.js';

const CLIENTS = 4;

const HOUR_MS = 3_600_000;

/** A read that a frozen process holds up is given up, so that its loop goes on. */
const READ_MS = 3000;

interface Gates {
  readonly data: readonly { readonly id: number }[];
}

/** Gives the rig a bank on each clock, and waits until its fleet serves them. Gives their schemas. */
export async function openBanks(
  rig: Rig,
  book: Book,
  workloads: readonly Workload[],
): Promise<Map<string, string>> {
  const start = Date.parse(book.start);
  const schemas = await rig.replaceBanks(
    new Calendar(book.time_zone).instantOf(start),
    { ...book, approvals: { settings: true, payments_over: HELD_OVER } },
    dateOf(start + 30 * DAY_MS),
  );
  [rig.lines, rig.deaths, rig.receiver.calls] = [[], [], []];
  const isUp = async (): Promise<boolean> => {
    const statuses = workloads.map(({ journal }) => journal.read<Status>('/status'));
    return (await Promise.all(statuses)).every((status) => status?.at_rest);
  };
  if (!(await within(PATIENCE_MS, async () => rig.isWhole() && (await isUp()))))
    throw new Error('The fleet did not start');
  return schemas;
}

export class Workload {
  readonly clock: Clock;
  readonly journal: Journal;
  readonly postings: Follower<FedPosting>;
  readonly changes: Follower<FedChange>;
  verifications = 0;
  readonly #rig: Rig;
  readonly #seed: number;
  readonly #shared: Pick<Context, 'start' | 'calendar' | 'paid' | 'holds' | 'orders'>;
  /** The latest instant that the bank has shown. */
  #now: number;
  #exclusive: Promise<void> | undefined;

  constructor(rig: Rig, seed: number, clock: Clock, book: Book) {
    this.#rig = rig;
    this.#seed = seed;
    this.clock = clock;
    this.journal = new Journal(rig, clock);
    this.postings = new Follower(this.journal, '/feed');
    this.changes = new Follower(this.journal, '/changes');
    const [start, calendar] = [Date.parse(book.start), new Calendar(book.time_zone)];
    this.#shared = { start, calendar, paid: [], holds: [], orders: [] };
    this.#now = calendar.instantOf(start);
  }

  /** Everyone rests `slowness` times as long between turns. */
  async run(signal: AbortSignal, slowness = 1): Promise<void> {
    const repeat = async (
      name: string,
      gap: number,
      turn: (draw: Draw, key: string) => Promise<unknown>,
    ): Promise<void> => {
      const draw = new Draw(this.#seed, `${this.clock} ${name}`);
      for (let n = 0; !signal.aborted; n += 1) {
        await this.#exclusive;
        await turn(draw, `${name}-${n}`);
        await pause(draw.between(0, gap) * slowness, signal);
      }
    };
    await Promise.all([
      ...Array.from({ length: CLIENTS }, (_, n) => repeat(`client${n}`, 250, this.#client())),
      repeat('checker', 400, (draw, key) => this.#resolveGates(draw, key)),
      repeat('time', 400, (draw, key) => this.#passTime(draw, key)),
      repeat('feed', 1000, () => this.postings.follow(READ_MS)),
      repeat('changes', 1000, () => this.changes.follow(READ_MS)),
      repeat('auditor', 6000, () => this.#verify()),
    ]);
  }

  async #verify(): Promise<void> {
    if (await this.journal.verify()) this.verifications += 1;
  }

  /** No client, checker or clock takes another turn until the work is done. */
  alone(work: () => Promise<void>): Promise<void> {
    return (this.#exclusive = work());
  }

  /** Brings about one once call. A fault may get in the way. */
  async makeCall(key: string, draw: Draw, tries: number): Promise<void> {
    const { journal } = this;
    const cause = acknowledgementOf(await journal.send(key, COMMANDS.outreach({ key }), draw, tries))?.body
      .cause_id;
    if (cause === undefined) return;
    const gates = await journal.read<Gates>(`/gates?kind=action&cause_id=${cause}`);
    const id = gates?.data[0]?.id;
    if (id !== undefined)
      await journal.send(`approve-${key}`, resolution(id, 'approve', `approve-${key}`), draw, tries);
  }

  #client(): (draw: Draw, key: string) => Promise<void> {
    const known = { ...this.#shared, opened: [], lent: [] };
    const deck: (keyof typeof COMMANDS)[] = [];
    return async (draw, key) => {
      if (deck.length === 0) deck.push(...draw.deck(COMMAND_SHARES));
      const command = COMMANDS[deck.pop() ?? 'payment']({ ...known, draw, key, now: this.#now });
      if (!command) return;
      const answer = acknowledgementOf(await this.journal.send(key, command, draw));
      const [[act], id] = [command.acts ?? [], answer?.body.cause_id];
      if (answer?.status !== 201 || id === undefined) return;
      if (act?.kind === 'hold') known.holds.push({ id, key });
      if (act?.kind === 'order') known.orders.push({ id, key });
      if (act?.kind === 'capture') known.paid.push({ id, key, hasLegs: false });
      if (act?.kind !== 'pay') return;
      const sides = act.legs.flatMap(({ from, to }) => [from, to]);
      if (sides.every((side) => !side || LIQUID.includes(side)))
        known.paid.push({ id, key, hasLegs: act.legs.length > 1 });
    };
  }

  /** Now and then a rejection races the approval. */
  async #resolveGates(draw: Draw, turn: string): Promise<void> {
    const open = await this.journal.read<Gates>('/gates?status=open&limit=4', READ_MS);
    const decisions = (open?.data ?? []).flatMap(({ id }) => {
      const intents = draw.percent(80) ? ['approve'] : draw.oneOf([['reject'], ['approve', 'reject']]);
      return intents.map((intent) => ({ id, intent, key: `${turn}-${intent}-${id}` }));
    });
    await Promise.all(
      decisions.map(({ id, intent, key }) => this.journal.send(key, resolution(id, intent, key), draw)),
    );
  }

  /** Time never gets far ahead of the bank, so that what is owed when the faults stop is a few days at most. */
  async #passTime(draw: Draw, key: string): Promise<void> {
    const status = await this.journal.read<Status>('/status', READ_MS);
    if (!status) return;
    const now = Date.parse(status.now);
    if (now < this.#now) this.journal.problems.push(`clock: it went back to ${status.now}`);
    this.#now = now;
    const { wall } = this.#rig;
    if (this.clock === 'wall' && now > wall.now())
      this.journal.problems.push(`clock: it ran ahead to ${status.now}`);
    if (this.clock === 'simulated') {
      const until = new Date(now + draw.between(6, 72) * HOUR_MS).toISOString();
      await this.journal.send(key, { path: '/clock/advance', body: { until } }, draw);
    } else if (wall.now() - now < HOUR_MS && status.owed.days < 2) {
      const midnight = this.#shared.calendar.midnightAfter(wall.now());
      const ahead = draw.oneOf([-300, draw.between(0, 19) * HOUR_MS, DAY_MS + draw.between(0, 19) * HOUR_MS]);
      wall.set(Math.max(wall.now(), midnight + ahead));
      await sleep(400);
    }
  }
}
