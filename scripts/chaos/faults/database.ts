/** Faults of Postgres, of connections to it, and of the jobs in it. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { JobOrder } from '../rig/job-traps.js';
import { ROLES } from '../rig/member.js';
import type { Ambush, Link } from '../rig/proxy.js';
import { Replica } from '../rig/replica.js';
import { PATIENCE_MS, within, type Rig } from '../rig/rig.js';
import { AIM_MS, COMMIT, isShardWrite, type Fault, type Stage } from './stage.js';

/** Longer than a coordinator waits before it replays. */
const LATE_WRITE_MS = 2500;

/** It should take about 4 seconds. */
const SILENCE_NOTICED_MS = 90_000;

async function readDays({ rig, schemas }: Stage): Promise<number[]> {
  const days = schemas.map((schema) => `(select today - date '1970-01-01' from ${schema}.clock)`);
  const [row] = await rig.query<{ days: number[] }>(`select array[${days.join()}] as days`);
  return row?.days ?? [];
}

async function crash(rig: Rig): Promise<void> {
  await rig.cluster.crash();
  await rig.cluster.start();
  await within(PATIENCE_MS, async () => (await rig.tryQuery('select')) !== undefined);
}

/**
 * Crashes Postgres as a tick starts a day, and requires that the day is still there afterwards. Other statements
 * are held back meanwhile, since any synchronous commit would save the tick's too.
 */
export const crashAfterTick: Fault = async (stage) => {
  const starting = new WeakSet<Link>();
  const isTickCommit: Ambush['awaits'] = (link, text) => {
    if (link.role !== 'web' && link.isWriting && text.includes('day:')) starting.add(link);
    return starting.has(link) && COMMIT.test(text);
  };
  if (!(await stage.ambush(isTickCommit, (link) => stage.rig.proxy.holdAllBut(link), 3 * AIM_MS)))
    return false;
  await sleep(50);
  const seen = await readDays(stage);
  await crash(stage.rig);
  const kept = await readDays(stage);
  if (kept.some((day, n) => day < (seen[n] ?? 0)))
    stage.problems.push('clock: a crash took back a day that had begun');
  return true;
};

/** One crash in a shard's write, and another in the first write after it. */
export const crashInReplay: Fault = async (stage) => {
  for (let crashes = 0; crashes < 2; crashes += 1) {
    if (!(await stage.ambush(isShardWrite, () => undefined, 3 * AIM_MS))) return false;
    await crash(stage.rig);
  }
  return true;
};

/** The primary goes on for a while out of its replica's reach, so that it has commits to lose. */
export const failOver: Fault = async (stage, draw) => {
  const replica = new Replica(stage.rig);
  await replica.follow();
  await stage.awaitCommands(draw.between(4, 16), 3 * AIM_MS);
  replica.cutOff();
  await sleep(draw.between(500, 2500));
  await replica.takeOver();
  return true;
};

/**
 * Ends a session of which one of the conditions holds. One that waits for the replica is spared: Postgres would show
 * readers its commit, which a failover may then take back.
 */
export function endSession(...conditions: string[]): Fault {
  return ({ rig }, draw) => {
    const which = draw.oneOf(conditions);
    return within(AIM_MS, async () => {
      const ended = await rig.tryQuery(`
        select pg_terminate_backend(pid) from (
          select pid from pg_stat_activity where application_name ~ '^daybook (${ROLES.join('|')})' and ${which}
            and wait_event is distinct from 'SyncRep'
          order by random() limit 1) victim`);
      return ended?.length === 1;
    });
  };
}

export const loseCommitReply: Fault = (stage, draw) => {
  const role = draw.oneOf([...ROLES, 'web']);
  return stage.ambush(
    (link, text) => link.role === role && link.isWriting && COMMIT.test(text),
    (link) => link.loseReply(),
  );
};

/** The process must give the connection up. Its twin would hide it from every other check if it did not. */
export const silence: Fault = (stage, draw) =>
  stage.strike(draw.oneOf(ROLES), draw, ({ role }, link) => {
    link.silence();
    const noticed = within(SILENCE_NOTICED_MS, () => link.isDropped).then((isDropped) => {
      if (!isDropped) stage.problems.push(`processes: a ${role} still waits on a silent connection`);
    });
    stage.lasting.push(noticed);
  });

export const lateWrite: Fault = (stage) =>
  stage.ambush(isShardWrite, (link) => stage.lasting.push(link.delay(LATE_WRITE_MS)));

/** Another deck may have crashed Postgres. */
export function tamper(order: JobOrder): Fault {
  return async ({ rig }) => {
    if (!(await rig.tryQuery(`insert into public.job_orders (what) values ('${order}')`))) return false;
    const isTaken = await within(
      AIM_MS,
      async () => (await rig.tryQuery('select from public.job_orders'))?.length === 0,
    );
    await within(
      PATIENCE_MS,
      async () => (await rig.tryQuery('delete from public.job_orders')) !== undefined,
    );
    return isTaken;
  };
}
