/** 64 clients on two web processes, so that one decides a batch ahead and the other's gets in first. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../../src/postgres/status/status.js';
import { contendedPayment } from '../commands/payments.js';
import { Draw } from '../draw.js';
import { within } from '../rig/rig.js';
import { AIM_MS, COMMIT, type Fault } from './stage.js';

/** A web process decides ahead once 16 batches in a row were its own, and 32 commands are in hand. */
const LEAD_IN = 20;
const CLIENTS = 64;
const ON_FIRST_WEB = 52;

/** One commit is held back for this long, so that the commands pile up on a slow machine too. */
const PILE_UP_MS = 500;

/** It lands if the bank's version refuses a batch. */
export const rush: Fault = async (stage, draw) => {
  const { proxy, members } = stage.rig;
  const [workload, name, before] = [
    draw.oneOf(stage.workloads),
    draw.between(0, 2 ** 30),
    proxy.staleBatches,
  ];
  const { journal } = workload;
  const pay = async (client: number, times: number, web: number): Promise<void> => {
    const own = new Draw(name, `rush ${client}`);
    for (let n = 0; n < times; n += 1) {
      const key = `rush${name}-${client}-${n}`;
      await journal.send(key, { ...contendedPayment(own, key), web }, own);
    }
  };
  await workload.alone(async () => {
    await within(8 * AIM_MS, async () => {
      const status = await journal.read<Status>('/status');
      return status?.at_rest === true && (status.target ?? status.now) <= status.now;
    });
    await pay(CLIENTS, LEAD_IN, 0);
    const first = members.find(({ url }) => url)?.pid;
    const holding = stage.ambush(
      (link, text) => link.pid === first && link.isWriting && COMMIT.test(text) && !text.includes('advisory'),
      (link) => stage.lasting.push(link.delay(PILE_UP_MS)),
    );
    const clients = Array.from({ length: CLIENTS }, async (_, client) => {
      if (client > 0) await holding;
      if (client < ON_FIRST_WEB) return pay(client, 2, 0);
      await sleep((client - ON_FIRST_WEB) * 20);
      return pay(client, 3, 1);
    });
    await Promise.all(clients);
  });
  return proxy.staleBatches > before;
};
