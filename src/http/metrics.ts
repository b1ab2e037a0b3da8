/** Prometheus metrics: what this process has served, and what each bank's record says when it is asked. */

import { Counter, Histogram, Registry } from 'prom-client';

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
}
