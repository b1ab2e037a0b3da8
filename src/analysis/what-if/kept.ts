/** A what-if that is kept. Its banks are all the record that it has. */

import { readHalt } from '../../fleet/rest.js';
import { readBlocks } from '../../postgres/accounts/blocks.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { controlClock } from '../../postgres/timeline/control.js';
import { readTimeline } from '../../postgres/timeline/timeline.js';
import { explainAccount } from '../../postgres/why/explanation.js';
import { formatInstant } from '../../values/calendar/day.js';
import { sideOf, type Side } from '../compare/side.js';
import { originOf, type Origin } from '../fork/origin.js';
import { dropSet } from '../fork/variants.js';
import { percentDone, type WhatIfView } from './view.js';
import type { WhatIf } from './what-if.js';

/** `made` is in order, and has the set's snapshot if that is still there. */
export async function keptWhatIf(banks: Banks, name: string, made: readonly Bank[]): Promise<WhatIf> {
  const forks = made.filter((bank) => bank.name !== `${name}.`);
  const { source, at, title = null, setSize = 0 } = originOf(made[0] as Bank) as Origin;
  const states: State[] = [];
  for (const fork of forks) {
    const state = await stateOf(fork);
    states.push(state.target === at && !state.error ? { ...state, status: 'incomplete' } : state);
  }
  const statuses = [
    ...states.map(({ status }) => status),
    ...(forks.length < Math.max(made.length, setSize) ? ['incomplete'] : []),
  ];
  const sum = (of: (state: State) => number): number =>
    states.reduce((total, each) => total + of(each) - at, 0);
  const variants = forks.map((fork) => fork.name.slice(name.length + 1));
  const view: WhatIfView = {
    name,
    title,
    source,
    keep: true,
    status: WORST_FIRST.find((each) => statuses.includes(each)) ?? 'done',
    error: states.find(({ error }) => error)?.error ?? null,
    percent: percentDone(
      sum(({ now }) => now),
      sum(({ target }) => target),
    ),
    at: formatInstant(at),
    until: formatInstant(states.length > 0 ? Math.min(...states.map(({ target }) => target)) : at),
    variants,
    banks: forks.map((fork) => fork.name),
  };
  return {
    view,
    forks,
    async sides() {
      const sides: Side[] = [];
      for (const fork of forks) sides.push(await sideOf(fork));
      return sides;
    },
    explain: (variant, account, narrowing) =>
      explainAccount(forks[variants.indexOf(variant)] as Bank, account, narrowing),
    async cancel() {
      for (const [index, fork] of forks.entries())
        if (states[index]?.status === 'running') await controlClock(fork, { kind: 'pause' });
    },
    delete: () => dropSet(banks, name),
  };
}

const WORST_FIRST = ['incomplete', 'failed', 'cancelled', 'running'] as const;

interface State extends Pick<WhatIfView, 'status' | 'error'> {
  readonly now: number;
  readonly target: number;
}

/** How far a bank has got towards its target. One whose clock is paused on the way counts as cancelled. */
export async function stateOf(bank: Bank): Promise<State> {
  const { pool } = bank.database;
  const halt = await readHalt(bank);
  const { now, target, pause } = await readTimeline(pool, bank);
  const [block] = halt === 'blocked' ? await readBlocks(pool, bank, 1) : [];
  const error = block ? `Account ${block.account} of ${bank.name} is blocked: ${block.reason}` : null;
  const status = block ? 'failed' : halt === 'at_rest' ? 'done' : pause ? 'cancelled' : 'running';
  return { now, target, status, error };
}
