/** Each payment as a webhook. The payments and the receiver are in this process, so they take their share of the cores. */

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../src/local/throwaway.js';
import { savingsBook } from './books.js';
import { App } from './http.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, WORKERS, type Rig } from './rig.js';

const RATE = 2000;
const SECONDS = 15;
const BATCH = 100;
const BACKLOG = 30_000;

export async function webhooks(rig: Rig): Promise<void> {
  heading('Webhooks, to a receiver on the loopback');
  const received = new Set<unknown>();
  const receiver = createServer((request, response) => {
    received.add(request.headers['webhook-id']);
    request.resume().on('end', () => response.end());
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const bank = await rig.load(savingsBook(10_000), '2022-01-02');
  const endpoint = { url, secret: randomBytes(32).toString('base64'), types: ['payment.*'] };
  const env = { DAYBOOK_ENDPOINTS: JSON.stringify({ [bank.name]: endpoint }) };
  const port = await freePort();
  const web = rig.spawn('web', { PORT: String(port) });
  const app = await App.for(bank, port);
  await rig.setWorkers(0);
  await rig.setWorkers(WORKERS, env);

  let paid = 0;
  const pay = async (count: number): Promise<void> => {
    await app.payBatch(count);
    paid += count;
  };
  const caughtUp = async (): Promise<void> => {
    while (received.size < paid) await sleep(10);
  };

  let most = 0;
  const seconds = await secondsOf(async () => {
    const began = performance.now();
    while (paid < RATE * SECONDS) {
      await sleep(Math.max(began + (1000 * paid) / RATE - performance.now(), 0));
      await pay(BATCH);
      most = Math.max(most, paid - received.size);
    }
  });
  figure(
    `lag after ${SECONDS} s of ${whole(RATE)} payments a second`,
    duration(await secondsOf(caughtUp)),
    `${whole(paid / seconds)} were paid a second`,
    `the backlog was at most ${whole(most)}`,
  );

  await rig.setWorkers(0);
  for (let made = 0; made < BACKLOG; made += 1000) await pay(1000);
  await rig.setWorkers(1, env);
  const left = paid - received.size;
  figure(`a second, from a backlog of ${whole(BACKLOG)}`, whole(left / (await secondsOf(caughtUp))));

  app.close();
  await rig.end(web);
  await rig.setWorkers(0);
  await rig.setWorkers(WORKERS);
  receiver.close();
}
