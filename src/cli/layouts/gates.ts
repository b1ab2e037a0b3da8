import type { Change } from '../../core/commands/command.js';
import type { Schedule } from '../../memory/quotes/schedule.js';
import { standingOf, type GateDetail } from '../../postgres/gates/views.js';
import { tabulate, worded } from '../output.js';

export function resolutionLines(gate: GateDetail): string[] {
  return [
    `Gate ${gate.id}: ${standingOf(gate)}${gate.acknowledged_by === null ? '' : ', acknowledged'}.`,
    ...(gate.error === null ? [] : [gate.error]),
  ];
}

export function isUnsound({ outcome }: GateDetail): boolean {
  return outcome === 'failed' || outcome === 'in_doubt';
}

export function gateLines(gate: GateDetail): string[] {
  const {
    changes = [],
    schedule = {},
    ...details
  } = gate.payload as { changes?: Change[]; schedule?: Record<string, Schedule['schedule']> };
  const { deadline } = gate;
  const facts = {
    Standing: standingOf(gate),
    Account: gate.account,
    Opened: gate.opened_at + (gate.maker === null ? '' : ` by ${gate.maker}`),
    Deadline:
      deadline && `${deadline.at}, then ${deadline.escalate_to ? `to ${deadline.escalate_to}` : 'rejected'}`,
    Details: details,
    Answer: gate.answer,
    Note: gate.note,
    Messages: Object.entries(gate.messages)
      .map(([state, count]) => `${count} ${state}`)
      .join(', '),
    Acknowledged: gate.acknowledged_by && `by ${gate.acknowledged_by}`,
  };
  const section = (head: string[], rows: unknown[][]): string[] =>
    rows.length === 0 ? [] : ['', ...tabulate(head, rows)];
  return [
    `Gate ${gate.id}, ${gate.kind}: ${gate.title}`,
    ...Object.entries(facts).flatMap(([name, value]) => (worded(value) ? [`${name}: ${worded(value)}`] : [])),
    ...section(
      ['Effective', 'Of', 'Key', 'Before', 'After'],
      changes.map(({ at = 'on approval', scope, subject, key, before, after }) => [
        at,
        `${scope} ${subject}`,
        key,
        before,
        after,
      ]),
    ),
    ...Object.entries(schedule).flatMap(([side, rows]) =>
      section(
        [`Schedule ${side}`, 'Amount', 'Balance'],
        rows.map(({ date, amount, balance }) => [date, amount, balance]),
      ),
    ),
    ...section(
      ['Attempt', 'Ended', 'Retried by', 'Outcome', 'Error'],
      gate.attempts.map(({ attempt, ended_at, retried_by, outcome, error }) => [
        attempt,
        ended_at,
        retried_by,
        outcome,
        error,
      ]),
    ),
  ];
}
