import type { Command } from 'commander';
import type { Change } from '../../core/commands/command.js';
import { ADMIN } from '../../core/gates/terms.js';
import { acknowledgeGate, giveUpGate, resolveGate, retryGate, type Acting } from '../../gates/decisions.js';
import {
  listGates,
  readGate,
  standingOf,
  type GateDetail,
  type GateFilter,
} from '../../postgres/gates/views.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readValue } from '../../scenario/yaml.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import type { BankOptions, SendOptions } from '../declare/options.js';
import { pageLines, show, tabulate, worded } from '../output.js';
import { senderOf, showingRefusals } from '../send.js';
import { withBank } from '../with-bank.js';

type ResolveOptions = SendOptions & { readonly note?: string; readonly answer?: string };

export async function list(options: BankOptions & GateFilter): Promise<void> {
  const page = await withBank(options, (bank) => listGates(bank, options));
  show(options, page, () =>
    pageLines(
      page,
      ['Gate', 'Kind', 'Maker', 'Standing', 'Title'],
      (gate) => [gate.id, gate.kind, gate.maker, standingOf(gate), gate.title],
      'No gate matches.',
    ),
  );
}

export async function showOne(id: number, options: BankOptions): Promise<void> {
  const gate = await withBank(options, (bank) => readGate(bank, id));
  if (!gate) throw new Refusal('unknown_gate', `There is no gate ${id}`);
  show(options, gate, linesOf);
}

function linesOf(gate: GateDetail): string[] {
  const { changes = [], ...details } = gate.payload as { changes?: Change[] };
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

/** The subcommand's name is the intent. */
export function resolve(id: number, options: ResolveOptions, command: Command): Promise<void> {
  const given: Values = options.answer === undefined ? {} : { answer: readValue('--answer', options.answer) };
  return resolveWith(id, { intent: command.name(), ...given }, options);
}

export function answer(id: number, text: string, options: ResolveOptions): Promise<void> {
  return resolveWith(id, { intent: 'answer', answer: readValue('answer', text) }, options);
}

async function resolveWith(id: number, input: Values, options: ResolveOptions): Promise<void> {
  const { note } = options;
  const noted = note === undefined ? input : { ...input, note };
  failUnlessSound(await act(options, (bank, acting) => resolveGate(bank, id, noted, acting)));
}

export async function retry(id: number, options: SendOptions): Promise<void> {
  failUnlessSound(await act(options, (bank, acting) => retryGate(bank, id, acting)));
}

export async function giveUp(id: number, options: SendOptions): Promise<void> {
  await act(options, (bank, acting) => giveUpGate(bank, id, acting));
}

export async function acknowledge(id: number, options: SendOptions): Promise<void> {
  await act(options, (bank, acting) => acknowledgeGate(bank, id, acting));
}

/** Whoever can reach the database has every role, though still not that of checking their own request. */
async function act(
  options: SendOptions,
  decide: (bank: Bank, acting: Acting) => Promise<GateDetail>,
): Promise<GateDetail> {
  const acting = { ...senderOf(options), role: ADMIN };
  const gate = await withBank(options, (bank) => showingRefusals(options, decide(bank, acting)));
  show(options, gate, () => [
    `Gate ${gate.id}: ${standingOf(gate)}${gate.acknowledged_by === null ? '' : ', acknowledged'}.`,
    ...(gate.error === null ? [] : [gate.error]),
  ]);
  return gate;
}

function failUnlessSound({ outcome }: GateDetail): void {
  if (outcome === 'failed' || outcome === 'in_doubt') process.exitCode = 1;
}
