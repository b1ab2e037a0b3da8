import type { WaitingOn } from '../../postgres/status/diagnosis.js';
import { readStatus, type Status } from '../../postgres/status/status.js';
import type { BankOptions } from '../declare/options.js';
import { counted, grouped, show } from '../output.js';
import { withBank } from '../with-bank.js';

const WAITS: Record<WaitingOn, string> = {
  lock: 'a lock that another session holds',
  blocked_accounts: 'blocked accounts',
  workers: 'a worker',
  coordinator: 'a coordinator to move it',
  pass: 'the daily pass',
  cascade: 'a change of terms to reach its accounts',
  sequence: 'payments, openings and continuations that are due',
  gates: 'the consequences of resolved gates',
  resume: 'daybook clock resume, or daybook clock step',
};

export async function status(options: BankOptions & { check?: boolean }): Promise<void> {
  const result = await withBank(options, (bank) => readStatus(bank));
  show(options, result, linesOf);
  if (options.check && !result.healthy) process.exitCode = 1;
}

function linesOf(result: Status): string[] {
  const { bank, now, target, at_rest, pass, waiting_on, workers, coordinators, warnings } = result;
  const facts = {
    Clock: target === null ? 'wall' : simulatedLine(result, target),
    Waiting: waiting_on && `for ${WAITS[waiting_on]}`,
    Owed: at_rest ? null : owedLine(result),
    Pass:
      pass &&
      `${pass.day}: ${grouped(pass.done)} of ${counted(pass.accounts, 'account')} in ${pass.seconds} s, ` +
        `${grouped(pass.per_second)} a second`,
    Closed: result.closed_through && `through ${result.closed_through}`,
    Fleet: `${counted(workers, 'worker')}, ${counted(coordinators, 'coordinator')}`,
    Webhooks: result.endpoints.map(backlogOf).join('; '),
  };
  return [
    `${bank} ${at_rest ? 'is at rest' : 'has work owed'} at ${now}.`,
    ...Object.entries(facts).flatMap(([label, fact]) => (fact ? `  ${label.padEnd(9)}${fact}` : [])),
    ...warnings.flatMap(({ message, next }) => ['', `Warning: ${message}`, `  ${next}`]),
  ];
}

function backlogOf({ endpoint, backlog, backlog_is_partial }: Status['endpoints'][number]): string {
  if (backlog === 0 && !backlog_is_partial) return `${endpoint} is up to date`;
  return `${endpoint} has a backlog of ${backlog_is_partial ? 'at least ' : ''}${counted(backlog, 'change')}`;
}

function simulatedLine({ now, paused, seconds_per_day }: Status, target: string): string {
  const heading = target > now && `heading for ${target}`;
  const paced = seconds_per_day !== null && `at ${seconds_per_day} s a day`;
  return ['simulated', paused && 'paused', heading, paced].filter(Boolean).join(', ');
}

function owedLine({ owed, oldest_owed_seconds }: Status): string {
  const counts = {
    day: owed.days,
    'unprojected account': owed.unprojected,
    event: owed.events,
    gate: owed.gates,
  };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return `${parts.join(', ')}; the oldest for ${oldest_owed_seconds} s`;
}
