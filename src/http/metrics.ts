/** Prometheus metrics: what this process has served, and what each bank's record says when it is asked. */

import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { GateCounts } from '../postgres/gates/counts.js';
import type { Status } from '../postgres/status/status.js';

const GAUGES: Record<string, [help: string, value: (status: Status) => number | boolean]> = {
  at_rest: ['1 if nothing is owed', (status) => status.at_rest],
  healthy: ['1 if there are no warnings', (status) => status.healthy],
  clock_seconds: ["The bank's clock, as Unix time", (status) => Date.parse(status.now) / 1000],
  oldest_owed_seconds: [
    'How long the oldest owed event has waited',
    (status) => status.oldest_owed_seconds ?? 0,
  ],
  pass_accounts_per_second: ['Of the pass in progress', (status) => status.pass?.per_second ?? 0],
  blocked_accounts: ['Accounts whose rules cannot run', (status) => status.blocked_count],
  webhook_backlog: [
    'Changes that endpoints have yet to be given',
    (status) => status.endpoints.reduce((sum, { backlog }) => sum + backlog, 0),
  ],
  workers: ['Workers connected to the database', (status) => status.workers],
  coordinators: ['Coordinators connected to the database', (status) => status.coordinators],
};

export class Metrics {
  readonly #served = new Registry();

  readonly replies = new Counter({
    name: 'daybook_http_replies_total',
    help: 'Replies sent by this process',
    labelNames: ['route', 'status'],
    registers: [this.#served],
  });

  readonly paymentSeconds = new Histogram({
    name: 'daybook_payment_seconds',
    help: 'From a single payment being read to its being on disk, held or refused',
    labelNames: ['bank'],
    buckets: [0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registers: [this.#served],
  });

  /** The gauges are made anew each time, so that a bank that has gone leaves none behind. */
  text(
    statuses: readonly (Status & { gates: GateCounts })[],
    unreadable: readonly { bank: string }[],
  ): Promise<string> {
    const registry = Registry.merge([this.#served]);
    const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
      new Gauge({ name: `daybook_${name}`, help, labelNames: ['bank', ...labels], registers: [registry] });
    for (const [name, [help, value]] of Object.entries(GAUGES)) {
      const each = gauge(name, help);
      for (const status of statuses) each.set({ bank: status.bank }, Number(value(status)));
      if (name === 'healthy') for (const { bank } of unreadable) each.set({ bank }, 0);
    }
    const owed = gauge('owed', 'What keeps the bank from rest', 'what');
    const gates = gauge('gates', 'Gates that wait for a person', 'state');
    for (const { bank, ...status } of statuses) {
      for (const [what, count] of Object.entries(status.owed)) owed.set({ bank, what }, count);
      for (const [state, count] of Object.entries(status.gates)) gates.set({ bank, state }, count);
    }
    return registry.metrics();
  }
}
