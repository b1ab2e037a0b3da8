/**
 * How a terminal shows each reply. An operation that is not here is shown by its own sentence, or else field by
 * field, so none needs a layout in order to work.
 */

import type { Operation, ReplyOf, Waiting } from '../../operations/operation.js';
import { OPERATIONS, type Operations } from '../../operations/table.js';
import { standingOf } from '../../operations/wording/gates.js';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Page } from '../../postgres/bank/page.js';
import type { ClockView } from '../../postgres/timeline/control.js';
import type { Values } from '../../values/json.js';
import { factLines, grouped, pageLines, tabulate } from '../output.js';
import { gateLines, isUnsound, resolutionLines } from './gates.js';
import { instanceLines, nextOf } from './instances.js';
import { actionLines, productLines } from './products.js';
import { arrearsLines, quoteLines, scheduleLines } from './quotes.js';
import { cashFlowLines, riskAccountLines } from './risk.js';

interface Layout<Reply> {
  readonly lines: (reply: Reply, bank: Bank) => string[];
  /** What `--json` prints, where that is not the reply itself. */
  readonly json?: (reply: Reply) => unknown;
  /** Whether to exit 1. */
  readonly fails?: (reply: Reply) => boolean;
}

/** A heading, with the field that is under it or what gives its cell. */
type Columns<Row> = Readonly<Record<string, keyof Row | ((row: Row) => unknown)>>;

type Sides = Record<'from' | 'to', string | null> &
  Partial<Record<'from_ledger' | 'to_ledger', string | undefined>>;

const SIDES_SHOWN = 3;

/** Who is on one side of a payment, or of its legs. A ledger account is in brackets. */
function sideOf(
  payment: Sides & { readonly legs?: readonly Sides[] | undefined },
  side: 'from' | 'to',
): string {
  const named = (payment.legs ?? [payment]).map((leg) => leg[side] ?? `(${leg[`${side}_ledger`] ?? 'cash'})`);
  const all = [...new Set(named)];
  return (
    all.slice(0, SIDES_SHOWN).join(', ') +
    (all.length > SIDES_SHOWN ? ` and ${all.length - SIDES_SHOWN} more` : '')
  );
}

function listing<Row>(none: string, columns: Columns<NoInfer<Row>>): Layout<Page<Row>> {
  const cellsOf = (row: Row): unknown[] =>
    Object.values(columns).map((cell) => (typeof cell === 'function' ? cell(row) : row[cell]));
  return { lines: (page) => pageLines(page, Object.keys(columns), cellsOf, none) };
}

function whose({ scope, subject }: { scope: string; subject: string }): string {
  return `${scope} ${subject}`.trim();
}

export function clockLines({ now, target, paused_at, seconds_per_day }: ClockView, { name }: Bank): string[] {
  const paced = seconds_per_day === null ? '' : `, at ${seconds_per_day} s a day`;
  return [`${name} is ${paused_at ? 'paused ' : ''}at ${now}. Its target is ${target}${paced}.`];
}

type Shown<Name extends keyof Operations> = Exclude<ReplyOf<Operations[Name]>, Waiting>;

function changeLines(name: 'apply' | 'try_apply', { changes }: Shown<'try_apply'>): string[] {
  const rows = changes.map((each) => [each.at, whose(each), each.key, each.before, each.after]);
  return [
    ...(rows.length === 0 ? [] : [...tabulate(['Effective', 'Of', 'Key', 'Before', 'After'], rows), '']),
    OPERATIONS[name].say?.({ changes, cause_id: null }, {}) ?? '',
  ];
}

const settings = listing<Shown<'list_settings'>['data'][number]>('No setting matches.', {
  Event: 'cause_id',
  Effective: 'at',
  Status: 'status',
  By: 'decided_by',
  Of: whose,
  Key: 'key',
  Value: 'value',
});

const postings = listing<Shown<'get_statement'>['postings'][number]>('No posting was booked on these days.', {
  Posting: 'id',
  Booked: 'booked_on',
  Step: 'step',
  Counterparty: 'counterparty',
  Amount: ({ amount }) => grouped(amount),
  Balance: ({ balance }) => grouped(balance),
  Reference: 'reference',
});

