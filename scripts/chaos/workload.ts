/** What goes on at one bank while the faults run: clients, a checker, the passing of time, and an auditor. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/postgres/status/status.js';
import { pause } from '../../src/postgres/driver/listener.js';
import { LIQUID } from './book.js';
import { COMMAND_SHARES, COMMANDS, resolution, type Context } from './commands.js';
import { Draw } from './draw.js';
import { acknowledgementOf, Journal } from './journal.js';
import { DAY_MS } from './model/terms.js';
import type { Clock, Rig } from './rig/rig.js';

const CLIENTS = 4;
const HOUR_MS = 3_600_000;

/** A read that a frozen process holds up is given up, so that its loop goes on. */
const READ_MS = 3000;

interface Gates {
  readonly data: readonly { readonly id: number }[];
}

export interface FedPosting {
  readonly id: number;
  readonly account: string;
  readonly amount: string;
}

export class Workload {
  readonly clock: Clock;
  readonly journal: Journal;
  /** All that the posting feed has given. */
  readonly fed: FedPosting[] = [];
  verifications = 0;
  readonly #rig: Rig;
  readonly #seed: number;
  /** The latest instant that the bank has shown. */
  #now = 0;

  constructor(rig: Rig, seed: number, clock: Clock) {
    this.#rig = rig;
    this.#seed = seed;
    this.clock = clock;
    this.journal = new Journal(rig, clock);
  }

  async run(signal: AbortSignal): Promise<void> {
    const repeat = async (
      name: string,
      gap: number,
      turn: (draw: Draw, key: string) => Promise<unknown>,
    ): Promise<void> => {
      const draw = new Draw(this.#seed, `${this.clock} ${name}`);
      for (let n = 0; !signal.aborted; n += 1) {
        await turn(draw, `${name}-${n}`);
        await pause(draw.between(0, gap), signal);
      }
    };
    await Promise.all([
      ...Array.from({ length: CLIENTS }, (_, n) => repeat(`client${n}`, 250, this.#client())),
      repeat('checker', 400, (draw, key) => this.#resolveGates(draw, key)),
      repeat('time', 400, (draw, key) => this.#passTime(draw, key)),
      repeat('feed', 1000, () => this.followFeed(READ_MS)),
      repeat('auditor', 6000, () => this.#verify()),
    ]);
  }

  async #verify(): Promise<void> {
    if (await this.journal.verify()) this.verifications += 1;
  }

  /** Says whether it has reached the end. */
  async followFeed(patience?: number): Promise<boolean> {
    const path = `/feed?limit=1000&after=${this.fed.at(-1)?.id ?? 0}`;
    const page = await this.journal.read<{ data: FedPosting[] }>(path, patience);
    this.fed.push(...(page?.data ?? []));
    return page?.data.length === 0;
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
    const known: Pick<Context, 'opened' | 'paid'> = { opened: [], paid: [] };
    const deck: (keyof typeof COMMANDS)[] = [];
    return async (draw, key) => {
      if (deck.length === 0) deck.push(...draw.deck(COMMAND_SHARES));
      const command = COMMANDS[deck.pop() ?? 'payment']({ ...known, draw, key, now: this.#now });
      if (!command) return;
      const id = acknowledgementOf(await this.journal.send(key, command, draw))?.body.cause_id;
      const [act] = command.acts ?? [];
      if (command.path !== '/payments' || id === undefined || act?.kind !== 'pay') return;
      if ([act.from, act.to].every((side) => !side || LIQUID.includes(side))) known.paid.push({ ...act, id });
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
    if (this.clock === 'simulated') {
      const until = new Date(now + draw.between(6, 72) * HOUR_MS).toISOString();
      await this.journal.send(key, { path: '/clock/advance', body: { until } }, draw);
    } else if (wall.now() - now < HOUR_MS && status.owed.days < 2) {
      const midnight = (Math.floor(wall.now() / DAY_MS) + 1) * DAY_MS;
      const ahead = draw.oneOf([-300, draw.between(0, 19) * HOUR_MS, DAY_MS + draw.between(0, 19) * HOUR_MS]);
      wall.set(Math.max(wall.now(), midnight + ahead));
      await sleep(400);
    }
  }
}
