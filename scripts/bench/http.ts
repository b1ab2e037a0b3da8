/** Payments through a real web process. The load comes from this one, so it takes its share of the cores. */

import { randomUUID } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { listAccounts } from '../../src/postgres/accounts/views.js';
import { freePort } from '../../src/local/throwaway.js';
import { createToken } from '../../src/http/access/tokens.js';
import { savingsBook } from './books.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';

const SECONDS = 8;
const PAYERS = 10_000;
const STEADY_RATE = 500;
const CONNECTIONS = 64;
const WARM_UP_MS = 3000;

export async function http(rig: Rig): Promise<void> {
  heading('Payments over HTTP');
  const port = await freePort();
  const web = rig.spawn('web', { PORT: String(port) });
  const small = await App.for(await rig.load(savingsBook(PAYERS), '2022-01-02'), port);
  await rateOf(CONNECTIONS, () => small.pay());
  figure(
    `single, a second, on ${CONNECTIONS} connections`,
    whole(await rateOf(CONNECTIONS, () => small.pay())),
  );
  figure('in batches of 1,000, a second, on 2', whole(1000 * (await rateOf(2, () => small.payBatch(1000)))));

  figure(`holds, a second, on ${CONNECTIONS}`, whole(await rateOf(CONNECTIONS, () => small.hold())));
  figure(
    `holds that are then captured, a second, on ${CONNECTIONS}`,
    whole(await rateOf(CONNECTIONS, () => small.holdAndCapture())),
  );
  small.close();

  const bank = await rig.load(savingsBook(1_000_000), '2022-01-01');
  const large = await App.for(bank, port);
  const pool = pLimit(CONNECTIONS);
  const pay = (): Promise<void> => pool(() => large.pay());
  // A live bank is already taking payments when its day starts.
  await latenciesDuring(sleep(WARM_UP_MS), pay);
  const passing = rig.advance(bank, '2022-01-02');
  const latencies = await latenciesDuring(passing, pay);
  const at = (share: number): string => duration(latencies[Math.floor(share * latencies.length)] ?? NaN);
  const beside = [`median ${at(0.5)}`, `the pass took ${duration(await passing)}`];
  figure(`p99 at ${STEADY_RATE} a second, in a pass of 1,000,000`, at(0.99), ...beside);
  large.close();
  await rig.end(web);
}

async function rateOf(connections: number, send: () => Promise<unknown>): Promise<number> {
  const end = performance.now() + SECONDS * 1000;
  let sent = 0;
  const loop = async (): Promise<void> => {
    for (; performance.now() < end; sent += 1) await send();
  };
  const seconds = await secondsOf(() => Promise.all(Array.from({ length: connections }, loop)));
  return sent / seconds;
}

/** In seconds, sorted. Each counts from when it was due, so a slow reply cannot hide those behind it. */
async function latenciesDuring(work: Promise<unknown>, send: () => Promise<void>): Promise<number[]> {
  const ended = new AbortController();
  void work.finally(() => ended.abort());
  const latencies: Promise<number>[] = [];
  for (let next = performance.now(); !ended.signal.aborted; next += 1000 / STEADY_RATE) {
    const due = next;
    if (due > performance.now()) await sleep(due - performance.now());
    latencies.push(send().then(() => (performance.now() - due) / 1000));
  }
  return (await Promise.all(latencies)).sort((a, b) => a - b);
}

/** A client on bare sockets, since Node's own would cost as much as the server that it measures. */
export class App {
  readonly #port: number;
  readonly #head: (path: string) => string;
  readonly #accounts: readonly string[];
  readonly #idle: Socket[] = [];

  private constructor(port: number, head: (path: string) => string, accounts: readonly string[]) {
    this.#port = port;
    this.#head = head;
    this.#accounts = accounts;
  }

  static async for(bank: Bank, port: number): Promise<App> {
    const { token } = await createToken(bank.database.pool, { person: 'bench', role: 'service' });
    const { data } = await listAccounts(bank, { limit: PAYERS });
    const head = (path: string): string =>
      `POST /v1/banks/${bank.name}${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\n`;
    const funded = data.filter(({ balance }) => Number(balance) >= 10).map(({ account }) => account);
    while (!(await fetch(`http://127.0.0.1:${port}/healthz`).catch(() => undefined))) await sleep(100);
    return new App(port, head, funded);
  }

  async pay(): Promise<void> {
    await this.#post('/payments', this.#payment());
  }

  async payBatch(size: number): Promise<void> {
    await this.#post('/payments/batch', { payments: Array.from({ length: size }, () => this.#payment()) });
  }

  hold(): Promise<string> {
    const { from: account, ...rest } = this.#payment();
    return this.#post('/holds', { account, ...rest });
  }

  async holdAndCapture(): Promise<void> {
    await this.#post(`/holds/${/"id":(\d+)/.exec(await this.hold())?.[1]}/capture`, {});
  }

  close(): void {
    for (const socket of this.#idle) socket.destroy();
  }

  #payment(): Record<'from' | 'to' | 'amount', string | undefined> {
    const { length } = this.#accounts;
    const from = Math.floor(Math.random() * length);
    const to = (from + 1 + Math.floor(Math.random() * (length - 1))) % length;
    return { from: this.#accounts[from], to: this.#accounts[to], amount: '0.01' };
  }

  /** Gives the reply. Throws unless every payment was made. */
  async #post(path: string, json: object): Promise<string> {
    const socket = this.#idle.pop() ?? connect(this.#port, '127.0.0.1').setEncoding('latin1');
    const body = JSON.stringify(json);
    const headers = `Idempotency-Key: ${randomUUID()}\r\nContent-Length: ${body.length}\r\n\r\n`;
    socket.write(this.#head(path) + headers + body);
    let reply = '';
    await new Promise<void>((resolve) =>
      socket.on('data', (chunk: string) => {
        reply += chunk;
        const length = Number(/content-length: (\d+)/i.exec(reply)?.[1]);
        if (reply.length === reply.indexOf('\r\n\r\n') + 4 + length) resolve();
      }),
    );
    this.#idle.push(socket.removeAllListeners('data'));
    if (reply.includes('"code":')) throw new Error(`A payment failed: ${reply.slice(-300)}`);
    return reply;
  }
}
