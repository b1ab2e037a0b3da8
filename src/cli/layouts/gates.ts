import type { Difference } from '../../core/commands/command.js';
import type { Schedule } from '../../memory/quotes/schedule.js';
import { wordsIn } from '../../operations/wording/figures.js';
import { reasonIn, standingOf, titleOf } from '../../operations/wording/gates.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { GateDetail } from '../../postgres/gates/views.js';
import { tableIfAny, worded } from '../output.js';

export function resolutionLines(gate: GateDetail): string[] {
  return [
    `Gate ${gate.id}: ${standingOf(gate)}${gate.acknowledged_by === null ? '' : ', acknowledged'}.`,
    ...(gate.error === null ? [] : [gate.error]),
  ];
}

export function isUnsound({ outcome }: GateDetail): boolean {
  return outcome === 'failed' || outcome === 'in_doubt';
}

export function gateLines(gate: GateDetail, bank: Bank): string[] {
  const said = wordsIn(bank);
  const {
    changes = [],
    schedule = {},
    postings: _postings,
    effective_at,
    refusal,
    stale,
    ...details
  } = gate.payload as {
    changes?: Difference[];
    schedule?: Record<string, Schedule['schedule']>;
    postings?: unknown;
    effective_at?: string;
    refusal?: string;
    stale?: true;
  };
  const { deadline } = gate;
  const facts = {
    Standing: standingOf(gate),
    Account: gate.account,
    Opened: said.when(gate.opened_at) + (gate.maker === null ? '' : ` by ${gate.maker}`),
    Deadline:
      deadline &&
      `${said.when(deadline.at)}, then ${deadline.escalate_to ? `to ${deadline.escalate_to}` : 'rejected'}`,
    Details: details,
    'If approved now': stale
      ? 'it is superseded, since what it would replace has changed'
      : refusal && `it fails: ${said.plainly(refusal)}`,
    'Earlier answers': gate.earlier
      .map((each) => `${each.resolved_by}: ${said.valued('', each.answer)}`)
      .join('; '),
    Error: gate.error && reasonIn(gate.error, said),
    Answer: gate.answer,
    Note: gate.note,
    Messages: Object.entries(gate.messages)
      .map(([state, count]) => `${count} ${state}`)
      .join(', '),
    Acknowledged: gate.acknowledged_by && `by ${gate.acknowledged_by}`,
  };
  return [
    `Gate ${gate.id}, ${gate.kind}: ${titleOf(gate, said)}`,
    ...Object.entries(facts).flatMap(([name, value]) => (worded(value) ? [`${name}: ${worded(value)}`] : [])),
    ...tableIfAny(
      ['Effective', 'Of', 'Key', 'Before', 'After'],
      changes.map(({ at = effective_at, scope, subject, key, before, after }) => [
        at === undefined ? 'on approval' : said.when(at),
        `${scope} ${subject}`,
        key,
        said.valued(key, before),
        said.valued(key, after),
      ]),
    ),
    ...Object.entries(schedule).flatMap(([side, rows]) =>
      tableIfAny(
        [`Schedule ${side}`, 'Amount', 'Balance'],
        rows.map(({ date, amount, balance }) => [date, amount, balance]),
      ),
    ),
    ...tableIfAny(
      ['Attempt', 'Ended', 'Retried by', 'Outcome', 'Error'],
      (gate.attempts.some(({ error }) => error !== null) ? gate.attempts : []).map(
        ({ attempt, ended_at, retried_by, outcome, error }) => [
          attempt,
          said.when(ended_at),
          retried_by,
          outcome,
          error,
        ],
      ),
    ),
  ];
}