const ledgerEntries = listing<Shown<'get_ledger_statement'>['entries'][number]>(
  'Nothing was booked on these days.',
  {
    Booked: 'day',
    Posting: 'posting_id',
    Of: ({ account, product }) => account ?? product,
    Step: 'step',
    Debit: ({ debit }) => grouped(debit),
    Credit: ({ credit }) => grouped(credit),
    Balance: ({ balance }) => grouped(balance),
    'External id': 'external_id',
    Reference: 'reference',
  },
);

type Period = Record<'currency' | 'from' | 'to' | 'opening_balance' | 'closing_balance', string>;

function statementHead(
  name: string,
  { currency, from, to, opening_balance, closing_balance }: Period,
): string[] {
  return [
    `${name} from ${from} to ${to}, in ${currency}`,
    `Opening balance ${grouped(opening_balance)}, closing balance ${grouped(closing_balance)}`,
    '',
  ];
}

const LAYOUTS: { readonly [Name in keyof Operations]?: Layout<Shown<Name>> } = {
  list_customers: listing('No customer matches.', {
    Customer: 'customer',
    Name: ({ name, erased }) => (erased ? '(erased)' : name),
    KYC: ({ verified }) => (verified ? 'passed' : ''),
  }),
  get_customer: {
    lines: ({ accounts, has_more_accounts: _more, ...customer }) => [
      ...factLines(customer),
      '',
      ...(accounts.length === 0
        ? ['They hold no account.']
        : tabulate(
            ['Account', 'Product', 'Status', 'Balance', 'Available'],
            accounts.map((each) => [
              each.account,
              each.product,
              each.status,
              grouped(each.balance),
              grouped(each.available),
            ]),
          )),
    ],
  },
  list_accounts: listing('No account matches.', {
    Account: 'account',
    Product: 'product',
    Status: ({ status, blocked }) => (blocked ? `${status}, blocked` : status),
    Balance: ({ balance }) => grouped(balance),
    Accrued: ({ accrued }) => grouped(accrued),
    Name: 'name',
  }),
  get_account: {
    lines: ({ holders, next_payment: next, ...account }) =>
      factLines({
        ...account,
        holders: holders.join(', ') || null,
        next_payment: next && `${next.amount} on ${next.date}`,
      }),
  },
  list_actions: { lines: actionLines },
  list_changes: {
    lines: ({ data, next, has_more }) => [
      ...(data.length === 0
        ? []
        : tabulate(
            ['Change', 'At', 'Type', 'Account', 'Data'],
            data.map((each) => [each.id, each.at, each.type, each.account, JSON.stringify(each.data)]),
          )),
      `${has_more ? 'For more' : 'That is all so far. For what follows'}, give --after ${next}.`,
    ],
  },
  get_ledger_statement: {
    lines: ({ ledger_account, entries: data, next, ...period }, bank) => [
      ...statementHead(ledger_account, period),
      ...ledgerEntries.lines({ data, next }, bank),
    ],
  },
  get_statement: {
    lines: ({ account, postings: data, next, ...period }, bank) => [
      ...statementHead(account, period),
      ...postings.lines({ data, next }, bank),
    ],
  },
  list_blocks: listing('No account is blocked.', {
    Account: 'account',
    Since: 'since',
    Attempts: ({ attempts }) => grouped(attempts),
    Reason: 'reason',
  }),
  list_holds: listing('No hold matches.', {
    Hold: 'id',
    Account: 'account',
    Status: 'status',
    Amount: 'amount',
    Captured: 'captured',
    Remaining: 'remaining',
    Expires: 'expires_at',
    Reference: 'reference',
  }),
  list_standing_orders: listing('No standing order matches.', {
    Order: 'id',
    From: ({ from }) => from ?? 'outside',
    To: ({ to }) => to ?? 'outside',
    Amount: ({ amount }) => grouped(amount),
    Every: 'every',
    Status: 'status',
    Next: 'next',
    Retrying: ({ retrying }) => retrying.join(', '),
    Reference: 'reference',
  }),
  list_payments: listing('There are no payments.', {
    Payment: 'id',
    At: 'at',
    From: (payment) => sideOf(payment, 'from'),
    To: (payment) => sideOf(payment, 'to'),
    Amount: ({ amount }) => grouped(amount),
    Status: 'status',
    Reference: 'reference',
  }),
  list_events: listing('No event matches.', {
    Event: 'id',
    At: 'at',
    Kind: 'kind',
    Status: 'status',
    Account: 'account',
    By: 'raised_by',
  }),
  list_products: listing('There are no products.', { Product: 'product', Rules: 'rules', Rate: 'rate' }),
  get_product: { lines: productLines },
  list_settings: {
    lines: ({ data, next }, bank) => settings.lines({ data: data.toReversed(), next }, bank),
    json: ({ data }) => data.toReversed(),
  },
  apply: { lines: (reply) => changeLines('apply', reply) },
  try_apply: {
    lines: (reply) => changeLines('try_apply', reply),
    json: (reply) => ({ cause_id: null, ...reply }),
  },
  list_gates: listing('No gate matches.', {
    Gate: 'id',
    Kind: 'kind',
    Maker: 'maker',
    Standing: standingOf,
    Title: 'title',
  }),
  quote: { lines: quoteLines },
  get_account_schedule: { lines: scheduleLines },
  report_arrears: { lines: arrearsLines },
  get_gate: { lines: gateLines },
  resolve_gate: { lines: resolutionLines, fails: isUnsound },
  retry_gate: { lines: resolutionLines, fails: isUnsound },
  give_up_gate: { lines: resolutionLines },
  acknowledge_gate: { lines: resolutionLines },
  list_messages: listing('No message matches.', {
    Message: 'id',
    At: 'at',
    Account: 'account',
    Type: 'type',
    Endpoint: 'endpoint',
    State: 'state',
    Gate: 'gate_id',
    Attempts: 'attempts',
    Error: 'error',
  }),
  list_endpoints: listing('No endpoint is sent changes.', {
    Endpoint: 'endpoint',
    Types: ({ types }) => types.join(', '),
    Cursor: 'cursor',
    Backlog: ({ backlog, backlog_is_partial }) => grouped(backlog) + (backlog_is_partial ? '+' : ''),
    Retrying: 'retrying',
    Failed: 'failed',
    Stopped: ({ disabled, paused_until }) =>
      disabled ? 'by a 410' : paused_until && `until ${paused_until}`,
    Error: 'error',
  }),
  list_deliveries: listing('No change matches.', {
    Change: ({ change }) => change.id,
    Type: ({ change }) => change.type,
    Account: ({ change }) => change.account,
    State: 'state',
    Attempts: 'attempts',
    Retry: 'retry_at',
    Error: 'error',
  }),
  list_instances: listing('There are no instances.', {
    Id: 'id',
    Workflow: 'workflow',
    Account: 'account',
    Status: 'status',
    Started: 'at',
    Next: ({ steps }) => nextOf(steps),
  }),
  get_instance: { lines: instanceLines },
  list_risk_packs: listing('There is no risk pack. Make one with: daybook risk FILE', {
    Pack: 'name',
    Status: ({ status, percent }) => (status === 'done' ? status : `${status} at ${percent}%`),
    Of: 'source',
    At: 'at',
    'Title, or the error': ({ error, title }) => error ?? title,
  }),
  list_risk_accounts: { lines: riskAccountLines },
  list_risk_flows: { lines: cashFlowLines },
  pause_clock: { lines: clockLines },
  resume_clock: { lines: clockLines },
  pace_clock: { lines: clockLines },
};

export function layoutOf(name: string, operation: Operation, given: Values): Layout<unknown> {
  const own = LAYOUTS[name as keyof Operations] as Layout<unknown> | undefined;
  return (
    own ?? { lines: (reply) => (operation.say ? [operation.say(reply, given)] : factLines(reply as object)) }
  );
}
