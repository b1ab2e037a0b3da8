/** What faults are inflicted on, and how they wait for a statement at which they will hurt. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Draw } from '../draw.js';
import type { Member } from '../rig/member.js';
import type { Ambush, Link } from '../rig/proxy.js';
import { within, type Rig } from '../rig/rig.js';
import type { Workload } from '../workload.js';

export const AIM_MS = 1200;

export const COMMIT = /\bcommit\0/i;

export const isShardWrite: Ambush['awaits'] = ({ role, isWriting }, text) =>
  role === 'worker' && !isWriting && text.includes('commit_accounts');

/** Says whether it landed. */
export type Fault = (stage: Stage, draw: Draw) => Promise<boolean>;

export class Stage {
  readonly problems: string[] = [];
  /** Faults that have landed and have yet to end. */
  readonly lasting: Promise<unknown>[] = [];

  constructor(
    readonly rig: Rig,
    readonly schemas: readonly string[],
    readonly workloads: readonly Workload[],
    /** Only a long run has time for a process to lose its locks. */
    readonly isLong: boolean,
  ) {}

  /** A gap is counted in commands, so that a slow machine gets as much done in it as a fast one. */
  async awaitCommands(count: number, patience: number): Promise<void> {
    const answered = (): number => this.workloads.reduce((sum, { journal }) => sum + journal.answered, 0);
    const due = answered() + count;
    await within(patience, () => answered() >= due);
  }

  async ambush(awaits: Ambush['awaits'], spring: Ambush['spring'], patience = AIM_MS): Promise<boolean> {
    const sprung = Promise.withResolvers<void>();
    const ambush = {
      awaits,
      spring(link: Link): void {
        spring(link);
        sprung.resolve();
      },
    };
    const { ambushes } = this.rig.proxy;
    ambushes.add(ambush);
    await Promise.race([sprung.promise, sleep(patience)]);
    return !ambushes.delete(ambush);
  }

  ready(pid: number): Member | undefined {
    return this.rig.members.find((member) => member.pid === pid && member.state === 'ready');
  }

  /** Hits a process a few statements into its writing. */
  strike(role: string, draw: Draw, hit: (member: Member, link: Link) => void): Promise<boolean> {
    let spared = draw.between(0, 8);
    return this.ambush(
      (link, text) =>
        link.role === role &&
        (link.isWriting || isShardWrite(link, text)) &&
        !!this.ready(link.pid) &&
        spared-- <= 0,
      (link) => {
        const member = this.ready(link.pid);
        if (member) hit(member, link);
      },
    );
  }
}
