/** Faults of the fleet's processes and their hosts. */

import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS } from '../model/calendar.js';
import { ROLES, type Role } from '../rig/member.js';
import { within } from '../rig/rig.js';
import { AIM_MS, type Fault } from './stage.js';

/** A process that is not heard from loses its locks after 10 seconds. */
const LONG_ABSENCE_MS = 12_000;

export function kill(role: Role): Fault {
  return (stage, draw) => stage.strike(role, draw, (member) => member.end('SIGKILL'));
}

export const terminate: Fault = (stage, draw) =>
  stage.strike(draw.oneOf(ROLES), draw, (member) => member.end('SIGTERM'));

export const freeze: Fault = (stage, draw) => {
  const length = stage.isLong && draw.percent(15) ? LONG_ABSENCE_MS : draw.between(100, 1800);
  return stage.strike(draw.oneOf(ROLES), draw, (member) => stage.lasting.push(member.freeze(length)));
};

/** Kills the process whose once call has arrived and has not been answered. */
export const killCaller: Fault = async (stage, draw) => {
  const { rig, lasting, workloads } = stage;
  let hasLanded = false;
  rig.receiver.onOnce = async () => {
    const [caller] = await rig.query<{ pid: number }>(`
      select split_part(application_name, ' ', 3)::int as pid from pg_stat_activity join pg_locks using (pid)
      where locktype = 'advisory' and state = 'idle'`);
    const member = hasLanded ? undefined : stage.ready(caller?.pid ?? 0);
    member?.end('SIGKILL');
    hasLanded ||= member !== undefined;
  };
  lasting.push(draw.oneOf(workloads).makeCall(`doomed-${lasting.length}`, draw, 3));
  await within(2 * AIM_MS, () => hasLanded);
  rig.receiver.onOnce = undefined;
  return hasLanded;
};

/** Kills a worker as it reads its part of a projection, or as it stores the totals. */
export const killProjector: Fault = (stage, draw) => {
  const aim = draw.oneOf([/what_if_pieces/, /what_if_runs"? set totals/]);
  return stage.ambush(
    ({ role, pid }, text) => role === 'worker' && aim.test(text) && !!stage.ready(pid),
    ({ pid }) => stage.ready(pid)?.end('SIGKILL'),
    8 * AIM_MS,
  );
};

/** One process's clock is out by up to three days, either way. */
export const wrongClock: Fault = async (stage, draw) => {
  const { wall, members } = stage.rig;
  const { pid = 0 } = draw.oneOf(members);
  wall.skew(pid, draw.oneOf([1, 1, -1]) * draw.between(6000, 3 * DAY_MS));
  await stage.awaitCommands(10, 3 * AIM_MS);
  wall.skew(0, 0);
  return stage.ready(pid) !== undefined;
};

/** Cuts the second host off from Postgres while one of its processes is writing, and sometimes from clients too. */
export function partition(isLong: boolean): Fault {
  return async (stage, draw) => {
    const { secondHost, members } = stage.rig;
    if (!secondHost) return false;
    const wires = draw.oneOf([['back'], ['back', 'front']] as const);
    const mends: (() => void)[] = [];
    const hasLanded = await stage.ambush(
      ({ pid, isWriting }) => isWriting && members.slice(ROLES.length).some((member) => member.pid === pid),
      () => mends.push(...wires.map((wire) => secondHost.cut(wire))),
      3 * AIM_MS,
    );
    if (hasLanded) await sleep(isLong ? 1.5 * LONG_ABSENCE_MS : draw.between(500, 5000));
    for (const mend of mends) mend();
    return hasLanded;
  };
}
